"""Outliers pull a centre by squares without limit, and a centre by the norm hardly at all."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.evaluation.accuracy import Accuracy, ridge_penalty, rival_accuracies
from trisjfsc.evaluation.settings import Settings
from trisjfsc.model.median import geometric_median
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider
from trisjfsc.teaching.lessons.runs import solved

POINTS = 100
FAR, NEAR = 10, 1  # the task's distances from the true centre
SHARE = Slider("outliers", "Outliers", [step / 20 for step in range(10)], 0.2, "{:.0%}")
DISTANCE = Slider("distance", "Their distance", [2.5 * step for step in range(17)], 20.0)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points about the origin, some of them moved away, and two centres of them all."""

    points: Floats
    moved: Bools
    mean: Floats  # minimises the sum of squared distances
    median: Floats  # minimises the sum of distances

    @property
    def mean_error(self) -> float:
        return float(np.linalg.norm(self.mean))

    @property
    def median_error(self) -> float:
        return float(np.linalg.norm(self.median))


def cloud(share: float, distance: float) -> Cloud:
    points = np.random.default_rng(0).standard_normal((POINTS, 2))
    moved = np.arange(POINTS) < round(share * POINTS)
    points[moved, 0] += distance
    return Cloud(points, moved, points.mean(axis=0), geometric_median(points))


@cache
def accuracies(share: float) -> tuple[Accuracy, dict[str, Accuracy]]:
    """Of the whole model and of its rivals, when this share of the rows has inverted labels."""
    result = solved("demo", _settings(share))
    X, Y = result.trial.held_out("validation")
    alpha = ridge_penalty(solved("demo", _settings(0)).trial)
    own = Accuracy.of(Y, result.fit.scores(X), result.trial.headline)
    return own, rival_accuracies(result.trial, "validation", alpha)


def _settings(share: float) -> Settings:
    # Inverted rows cancel the pull of sound ones, so higher prices would leave no feature near one half.
    return Settings(mu1=2.0, mu2=1.25, lambda2=0.0, noise_kind="label", share=share)


def _check(share: float, distance: float) -> Assessment:
    centres = cloud(share, distance)
    if centres.mean_error <= FAR:
        return Assessment(False, f"Squares miss by only {centres.mean_error:.2f}.")
    if centres.median_error >= NEAR:
        return Assessment(False, f"Squares are far enough off, but the norm misses by {centres.median_error:.2f}.")
    return Assessment(
        True, f"Squares miss by {centres.mean_error / centres.median_error:.0f} times as much as the norm."
    )


LESSON = Lesson("1. Outliers", (SHARE, DISTANCE), lambda share, _: Setup("demo", _settings(share)), _check)
