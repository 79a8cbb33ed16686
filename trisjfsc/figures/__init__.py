"""Results in; charts and reports out.

``charts`` works out what a chart shows. ``frames`` draws that live, ``plots`` in Plotly, and ``displays`` and ``paper``
in Matplotlib.
"""
