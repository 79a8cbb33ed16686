"""Controls and pictures that follow the thumb: browser scripts that ask the server without a rerun."""
