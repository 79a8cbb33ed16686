"""The live board's charts of a solve, as Plotly figures for a report."""

from collections.abc import Mapping

import plotly.graph_objects as go

from trisjfsc.evaluation.run import Run
from trisjfsc.figures.frames.charts import Json, convergence_charts
from trisjfsc.figures.theme import figure

_Y_AXES = {"objective": {"rangemode": "tozero"}, "gap": {"type": "log", "tickformat": ".2~%", "dtick": 1}}


def convergence_figures(runs: Mapping[str, Run], solver: str, height: int) -> dict[str, go.Figure]:
    """The "objective", "gap" and "terms" of one solver's run. ``runs`` also holds the certified one that bounds it."""
    charts = convergence_charts({solver: runs[solver]}, solver, runs["certified"])
    return {name: _figure(chart, height).update_yaxes(_Y_AXES.get(name)) for name, chart in charts.items()}


def _figure(chart: Json, height: int) -> go.Figure:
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
    whole = {"dtick": 1} if chart["x"]["range"][1] < 5 else {}  # plotly would tick fractions
    return figure(traces, chart["x"]["title"], chart["y"]["title"], height, xaxis=whole, hovermode="x unified")
