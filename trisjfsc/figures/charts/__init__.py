"""What each chart shows: its order, scale, names and caption. Nothing here draws."""
