"""A metric against the share of noisy training rows."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.robustness import SHARES, summarise
from trisjfsc.figures.theme import GREY, line_with_band, method_style
from trisjfsc.metrics import METRICS

COLLAPSED = "Collapsed: ignores the features"


def robustness_figure(points: pd.DataFrame, metric: str, kinds: Sequence[str]) -> go.Figure:
    """One panel a kind of noise, on one scale; each method's mean ± standard deviation over the splits.

    ``points`` has the columns method, kind, share, the metric and perhaps collapsed, and a row for each split.
    """
    titles = [NOISE_KINDS[kind].title.replace(" ", "<br>", 1) for kind in kinds]
    panels = make_subplots(1, len(kinds), shared_yaxes="all", subplot_titles=titles, horizontal_spacing=0.065)
    in_legend = set()

    def add(traces: list[go.Scatter], kind: str) -> None:
        traces[-1].showlegend = traces[-1].name not in in_legend
        in_legend.add(traces[-1].name)
        panels.add_traces(traces, rows=1, cols=kinds.index(kind) + 1)

    summary = summarise(points, metric)
    for (kind, method), curve in summary.groupby(["kind", "method"], sort=False):
        share, mean, spread = curve[["share", "mean", "std"]].to_numpy().T
        add(line_with_band(100 * share, mean, spread, method_style(method)), kind)
    for kind, dead in summary[summary["collapsed"]].groupby("kind"):
        cross = {"symbol": "x-thin", "size": 13, "line": {"color": GREY, "width": 2}}
        add([go.Scatter(x=100 * dead["share"], y=dead["mean"], mode="markers", marker=cross, name=COLLAPSED)], kind)
    # Few, short ticks and one title still fit when a phone narrows the panels.
    panels.update_xaxes(dtick=15, tickangle=0, tickfont_size=11, range=[-1.5, 100 * SHARES[-1] + 1.5])
    panels.update_xaxes(title={"text": "Noisy training rows (%)", "standoff": 6}, col=len(kinds) // 2 + 1)
    panels.update_yaxes(title=METRICS[metric].title, col=1).update_yaxes(hoverformat=".3f")
    return panels.update_annotations(font_size=13).update_layout(
        height=440,
        margin={"l": 0, "r": 8, "t": 40, "b": 0},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
    )
