"""Results as plain JSON values, which the scripts in assets/scripts draw many times a second."""
