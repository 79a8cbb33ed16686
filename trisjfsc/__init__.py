"""Noise-resilient multi-label learning."""
