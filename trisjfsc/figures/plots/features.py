"""The accuracy of the kept features, their stability, and the parts of a score."""

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.plots.layout import figure, named_axis
from trisjfsc.figures.theme import GREY, TERMS, method_style

MOST_BARS, MOST_PARTS = 25, 14


def kept_figure(table: pd.DataFrame) -> go.Figure:
    """A `kept_accuracy` table: its metric on the left, and the mean AUC on the right."""
    traces = []
    for method, rows in table.groupby("method", sort=False):
        style = method_style(str(method))
        for column, axis in (("accuracy", "x"), ("auc", "x2")):
            dots = {"mode": "markers", "marker_size": 11, "hovertemplate": "%{x:.3f}", "showlegend": axis == "x"}
            traces.append(go.Scatter(x=rows[column], y=list(range(len(rows))), xaxis=axis, **style).update(dots))
    names = [f"{title} ({count:,})" for title, count in zip(rows["features"], rows["count"], strict=True)]
    return figure(
        traces,
        table["metric"].iloc[0],
        "Features",
        280,
        xaxis={"domain": [0, 0.47], "showgrid": True},
        xaxis2={
            "domain": [0.53, 1],
            "showgrid": True,
            "title": {"text": "AUC, averaged over the labels", "standoff": 6},
        },
        yaxis=named_axis(names, 40, downwards=True),
        meta="Accuracy with fewer features",
    )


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
    level = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "dash": "dash", "width": 3}}
    return figure(
        [bars],
        "Resamples that select it again",
        f"{kind.capitalize()} feature",
        height=440,
        xaxis={"range": [0, 1.02], "tickformat": ".0%"},
        shapes=[level | {"x0": x, "x1": x, "name": "decoys", "showlegend": True} for x in rows["decoy_level"].head(1)],
        yaxis=named_axis(list(names), width=38, downwards=True),
        meta=f"Stability of the {kind} features",
    )


def parts_figure(parts: pd.DataFrame) -> go.Figure:
    """The largest rows of an `Explanation.table`, and the sum of the others."""
    shown, rest = parts.head(MOST_PARTS), parts.iloc[MOST_PARTS:]
    names = [f"{row['feature']} = {row['value']:.5g} (mean {row['reference']:.4g})" for row in shown.to_dict("records")]
    if len(rest):
        names.append(f"{len(rest):,} more")
    bars = [
        go.Bar(
            x=[*shown[kind], rest[kind].sum()][: len(names)],
            y=list(range(len(names))),
            orientation="h",
            name=kind,
            marker_color=TERMS[kind].colour,
            hovertemplate="%{x:+.3f}",
        )
        for kind in ("shared", "specific")
    ]
    axis = named_axis(names, 60, downwards=True)
    return figure(
        bars,
        "Part of the score",
        "Feature",
        110 + 22 * max(len(names), 6),
        yaxis=axis,
        barmode="relative",
        meta="The parts of a score",
    )
