"""Controls and pictures that follow a dragged slider: browser scripts that ask the server without a rerun."""
