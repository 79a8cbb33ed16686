"""Runs that go one way: split, prepare on the training rows, add noise, fit, score."""
