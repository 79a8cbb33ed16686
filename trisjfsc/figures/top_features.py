"""Accuracy against the number of features kept."""

import pandas as pd
import plotly.graph_objects as go

from trisjfsc.figures.theme import GREY, figure, method_style
from trisjfsc.metrics import METRICS
from trisjfsc.selection.top_features import AT_RANDOM


def top_features_figure(runs: pd.DataFrame, metric: str) -> go.Figure:
    """Each method's mean over the splits. A marker is hollow where ties filled some of the places."""
    traces = []
    for method, own in runs.assign(filled=runs["kept"] > runs["ranked"]).groupby("method", sort=False):
        curve = own.groupby("top").agg(mean=(metric, "mean"), filled=("filled", "any"))
        chance = {"name": AT_RANDOM, "line": {"color": GREY, "dash": "dot"}, "marker": {"symbol": "circle"}}
        style = chance if method == AT_RANDOM else method_style(method)
        symbols = [style["marker"]["symbol"] + "-open" * filled for filled in curve["filled"]]  # type: ignore[index]
        trace = go.Scatter(x=curve.index, y=curve["mean"], mode="lines+markers", **style)
        traces.append(trace.update(marker={"symbol": symbols, "size": 8}))
    ticks = {"type": "log", "tickvals": runs["top"].unique()}
    return figure(traces, "Features kept (log scale)", METRICS[metric].title, 380, xaxis=ticks, showlegend=True)
