"""The one report on a data set, for a reader who knows the data and not the method. See docs/report.md.

``study`` works out the results. Each other module words a section and its key point, and ``page`` joins them.
"""
