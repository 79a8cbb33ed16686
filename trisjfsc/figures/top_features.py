"""Accuracy against the number of features kept."""

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.theme import GREY, figure, method_style
from trisjfsc.metrics import METRICS

AT_RANDOM = "Random order"


def kept_figure(curves: pd.DataFrame, metric: str) -> go.Figure:
    """``curves`` has the columns method, kept and the metric."""
    chance = {"name": AT_RANDOM, "line": {"color": GREY, "dash": "dot"}}
    traces = [
        go.Scatter(
            x=curve["kept"],
            y=curve[metric],
            mode="lines+markers",
            **(chance if method == AT_RANDOM else method_style(method)),
        )
        for method, curve in curves.groupby("method", sort=False)
    ]
    ticks = {"type": "log", "tickvals": [step * 10**power for power in range(5) for step in (1, 2, 5)]}
    return figure(traces, "Features kept", METRICS[metric].title, 400, xaxis=ticks, showlegend=True)
