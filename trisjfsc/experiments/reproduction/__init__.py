"""The paper's tables and figures, made again: a protocol, its cells, and what their results say."""
