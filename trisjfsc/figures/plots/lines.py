"""A chart of `charts.lines`."""

import plotly.graph_objects as go

from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.plots.layout import figure


def lines_figure(chart: Json, height: int) -> go.Figure:
    traces = [
        go.Scatter(
            x=line["x"],
            y=line["y"],
            name=line["name"],
            mode="lines" if len(line["x"]) > 1 else "markers",
            line={"color": line["colour"], "dash": line["dash"] or "solid"},
        )
        for line in chart["lines"]
    ]
    x, y = chart["x"], chart["y"]
    whole = {"dtick": 1} if x.get("whole") and x["range"][1] < 5 else {}  # Plotly would tick fractions
    scale = {"type": "log", "tickformat": ".2~%", "dtick": 1} if y.get("log") else {"rangemode": "tozero"}
    return figure(traces, x["title"], y["title"], height, xaxis=whole, yaxis=scale, hovermode="x unified")
