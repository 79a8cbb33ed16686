"""From a table to features and labels: types, roles, tags and parts."""
