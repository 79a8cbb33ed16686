"""A metric against one parameter, and over two."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from trisjfsc.figures.theme import EMPTY, GREY, RED, figure, line_with_band, method_style
from trisjfsc.metrics import METRICS

AXIS_TITLES = {
    "mu1": "Shared sparsity μ₁",
    "mu2": "Specific sparsity μ₂",
    "lambda1": "Trust in labels λ₁",
    "lambda2": "Neighbour agreement λ₂",
    "n_neighbors": "Neighbours k",
    "rho_growth": "Penalty growth β",
}
LINEAR_AXES = ("n_neighbors", "rho_growth")


def sensitivity_figure(
    curves: pd.DataFrame,
    metric: str,
    parameters: Sequence[str],
    columns: int,
    marked: Mapping[str, float] | None = None,
) -> go.Figure:
    """One panel a parameter, on one scale, with a dotted line at each ``marked`` value.

    ``curves`` has the columns method, parameter, value, mean and std.
    """
    rows = math.ceil(len(parameters) / columns)
    panels = make_subplots(rows, columns, shared_yaxes="all", horizontal_spacing=0.04, vertical_spacing=0.36 / rows)
    in_legend = set()
    for place, parameter in enumerate(parameters):
        cell = {"row": place // columns + 1, "col": place % columns + 1}
        for method, curve in curves[curves["parameter"] == parameter].groupby("method", sort=False):
            style = {**method_style(method), "showlegend": method not in in_legend}
            in_legend.add(method)
            x, mean, spread = curve.sort_values("value")[["value", "mean", "std"]].fillna({"std": 0}).to_numpy().T
            panels.add_traces(line_with_band(x, mean, spread, style), rows=cell["row"], cols=cell["col"])
        scale = {} if parameter in LINEAR_AXES else {"type": "log", "dtick": 1, "tickformat": "~g"}
        panels.update_xaxes(title={"text": AXIS_TITLES[parameter], "standoff": 6}, **scale, **cell)
        if marked and marked[parameter] > 0:
            panels.add_vline(marked[parameter], line={"color": GREY, "dash": "dot", "width": 1.5}, **cell)
    panels.update_yaxes(title=METRICS[metric].title, col=1).update_yaxes(hoverformat=".3f")
    return panels.update_layout(
        height=40 + 230 * rows,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        showlegend=len(in_legend) > 1,
    )


def map_figure(
    values: pd.DataFrame,
    collapsed: pd.DataFrame,
    title: str,
    *,
    higher_is_better: bool,
    current: tuple[float, float],
    best: tuple[int, int] | None = None,
) -> go.Figure:
    """A map whose cells can be clicked: a click's x and y are the places of the column and the row.

    ``values`` (NaN where not yet known) and ``collapsed`` have one parameter's values as their named
    columns, and the other's as their named index. ``current`` is the pair of values to outline, and ``best`` the
    (column, row) that gets a star.
    """
    width = values.shape[1]
    y, x = np.divmod(np.arange(values.size), width)
    dead, known = collapsed.to_numpy(dtype=bool), values.to_numpy(dtype=float)
    x_title, y_title = AXIS_TITLES[values.columns.name], AXIS_TITLES[values.index.name]
    hover = [
        f"{x_title} = {values.columns[column]:g}<br>{y_title} = {values.index[row]:g}<br>{title}: "
        + ("not yet computed" if np.isnan(known[row, column]) else f"{known[row, column]:.4g}")
        for column, row in zip(x, y, strict=True)
    ]
    cells = go.Heatmap(
        z=np.where(dead, np.nan, known),  # collapsed cells would use up the scale
        colorscale="Viridis",
        reversescale=not higher_is_better,
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 12},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )
    # A heatmap reports no clicks, so each cell has a marker, which can be seen only if it is collapsed.
    crosses = {
        "symbol": "x-thin",
        "size": 10,
        "line": {"color": GREY, "width": 1.5},
        "opacity": 1.0 * dead.ravel(),
    }
    targets = go.Scatter(x=x, y=y, mode="markers", marker=crosses, hovertext=hover, hoverinfo="text")
    chart = figure([cells, targets], x_title, y_title, height=440, showlegend=False, plot_bgcolor=EMPTY)
    for update, labels in ((chart.update_xaxes, values.columns), (chart.update_yaxes, values.index)):
        ticks = {"tickvals": list(range(len(labels))), "ticktext": [f"{value:g}" for value in labels]}
        update(**ticks, range=[-0.5, len(labels) - 0.5], fixedrange=True, showgrid=False, zeroline=False)
    column, row = values.columns.get_loc(current[0]), values.index.get_loc(current[1])
    chart.add_shape(x0=column - 0.5, x1=column + 0.5, y0=row - 0.5, y1=row + 0.5, line={"color": RED, "width": 3})
    if best:  # on the dark or the yellow end of the scale, a white badge stands out
        star = {"text": "★", "font": {"color": "black", "size": 13}, "bgcolor": "white", "borderpad": 1}
        chart.add_annotation(x=best[0], y=best[1], showarrow=False, **star)
    return chart.update_layout(hovermode="closest", hoverdistance=-1)
