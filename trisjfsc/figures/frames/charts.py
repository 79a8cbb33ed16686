"""Line charts, as assets/scripts/chart.js takes them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import TOLERANCE, Setting
from trisjfsc.evaluation.standing import RIDGE
from trisjfsc.figures.theme import ACCENT, GREY, RUN_LINES, TERMS, method_colour
from trisjfsc.selection.paths import PathPoint

Json: TypeAlias = dict[str, Any]

MOST_PATHS = 60  # features, strongest first
TICKS = 5
RUN_TITLES = {"certified": "certified", "paper": "Algorithm 1", "pinned": "pinned"}


def number(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if math.isfinite(value) else None


def line(name: str, x: Iterable[float], y: Iterable[float], color: str, dash: str = "", **style: Any) -> Json:
    return {"name": name, "x": list(x), "y": list(map(number, y)), "colour": color, "dash": dash, **style}


def dots(name: str, points: Floats, colour: str, shape: str = "dot", radius: float = 2.5) -> Json:
    """Points (n, 2) for a chart's "dots". The shapes are those of assets/scripts/shapes.js."""
    x, y = np.round(points, 3).T.tolist()
    return {"name": name, "x": x, "y": y, "colour": colour, "shape": shape, "radius": radius}


def convergence_charts(runs: Mapping[str, Run], shown: str, bound: Run) -> Json:
    """The objective and the gap of each run of `RUN_TITLES`, against a certified ``bound``; the terms of one."""

    def column(run: Run, name: str) -> list[float]:
        return [record[name] for record in run.records]

    def curve(name: str, values: Iterable[float]) -> Json:
        return line(RUN_TITLES[name], column(runs[name], "iteration"), values, **RUN_LINES[name])

    def gaps(name: str) -> Iterable[float]:
        own = column(runs[name], "gap")
        if name == "paper":
            own = [1 - bound.latest.lower_bound / (value or math.inf) for value in column(runs[name], "objective")]
        return np.maximum(own, TOLERANCE / 10)  # zero has no place on a logarithmic axis

    last = max(1, *(run.latest.iteration for run in runs.values()))
    steps, bounds = column(bound, "iteration"), [value or math.nan for value in column(bound, "lower_bound")]
    if "certified" not in runs or len(steps) == 1:
        steps, bounds = [0, last], [bound.latest.lower_bound] * 2
    x = {"title": "Iteration", "range": [0, last], "whole": True}
    objectives = [curve(name, column(run, "objective")) for name, run in runs.items()]
    if list(runs) == ["certified"]:
        objectives[0]["name"] = "objective"
    target = line("target", [0, last], [TOLERANCE] * 2, GREY, "dot")
    terms = [
        line(style.title, column(runs[shown], "iteration"), column(runs[shown], term), style.colour)
        for term, style in TERMS.items()
    ]
    return {
        "objective": {
            "x": x,
            "y": {"title": "Objective"},
            "lines": [*objectives, line("lower bound", steps, bounds, ACCENT, "dash")],
        },
        "gap": {
            "x": x,
            "y": {"title": "Gap to the bound", "log": True},
            "lines": [*(curve(name, gaps(name)) for name in runs if name != "pinned"), target],
        },
        "terms": {"x": x, "y": {"title": "Term's value"}, "lines": terms},
    }


def path_charts(setting: Setting, points: Mapping[float, PathPoint], metric: str, names: Sequence[str]) -> Json:
    """Accuracy and the features' weights along a slider. A point's x is its place among the slider's steps."""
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
