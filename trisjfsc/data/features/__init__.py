"""From the columns of a table to the features that a model takes."""
