"""Accuracy and the features' weights along a slider."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from trisjfsc.evaluation.accuracy import RIDGE
from trisjfsc.evaluation.settings import Setting
from trisjfsc.figures.charts.lines import Json, line
from trisjfsc.figures.theme import ACCENT, method_colour
from trisjfsc.selection.paths import PathPoint

MOST_PATHS = 60  # features, strongest first
TICKS = 5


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
