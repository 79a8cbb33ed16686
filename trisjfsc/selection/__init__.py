"""Splitting rows, and choosing settings on training rows alone."""
