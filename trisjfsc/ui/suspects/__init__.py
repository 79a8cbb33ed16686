"""The Suspect rows page."""
