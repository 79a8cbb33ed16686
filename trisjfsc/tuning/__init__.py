"""Splitting rows, and choosing an estimator's arguments on training rows alone."""
