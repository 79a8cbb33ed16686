"""Which tags and rows look wrong."""
