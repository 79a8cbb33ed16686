"""The paper's experiments as a preset of the benchmark, and what their results say of its claims."""
