"""Weights on pixels, drawn as one picture a label."""

import plotly.graph_objects as go

from trisjfsc.data.arrays import Floats
from trisjfsc.figures.theme import EMPTY, figure, plain
from trisjfsc.figures.weights import signed_cells


def picture_figure(picture: Floats, label: str, limit: float) -> go.Figure:
    """One label's weights (height, width), on a colour scale that ends at ± ``limit``."""
    cells = signed_cells(picture, limit).update(showscale=False, hoverinfo="z", zhoverformat=".2f")
    bare = {
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
        "constrain": "domain",
    }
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
