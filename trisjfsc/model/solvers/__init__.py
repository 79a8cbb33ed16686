"""The certified solver, and the paper's Algorithm 1."""
