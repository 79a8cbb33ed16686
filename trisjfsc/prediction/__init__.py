"""Models that score new files, and their file format."""
