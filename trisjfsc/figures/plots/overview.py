"""Pictures of a data set's labels and features."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.figures.plots.layout import figure, named_axis, plain
from trisjfsc.figures.theme import ACCENT, GREY, NOISED


def count_bars(names: Sequence[str], counts: Sequence[int], what: str) -> go.Figure:
    """Rows for each name, from the top down."""
    hover = [plain(name, 200) for name in names]
    bars = go.Bar(x=counts, orientation="h", marker_color=ACCENT, hovertext=hover, hoverinfo="text+x")
    axis, title = named_axis(names, 30, downwards=True), f"Rows by {what.lower()}"
    return figure([bars], "Rows", what, 80 + 18 * max(len(names), 8), yaxis=axis, meta=title)


def size_bars(table: pd.DataFrame) -> go.Figure:
    bars = go.Bar(x=table["labels"], y=table["rows"], marker_color=ACCENT)
    axis = {"dtick": 1 + table["labels"].max() // 15}
    return figure([bars], "Labels on a row", "Rows", 230, xaxis=axis, meta="Labels on a row")


def distribution_figure(table: pd.DataFrame, feature: str, label: str) -> go.Figure:
    bars = [
        go.Bar(x=table["value"], y=table[group], name=f"{group} {plain(label, 30)}", marker_color=colour)
        for group, colour in (("with", ACCENT), ("without", GREY))
    ]
    title = f"{plain(feature)}, with and without {plain(label)}"
    return figure(bars, plain(feature, 60), "Share of the group", 320, yaxis={"tickformat": ".0%"}, meta=title)


def edge_lines(points: Floats, edges: Ints) -> go.Scatter:
    """A graph's edges as one trace, with a gap after each."""
    ends = np.full((len(edges), 3, 2), np.nan, dtype=np.float32)
    ends[:, :2] = points[edges]
    x, y = ends.reshape(-1, 2).T
    line = {"color": "rgba(128, 128, 128, 0.22)", "width": 0.7}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", name="neighbours")


def row_map_figure(
    points: Floats, edges: Ints, numbers: Ints, present: Bools, label: str, noised: Mapping[str, Bools]
) -> go.Figure:
    """Rows at ``points`` (n, 2), coloured by one label. ``noised`` names the groups of rows to mark."""

    def dots(rows: Bools, name: str, **marker: object) -> go.Scatter:
        x, y = points[rows].T
        hover = {"text": numbers[rows], "hovertemplate": "Row %{text}<extra></extra>"}
        return go.Scatter(x=x, y=y, mode="markers", name=name, marker=marker, **hover)

    traces = [
        edge_lines(points, edges),
        dots(~present, f"without {plain(label, 30)}", color=GREY, size=5),
        dots(present, f"with {plain(label, 30)}", color=ACCENT, size=6),
        *(
            dots(rows, name, color=NOISED, size=11, symbol=symbol)
            for (name, rows), symbol in zip(noised.items(), ("square-open", "circle-open"), strict=True)
            if rows.any()
        ),
    ]
    bare = {"showgrid": False, "zeroline": False}
    return figure(
        traces,
        "First principal component",
        "Second principal component",
        520,
        xaxis=bare,
        yaxis=bare,
        meta="Map of the rows",
    )
