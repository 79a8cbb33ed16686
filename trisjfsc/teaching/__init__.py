"""The lessons' experiments."""
