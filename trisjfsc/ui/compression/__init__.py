"""The parts of the Label compression page."""
