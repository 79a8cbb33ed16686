"""How often the selected features come back on resampled rows."""

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.theme import GREY, TERMS, figure, named_axis

MOST_BARS = 25


def stability_figure(table: pd.DataFrame, kind: str) -> go.Figure:
    """The strongest "shared" or "specific" features of a `stability_table`, as bars, and the decoys' level."""
    rows = table[table["kind"] == kind].head(MOST_BARS)
    names = rows["feature"] if kind == "shared" else rows["feature"] + " → " + rows["label"]
    bars = go.Bar(
        x=rows["selected_again"],
        y=list(range(len(rows))),
        orientation="h",
        showlegend=False,
        marker_color=TERMS[kind].colour,
        marker_opacity=[1 if above else 0.35 for above in rows["selected_again"] > rows["decoy_level"]],
        hovertemplate="%{x:.0%}<extra></extra>",
    )
    level = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "dash": "dash", "width": 2}}
    return figure(
        [bars],
        "Resamples that select it again",
        f"{kind.capitalize()} feature",
        height=440,
        xaxis={"range": [0, 1.02], "tickformat": ".0%"},
        shapes=[level | {"x0": x, "x1": x, "name": "decoys", "showlegend": True} for x in rows["decoy_level"].head(1)],
        yaxis=named_axis(list(names), width=38, downwards=True),
    )
