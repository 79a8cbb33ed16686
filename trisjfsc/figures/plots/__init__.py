"""Plotly figures, for the pages and the reports."""
