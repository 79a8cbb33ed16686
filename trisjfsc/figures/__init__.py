"""Results in, charts, live frames and reports out."""
