"""Heatmaps of weights and of labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from trisjfsc.data.arrays import Floats
from trisjfsc.figures.charts.heatmaps import Heatmap
from trisjfsc.figures.plots.layout import figure, named_axis, plain
from trisjfsc.figures.theme import EMPTY, MAGNITUDE, SIGNED


def signed_cells(values: Floats, limit: float, title: str = "Weight") -> go.Heatmap:
    """Cells coloured by sign and size. Exact zeros are left open, and show the plot's background."""
    return go.Heatmap(
        z=np.where(values == 0, np.nan, values).astype(np.float32),
        zmin=-limit,
        zmax=limit,
        colorscale=SIGNED,
        colorbar={"thickness": 9, "title": {"text": title, "side": "right"}, "xpad": 4},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )


def weight_figure(heatmap: Heatmap, title: str = "Weight") -> go.Figure:
    features, labels, weights = heatmap.feature_names, heatmap.label_names, heatmap.weights
    rows, columns = np.indices(heatmap.cells.shape).reshape(2, -1)
    cells = list(zip(heatmap.features[rows].tolist(), heatmap.labels[columns].tolist(), strict=True))
    # Each cell gets an invisible marker, which names it under the pointer.
    targets = go.Scatter(
        x=columns,
        y=rows,
        hovertext=[f"{plain(features[i])}<br>{plain(labels[j])}: {weights[i, j]:.3g}" for i, j in cells],
        hoverinfo="text",
        mode="markers",
        marker={"opacity": 0},
    )
    return figure(
        [signed_cells(heatmap.cells, heatmap.limit, title), targets],
        "Label",
        "Feature",
        height=360,
        xaxis=named_axis([labels[j] for j in heatmap.labels], width=16),
        yaxis=named_axis([features[i] for i in heatmap.features], downwards=True),
        plot_bgcolor=EMPTY,
        showlegend=False,
        hovermode="closest",
        hoverdistance=-1,
        meta=f"{title} by feature and label",
    )


def picture_figure(picture: Floats, label: str, limit: float) -> go.Figure:
    """One label's weights on pixels (height, width), on a colour scale that ends at ± ``limit``."""
    cells = signed_cells(picture, limit).update(showscale=False, hoverinfo="z", zhoverformat=".2f")
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": True, "constrain": "domain"}
    return figure(
        [cells],
        "Pixel column",
        "Pixel row",
        height=170,
        title={"text": plain(label, 22), "font": {"size": 13}, "x": 0.55, "xanchor": "center"},
        margin={"t": 26, "r": 0},
        xaxis=bare,
        yaxis=bare | {"autorange": "reversed", "scaleanchor": "x"},
        plot_bgcolor=EMPTY,
    )


def label_cells_figure(cells: Floats, row_names: Sequence[str], label_names: Sequence[str]) -> go.Figure:
    """A few rows' labels on a scale from 0 to 1, with a question mark on the unknown ones."""
    heatmap = _shares(cells, [[f"row {row}<br>{plain(label)}" for label in label_names] for row in row_names])
    heatmap.update(zmax=1, colorbar={"thickness": 9, "tickvals": [0, 0.5, 1], "xpad": 4})
    rows, columns = np.nonzero(np.isnan(cells))
    unknown = go.Scatter(x=columns, y=rows, mode="text", text="?", hoverinfo="skip", showlegend=False)
    axes = {"xaxis": named_axis(label_names, 14), "yaxis": named_axis(row_names, downwards=True)}
    return figure([heatmap, unknown], "Label", "Row", 440, **axes)


def cooccurrence_figure(similarity: pd.DataFrame) -> go.Figure:
    names = list(similarity.index)
    pairs = [[f"{plain(row, 40)} and {plain(column, 40)}" for column in names] for row in names]
    heatmap = _shares(np.where(np.eye(len(names), dtype=bool), np.nan, similarity), pairs)
    heatmap.update(colorbar={"thickness": 10, "title": {"text": "Overlap", "side": "right"}})
    axes = {"xaxis": named_axis(names, 18), "yaxis": named_axis(names, downwards=True)}
    return figure([heatmap], "Label", "Label", 200 + 14 * max(len(names), 14), **axes, meta="Labels that go together")


def _shares(cells: Floats, names: list[list[str]]) -> go.Heatmap:
    """Cells from zero up, each with its name for the pointer. Those of NaN are left open."""
    hover = {"hovertext": names, "hovertemplate": "%{hovertext}: %{z:.2f}<extra></extra>", "hoverongaps": False}
    most = np.nanmax(cells, initial=0.01)  # Plotly ignores a zmin that has no zmax
    return go.Heatmap(z=cells, zmin=0, zmax=most, colorscale=MAGNITUDE, xgap=1, ygap=1, **hover)
