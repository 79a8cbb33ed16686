"""A metric over two parameters."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.charts.curves import PARAMETER_TITLES
from trisjfsc.figures.plots.layout import figure
from trisjfsc.figures.theme import EMPTY, GREY, RED


def map_figure(
    values: pd.DataFrame,
    collapsed: pd.DataFrame,
    title: str,
    *,
    higher_is_better: bool,
    current: tuple[int, int],
    best: tuple[int, int] | None = None,
) -> go.Figure:
    """A map whose cells can be clicked: a click's x and y are the places of the column and the row.

    ``values`` (NaN where not yet known) and ``collapsed`` have one parameter's values as their named
    columns, and the other's as their named index. ``current`` is the (column, row) to outline, and ``best`` the
    one that gets a star.
    """
    width = values.shape[1]
    y, x = np.divmod(np.arange(values.size), width)
    is_collapsed, scores = collapsed.to_numpy(dtype=bool), values.to_numpy(dtype=float)
    x_title, y_title = PARAMETER_TITLES[values.columns.name], PARAMETER_TITLES[values.index.name]
    hover = [
        f"{x_title} = {values.columns[column]:g}<br>{y_title} = {values.index[row]:g}<br>{title}: "
        + ("not yet computed" if np.isnan(scores[row, column]) else f"{scores[row, column]:.4g}")
        for column, row in zip(x, y, strict=True)
    ]
    cells = go.Heatmap(
        z=np.where(is_collapsed, np.nan, scores),  # collapsed cells would use up the scale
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
        "opacity": 1.0 * is_collapsed.ravel(),
    }
    targets = go.Scatter(x=x, y=y, mode="markers", marker=crosses, hovertext=hover, hoverinfo="text")
    chart = figure([cells, targets], x_title, y_title, height=440, showlegend=False, plot_bgcolor=EMPTY)
    for update, labels in ((chart.update_xaxes, values.columns), (chart.update_yaxes, values.index)):
        ticks = {"tickvals": list(range(len(labels))), "ticktext": [f"{value:g}" for value in labels]}
        update(
            **ticks,
            range=[-0.5, len(labels) - 0.5],
            fixedrange=True,
            showgrid=False,
            zeroline=False,
            ticklabeloverflow="allow",
        )
    column, row = current
    chart.add_shape(x0=column - 0.5, x1=column + 0.5, y0=row - 0.5, y1=row + 0.5, line={"color": RED, "width": 3})
    if best:  # on the dark or the yellow end of the scale, a white badge stands out
        star = {"text": "★", "font": {"color": "black", "size": 13}, "bgcolor": "white", "borderpad": 1}
        chart.add_annotation(x=best[0], y=best[1], showarrow=False, **star)
    return chart.update_layout(hovermode="closest", hoverdistance=-1)
