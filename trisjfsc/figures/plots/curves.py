"""The panels of `charts.curves`, and the charts of `charts.lines`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb
from plotly.subplots import make_subplots

from trisjfsc.evaluation.robustness import SHARES
from trisjfsc.evaluation.selections import SELECTION_MEASURES
from trisjfsc.figures.charts.curves import COLLAPSED, Panel, kept_panel, noise_panel, parameter_panels
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.plots.layout import figure
from trisjfsc.figures.theme import GREY, method_style
from trisjfsc.metrics import METRICS
from trisjfsc.selection.top_features import AT_RANDOM

_CROSS = {"symbol": "x-thin", "size": 13, "line": {"color": GREY, "width": 2}}
_CHANCE: dict[str, Any] = {"name": AT_RANDOM, "line": {"color": GREY, "dash": "dot"}, "marker": {"symbol": "circle"}}


def lines_figure(chart: Json, height: int) -> go.Figure:
    traces = [
        go.Scatter(
            x=line["x"],
            y=line["y"],
            name=line["name"],
            mode="lines" if len(line["x"]) > 1 else "markers",
            line={"color": line["colour"], "dash": line["dash"] or "solid"},
        )
        for line in chart["lines"]
    ]
    x, y = chart["x"], chart["y"]
    whole = {"dtick": 1} if x.get("whole") and x["range"][1] < 5 else {}  # Plotly would tick fractions
    scale = {"type": "log", "tickformat": ".2~%", "dtick": 1} if y.get("log") else {"rangemode": "tozero"}
    return figure(traces, x["title"], y["title"], height, xaxis=whole, yaxis=scale, hovermode="x unified")


def robustness_figure(points: pd.DataFrame, measures: Mapping[str, str], kinds: Sequence[str]) -> go.Figure:
    """A row of panels for each of the ``measures``, which have their axis titles, and a column a kind of noise.

    ``points`` has the columns method, seed, kind, share, and the measures.
    """
    panels = [
        noise_panel(points[(points["kind"] == kind) & points[measure].notna()], measure, kind)
        for measure in measures
        for kind in kinds
    ]
    rows, titles = len(measures), [panel.title.replace(" ", "<br>", 1) for panel in panels[: len(kinds)]]
    spacing = {"horizontal_spacing": 0.065, "vertical_spacing": 0.07}
    grid = _grid(panels, list(measures.values()), len(kinds), subplot_titles=titles, **spacing)
    # Few, short ticks and one title still fit when a phone narrows the panels.
    grid.update_xaxes(title=None, dtick=15, tickangle=0, tickfont_size=11, range=[-1.5, 100 * SHARES[-1] + 1.5])
    grid.update_xaxes(title={"text": panels[0].x_title, "standoff": 6}, row=rows, col=len(kinds) // 2 + 1)
    if measures.keys() <= SELECTION_MEASURES.keys():
        grid.update_yaxes(range=[min(points[list(measures)].min(axis=None), 0) - 0.05, 1.05], dtick=0.5)
    legend = {"yref": "container", "y": 0}
    return grid.update_annotations(font_size=13).update_layout(height=220 + 120 * rows, margin_t=40, legend=legend)


def sensitivity_figure(
    means: pd.DataFrame, metric: str, parameters: Sequence[str], columns: int, marked: Mapping[str, float] | None = None
) -> go.Figure:
    """The `parameter_panels`, with a dotted line at each ``marked`` value."""
    rows, panels = math.ceil(len(parameters) / columns), parameter_panels(means, parameters, marked or {})
    grid = _grid(panels, [METRICS[metric].title] * rows, columns, horizontal_spacing=0.04, vertical_spacing=0.36 / rows)
    return grid.update_layout(height=40 + 230 * rows, legend={"x": 0, "y": 1}, showlegend=means["method"].nunique() > 1)


def top_features_figure(runs: pd.DataFrame, metric: str) -> go.Figure:
    """The means of the `kept_panel`. A marker is hollow where ties filled some of the places."""
    panel, traces = kept_panel(runs, metric), []
    for method, curve in panel.curves.items():
        style = _CHANCE if method == AT_RANDOM else method_style(method)
        symbol = style["marker"]["symbol"]
        marker = {"symbol": [f"{symbol}-open" if filled else symbol for filled in curve["filled"]], "size": 8}
        traces.append(go.Scatter(x=curve.index, y=curve["mean"], mode="lines+markers", **style).update(marker=marker))
    ticks = {"type": "log", "tickvals": runs["top"].unique()}
    return figure(traces, f"{panel.x_title} (log scale)", METRICS[metric].title, 380, xaxis=ticks, showlegend=True)


def _grid(panels: Sequence[Panel], row_titles: Sequence[str], columns: int, **options: Any) -> go.Figure:
    """Panels on one scale. ``options`` go to Plotly's ``make_subplots``."""
    grid = make_subplots(len(row_titles), columns, shared_yaxes="all", **options)
    in_legend: set[str] = set()
    for place, panel in enumerate(panels):
        cell = {"row": place // columns + 1, "col": place % columns + 1}
        for trace in (traces := _traces(panel)):
            trace.showlegend = trace.name is not None and trace.name not in in_legend
            in_legend.add(trace.name)
        grid.add_traces(traces, rows=cell["row"], cols=cell["col"])
        # Under two decades, the powers of ten may give a single tick. "D2" adds the twos and fives.
        is_wide = any(curve.index.max() >= 100 * curve.index.min() for curve in panel.curves.values())
        scale = {"type": "log", "dtick": 1 if is_wide else "D2", "tickformat": "~g"} if panel.is_log else {}
        grid.update_xaxes(title={"text": panel.x_title, "standoff": 6}, **scale, **cell)
        if panel.marked > 0:
            grid.add_vline(panel.marked, line={"color": GREY, "dash": "dot", "width": 1.5}, **cell)
    for row, title in enumerate(row_titles, start=1):
        grid.update_yaxes(title=title, row=row, col=1)
    grid.update_yaxes(hoverformat=".3f")
    return grid.update_layout(margin={"l": 0, "r": 8, "t": 8, "b": 0}, legend={"orientation": "h", "yanchor": "bottom"})


def _traces(panel: Panel) -> list[go.Scatter]:
    """Each method's band of one standard deviation and its mean; then crosses on the collapsed points."""
    traces = []
    for method, curve in panel.curves.items():
        x, mean, std, style = curve.index, curve["mean"], curve["std"], method_style(method)
        band = go.Scatter(
            x=[*x, *x[::-1]],
            y=[*(mean + std), *(mean - std).iloc[::-1]],
            mode="none",
            fill="toself",
            fillcolor="rgba({}, {}, {}, 0.14)".format(*hex_to_rgb(style["line"]["color"])),
            hoverinfo="skip",
            legendgroup=method,
        )
        traces += [band, go.Scatter(x=x, y=mean, mode="lines+markers", **style)]
    if flat := [point for curve in panel.curves.values() for point in curve["mean"][curve["collapsed"]].items()]:
        across, up = zip(*flat, strict=True)
        last = {"name": COLLAPSED, "legendrank": 1001}  # the methods have Plotly's default rank, 1000
        traces.append(go.Scatter(x=across, y=up, mode="markers", marker=_CROSS, **last))
    return traces
