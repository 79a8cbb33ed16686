"""The paper's tables and figures, made again: a protocol, its jobs, and what their results say."""
