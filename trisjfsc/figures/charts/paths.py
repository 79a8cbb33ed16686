"""Accuracy, the features' weights and the selection's survival along a slider."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from trisjfsc.evaluation.accuracy import RIDGE
from trisjfsc.evaluation.settings import SETTINGS, Setting
from trisjfsc.figures.charts.lines import Json, line
from trisjfsc.figures.theme import ACCENT, TERMS, method_colour
from trisjfsc.selection.paths import PathPoint

MOST_PATHS = 60  # features, strongest first
TICKS = 5
REFERENCES = {"clean": "Clean selection kept", "planted": "Planted ones found"}


def path_charts(setting: Setting, points: Mapping[float, PathPoint], metric: str, names: Sequence[str]) -> Json:
    """The charts "accuracy" and "weights". A point's x is its place among the slider's steps."""
    values = sorted(points)
    places, along = [setting.options.index(value) for value in values], [points[value] for value in values]
    last = len(setting.options) - 1
    stride = 10 if last > 30 else math.ceil(last / TICKS)
    ticks = [[place, setting.shown(setting.options[place])] for place in range(last, -1, -stride)]
    borders = [places[0], *np.convolve(places, [0.5, 0.5], "valid")[: len(places) - 1].tolist(), places[-1]]
    shared = {
        "x": {"title": setting.title, "range": [0, last], "ticks": ticks[::2] if len(ticks) > 6 else ticks},
        "shades": [borders[at : at + 2] for at, point in enumerate(along) if point.collapsed],
    }
    accuracies = [
        line("TriS-JFSC", places, (point.accuracy for point in along), ACCENT),
        line("ridge", places, (point.ridge for point in along), method_colour(RIDGE), "dash"),
    ]
    strengths = np.array([point.strengths for point in along]).T
    strongest = np.argsort(-strengths.mean(axis=1), kind="stable")[:MOST_PATHS]
    weights = [line(names[at], places, strengths[at].round(4), ACCENT, faint=True) for at in strongest]
    return {
        "accuracy": shared | {"y": {"title": metric}, "lines": accuracies},
        "weights": shared | {"y": {"title": "Size of the weights"}, "lines": weights},
    }


def survival_charts(survived: Mapping[str, pd.DataFrame], x: Json) -> Json:
    """A chart for each of `survivals`, on the x axis of the noisy share's `path_charts`."""
    charts = {}
    for reference, table in survived.items():
        places = list(map(SETTINGS["share"].options.index, table.index))
        lines = [
            line(kind, places, table[kind], TERMS[kind].colour, dash)
            for kind, dash in (("shared", ""), ("specific", "dot"))
            if table[kind].notna().any()
        ]
        lowest = float(table[["shared", "specific"]].fillna(0).min().min())
        charts[reference] = {
            "x": x,
            "y": {"title": REFERENCES[reference], "range": [min(lowest, 0) - 0.04, 1.04]},
            "lines": lines,
        }
    return charts
