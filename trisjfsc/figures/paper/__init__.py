"""A comparison as the parts of a paper: tables, print figures, and a report."""
