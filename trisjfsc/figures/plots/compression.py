"""What RLC learned, and what compression costs and saves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.compression import COMPRESSORS, UNCOMPRESSED
from trisjfsc.figures.charts.heatmaps import colour_limit
from trisjfsc.figures.plots.heatmaps import signed_cells
from trisjfsc.figures.plots.layout import figure, named_axis, plain
from trisjfsc.figures.theme import ACCENT, EMPTY, GREY, NOISED, ORANGE, method_style
from trisjfsc.metrics import METRICS

HEIGHT = 250
CODES_SHOWN, LABELS_SHOWN = 10, 14
COMPRESSED_SENSING = COMPRESSORS[-1]
CURVE_MARKS = [("solid", 12), ("dash", 9), ("dot", 6), ("dashdot", 6)]  # each compressor's dash and marker size
LOSSES = {"objective": "Objective", "encoding": "Encoding", "dependence": "Dependence"}
ROW_MARKERS = {
    "untouched": {"color": GREY, "size": 4, "opacity": 0.6},
    "noised features": {"color": ORANGE, "size": 6, "symbol": "triangle-up-open"},
    "noised labels": {"color": NOISED, "size": 6, "symbol": "x"},
}


def losses_figure(history: pd.DataFrame) -> go.Figure:
    """RLC's objective and its two parts, each on a scale of its own: they differ in size, and move little."""
    panels = make_subplots(len(LOSSES), 1, shared_xaxes=True, vertical_spacing=0.06)
    for row, (column, title) in enumerate(LOSSES.items(), start=1):
        line = {"color": ACCENT if column == "objective" else GREY}
        curve = go.Scatter(x=history["iteration"], y=history[column], name=title, mode="lines+markers", line=line)
        panels.add_trace(curve, row=row, col=1)
        panels.update_yaxes(title={"text": title, "font": {"size": 11}}, nticks=3, row=row)
    panels.update_xaxes(dtick=1 + len(history) // 10)
    panels.update_xaxes(title={"text": "Iteration", "standoff": 6}, row=len(LOSSES))
    return panels.update_layout(
        height=HEIGHT,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        showlegend=False,
        meta="Convergence of RLC (reconstructed)",
    )


def codes_figure(projection: Floats, label_names: Sequence[str]) -> go.Figure:
    """The first codes of a projection (c, t), over the labels that weigh most in them."""
    codes = projection[:, :CODES_SHOWN]
    strongest = np.argsort(-np.abs(codes).max(axis=1), kind="stable")[:LABELS_SHOWN]
    labels = strongest[np.argsort(np.abs(codes[strongest]).argmax(axis=1), kind="stable")]
    cells = signed_cells(codes[labels], colour_limit(codes)).update(
        hoverinfo="text",
        hovertext=[
            [f"{plain(label_names[label])}<br>code {code}: {value:.2f}" for code, value in enumerate(row, start=1)]
            for label, row in zip(labels, codes[labels], strict=True)
        ],
    )
    return figure(
        [cells],
        "Code",
        "Label",
        HEIGHT,
        xaxis=named_axis([str(code + 1) for code in range(codes.shape[1])]),
        yaxis=named_axis([label_names[label] for label in labels], width=18, downwards=True),
        plot_bgcolor=EMPTY,
        meta="What each code of RLC (reconstructed) is made of",
    )


def row_weights_figure(rows: pd.DataFrame) -> go.Figure:
    """``rows`` has the columns row, weight, and noise, which holds keys of ``ROW_MARKERS``."""
    traces = [
        go.Scatter(x=group["row"], y=group["weight"], name=noise, mode="markers", marker=marker)
        for noise, marker in ROW_MARKERS.items()
        if len(group := rows[rows["noise"] == noise])
    ]
    return figure(
        traces,
        "Training row, by its number in the file",
        "Weight",
        HEIGHT,
        yaxis_rangemode="tozero",
        meta="Row weights of RLC (reconstructed)",
    )


def trade_off_figure(
    runs: pd.DataFrame, column: str, title: str, chosen: int, level: tuple[str, float] | None = None
) -> go.Figure:
    """A column of a `compression_comparison` against the number of codes, with the ``chosen`` number marked.

    ``level`` is the name and the value of a dashed line.
    """
    full = runs[runs["method"] == UNCOMPRESSED]
    traces = [go.Scatter(x=full["top"], y=full[column], mode="lines", line_color=GREY, name=UNCOMPRESSED)]
    if level:
        dashed = {"color": GREY, "dash": "dash", "width": 1.5}
        traces.append(go.Scatter(x=full["top"], y=[level[1]] * len(full), mode="lines", line=dashed, name=level[0]))
    # The curves often coincide, so hollow markers of different sizes lie one within the other.
    for method, (dash, size) in zip(COMPRESSORS, CURVE_MARKS, strict=True):
        curve, style = runs[runs["method"] == method], method_style(method)
        marker = {"symbol": f"{style['marker']['symbol']}-open", "size": size, "line_width": 1.5}
        trace = go.Scatter(x=curve["top"], y=curve[column], mode="lines+markers", **style)
        traces.append(trace.update(line_dash=dash, marker=marker))
    curves = figure(traces, "Codes (log scale)", title, HEIGHT + 70, yaxis_hoverformat=".3f", hovermode="x unified")
    counts = runs["top"].unique()
    is_crowded = (counts != chosen) & (np.abs(np.log(counts / chosen)) < np.log(counts.max()) / 12)
    curves.update_xaxes(type="log", tickvals=counts[~is_crowded], tickangle=0)
    if column in METRICS and off_scale(runs, column):
        near = np.array([*runs.loc[runs["method"] != COMPRESSED_SENSING, column], *(level or ())[1:]])
        pad = 0.1 * (near.max() - near.min())
        curves.update_yaxes(range=[near.min() - pad, near.max() + pad])
    return curves.add_vline(chosen, line={"color": GREY, "width": 1, "dash": "dot"})


def off_scale(runs: pd.DataFrame, metric: str) -> bool:
    """Whether compressed sensing is so much worse that showing it would press the other curves together."""
    gains = runs[metric] * METRICS[metric].sign
    near = gains[runs["method"] != COMPRESSED_SENSING]
    return bool(near.min() - gains.min() > near.max() - near.min() > 0)
