"""The sidebar, which every page shares."""
