"""A model's card, what a label's cut does, and the reasons for a chance."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.plots.layout import figure, named_axis
from trisjfsc.figures.theme import ACCENT, GREEN, GREY, SIGNED

SHARES = {"precision": "Precision: tags that are right", "recall": "Recall: cases that are found"}
MOST_REASONS = 10
_PERCENT = {"range": [-0.02, 1.02], "tickformat": ".0%", "showgrid": True}


def card_figure(table: pd.DataFrame) -> go.Figure:
    """Rows of a `Card.table`: precision on the left, and recall on the right."""
    traces, places = [], np.arange(len(table))
    for name, axis in zip(SHARES, ("x", "x2"), strict=True):
        shared: dict[str, Any] = {"xaxis": axis, "mode": "markers", "showlegend": axis == "x"}
        shared["hovertemplate"] = "%{x:.0%}"
        errors = {"array": table[f"{name} high"] - table[name], "arrayminus": table[name] - table[f"{name} low"]}
        series = {
            "The model": (name, 0, {"color": ACCENT, "size": 10}),
            "Logistic regression": (f"logistic {name}", 0.28, {"color": GREY, "size": 8, "symbol": "diamond-open"}),
            "Guessing": ("guessing", 0.28, {"color": GREY, "size": 7, "symbol": "x"}),
        }
        for title, (column, shift, marker) in series.items():
            bars = errors | {"color": ACCENT, "width": 0} if column == name else None
            dots = go.Scatter(x=table[column], y=places + shift, name=title, legendgroup=title, marker=marker)
            traces.append(dots.update(shared, error_x=bars))
    return figure(
        traces,
        "Precision",
        "Label (cases)",
        max(220, 90 + 28 * len(table)),
        xaxis=_PERCENT | {"domain": [0, 0.44]},
        xaxis2=_PERCENT | {"domain": [0.56, 1], "title": {"text": "Recall", "standoff": 6}},
        yaxis=named_axis([f"{row.label} ({row.cases:,})" for row in table.itertuples()], 32, downwards=True),
        meta="Precision and recall on rows that the model had not seen",
    )


def cut_figure(curve: pd.DataFrame, cut: float) -> go.Figure:
    """A `Card.curve` with its intervals, and a line at the cut."""
    traces = []
    for (name, title), colour, dash in zip(SHARES.items(), (ACCENT, GREEN), ("solid", "dot"), strict=True):
        rows = curve.dropna(subset=name)
        x, y = [*rows["cut"], *rows["cut"][::-1]], [*rows[f"{name} low"], *rows[f"{name} high"][::-1]]
        band = go.Scatter(x=x, y=y, fill="toself", fillcolor=colour, opacity=0.15, mode="none", hoverinfo="skip")
        line = go.Scatter(x=rows["cut"], y=rows[name], name=title, mode="lines", line={"color": colour, "dash": dash})
        traces += [band.update(showlegend=False), line.update(hovertemplate="%{y:.0%}")]
    return figure(
        traces,
        "Cut: the chance from which a row is tagged",
        "Share",
        340,
        xaxis=_PERCENT | {"showgrid": False},
        yaxis=_PERCENT,
        hovermode="x unified",
        shapes=[{"type": "line", "yref": "paper", "x0": cut, "x1": cut, "y0": 0, "y1": 1, "line": {"color": GREY}}],
        meta="Precision and recall at each cut",
    )


def reasons_figure(changes: pd.Series) -> go.Figure:
    """The largest of one label's `reasons`."""
    shown = changes.sort_values(key=abs, ascending=False).head(MOST_REASONS)
    bars = go.Bar(
        x=100 * shown,
        y=list(range(len(shown))),
        orientation="h",
        marker_color=[SIGNED[-1 if change > 0 else 0][1] for change in shown],
        hovertemplate="%{x:+.1f}<extra></extra>",
    )
    axis = named_axis(list(shown.index), 36, downwards=True)
    return figure([bars], "Change of the chance, in points", "Reason", 300, yaxis=axis, meta="The reasons for a chance")
