"""Widgets and state that the pages share. No other package imports Streamlit."""
