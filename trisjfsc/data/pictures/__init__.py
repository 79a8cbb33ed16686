"""Tagged pictures: finding them, matching them to a table, decoding them, and maps of a score on them."""
