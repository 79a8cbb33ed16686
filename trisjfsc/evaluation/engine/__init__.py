"""Long experiments: jobs that run on many cores or a cluster, are stored as they end, and resume."""
