"""The parts of the Suspect rows page."""
