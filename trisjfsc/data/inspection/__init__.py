"""Measures of a data set, and findings about it."""
