"""Training labels as given, as noised and as enhanced."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from trisjfsc.data.arrays import Floats
from trisjfsc.figures.theme import MAGNITUDE, figure, named_axis, plain


def label_cells_figure(cells: Floats, row_names: Sequence[str], label_names: Sequence[str]) -> go.Figure:
    """A few rows' labels on a scale from 0 to 1, with a question mark on the unknown ones."""
    heatmap = go.Heatmap(
        z=cells,
        zmin=0,
        zmax=1,
        colorscale=MAGNITUDE,
        colorbar={"thickness": 9, "tickvals": [0, 0.5, 1], "xpad": 4},
        xgap=1,
        ygap=1,
        hovertext=[[f"row {row}<br>{plain(label)}" for label in label_names] for row in row_names],
        hovertemplate="%{hovertext}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
    )
    rows, columns = np.nonzero(np.isnan(cells))
    unknown = go.Scatter(x=columns, y=rows, mode="text", text="?", hoverinfo="skip", showlegend=False)
    return figure(
        [heatmap, unknown],
        "Label",
        "Row",
        height=440,
        xaxis=named_axis(label_names, width=14),
        yaxis=named_axis(row_names, downwards=True),
    )
