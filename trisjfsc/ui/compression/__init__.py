"""The Label compression page."""
