"""A metric against the share of noisy training rows."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.robustness import SHARES, summarise
from trisjfsc.figures.theme import line_with_band, method_style
from trisjfsc.metrics import METRICS


def robustness_figure(points: pd.DataFrame, metric: str, kinds: Sequence[str]) -> go.Figure:
    """One panel a kind of noise, on one scale; each method's mean ± standard deviation over the splits.

    ``points`` has the columns method, kind, share and the metric, and a row for each split.
    """
    titles = [NOISE_KINDS[kind].title for kind in kinds]
    panels = make_subplots(1, len(kinds), shared_yaxes="all", subplot_titles=titles, horizontal_spacing=0.05)
    in_legend = set()
    for (kind, method), curve in summarise(points, metric).groupby(["kind", "method"], sort=False):
        style = {**method_style(method), "showlegend": method not in in_legend}
        in_legend.add(method)
        x, mean, spread = (curve[column].to_numpy() for column in ("share", "mean", "std"))
        for trace in line_with_band(x, mean, spread, style):
            panels.add_trace(trace, row=1, col=kinds.index(kind) + 1)
    panels.update_xaxes(title="Noisy rows", tickformat=".0%", range=[-0.01, SHARES[-1] + 0.01])
    panels.update_yaxes(title=METRICS[metric].title, hoverformat=".3f", col=1)
    return panels.update_layout(
        height=440,
        margin={"l": 0, "r": 8, "t": 30, "b": 0},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
    )
