"""The lessons' pictures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from trisjfsc.data.arrays import Floats
from trisjfsc.figures.overview import edge_lines
from trisjfsc.figures.theme import ACCENT, BLUE, GREEN, GREY, NOISED, ORANGE, PINK, figure, method_style
from trisjfsc.teaching.lessons import Cloud, Solved

HEIGHT = 330
LABEL_SETS = {"neither": (0, 0, GREY), "east": (1, 0, BLUE), "north": (0, 1, ORANGE), "both": (1, 1, GREEN)}


def cloud_figure(cloud: Cloud, reach: float) -> go.Figure:
    traces = [
        _dots(cloud.points[~cloud.moved], "sound rows", color=GREY, size=6),
        _dots(cloud.points[cloud.moved], "outliers", color=NOISED, size=6),
        _dots(cloud.mean[None], "centre by squares", color=ORANGE, size=18, symbol="square"),
        _dots(cloud.median[None], "centre by the norm", color=ACCENT, size=18, symbol="diamond"),
    ]
    return figure(traces, "First value of a row", "Second value", HEIGHT, xaxis={"range": [-4, reach + 4]})


def enhancement_figure(solved: Solved) -> go.Figure:
    points, rounded = solved.trial.X_train, solved.fit.enhanced_labels >= 0.5
    traces = [
        edge_lines(points, solved.edges).update(showlegend=False),
        *(
            _dots(points[(rounded == (east, north)).all(axis=1)], name, color=colour, size=8)
            for name, (east, north, colour) in LABEL_SETS.items()
        ),
        _dots(points[solved.wrong], "wrong", color=NOISED, size=15, symbol="circle-open"),
    ]
    bare = {"showgrid": False, "zeroline": False}
    return figure(traces, "Feature x", "Feature y", HEIGHT + 40, xaxis=bare, yaxis=bare)


def symptom_figure(rows: pd.DataFrame) -> go.Figure:
    points = rows[["residual", "distance"]].to_numpy()
    labels, features = rows["wrong labels"].to_numpy(), rows["corrupted features"].to_numpy()
    traces = [
        _dots(points[~labels & ~features], "sound", color=GREY, size=5),
        _dots(points[labels], "wrong labels", color=NOISED, size=7),
        _dots(points[features], "corrupted features", color=PINK, size=10, symbol="square-open"),
    ]
    return figure(traces, "Residual: labels against scores", "Distance to its neighbours", HEIGHT)


def squeeze_figure(table: pd.DataFrame, codes: int) -> go.Figure:
    traces = [
        go.Scatter(x=curve["codes"], y=curve["average_precision"], mode="lines+markers", **method_style(name))
        for name, curve in table.groupby("method", sort=False)
    ]
    chart = figure(traces, "Codes", "Average precision", HEIGHT, xaxis={"dtick": 1})
    return chart.add_vline(codes, line={"color": GREY, "dash": "dot"})


def _dots(points: Floats, name: str, **marker: object) -> go.Scatter:
    x, y = np.transpose(points)
    return go.Scatter(x=x, y=y, mode="markers", name=name, marker=marker, hoverinfo="name")
