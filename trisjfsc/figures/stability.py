"""How often the selected features come back on resampled rows."""

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.theme import TERMS, figure, named_axis

MOST_BARS = 25


def stability_figure(table: pd.DataFrame, kind: str) -> go.Figure:
    """The strongest "shared" or "specific" features of a `stability_table`, as bars."""
    rows = table[table["kind"] == kind].head(MOST_BARS)
    names = rows["feature"] if kind == "shared" else rows["feature"] + " → " + rows["label"]
    bars = go.Bar(
        x=rows["selected_again"],
        y=list(range(len(rows))),
        orientation="h",
        marker_color=TERMS[kind].colour,
        hovertemplate="%{x:.0%}<extra></extra>",
    )
    return figure(
        [bars],
        "Resamples that select it again",
        f"{kind.capitalize()} feature",
        height=440,
        xaxis={"range": [0, 1], "tickformat": ".0%"},
        yaxis=named_axis(list(names), width=38, downwards=True),
    )
