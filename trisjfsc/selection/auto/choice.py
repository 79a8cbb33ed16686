"""Choosing a refit by its leave-one-out error, and a threshold by its leave-one-out F1."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trisjfsc.arrays import Floats
from trisjfsc.selection.auto.refit import KernelDesign, LinearDesign, RidgePath, city_block, mean_filled

WIDTHS = (1.0, 0.0, 0.5, 2.0, 3.5)  # γ times the median distance; 0 stands for the linear refit
PENALTIES = (0.03, 0.1, 0.2, 0.4, 0.7, 1.2, 2, 3.5, 6, 10, 20, 40, 100, 300)  # α over the rows' variance
LANDMARK_RANGE, LANDMARK_CELLS = (500, 2000), 20_000_000
THRESHOLDS = np.linspace(0.05, 0.75, 71)


@dataclass(frozen=True, eq=False)
class Refit:
    width: float
    path: RidgePath
    alpha: float
    left_out: Floats  # (n, c) each row's scores from a fit without it
    error: float


class Designs:
    """The features that a refit can use. Landmarks are drawn from the rows whose features are sound."""

    def __init__(self, X: Floats, reliable: Floats, rng: np.random.Generator) -> None:
        most = int(np.clip(LANDMARK_CELLS // len(X), *LANDMARK_RANGE))
        sound = reliable >= min(0.5, reliable.max())
        rows = np.arange(len(X)) if len(X) <= most else np.sort(rng.permutation(np.flatnonzero(sound))[:most])
        self._X, self._landmarks = X, X[rows]
        self._distances = city_block(X, self._landmarks)
        self._among = self._distances[rows]
        apart = self._among[np.ix_(sound[rows], sound[rows])]
        self._median = float(np.median(apart[apart > 1e-9])) if (apart > 1e-9).any() else 1.0

    def of(self, width: float) -> LinearDesign | KernelDesign:
        if width == 0:
            return LinearDesign(self._X, self._landmarks)
        return KernelDesign(self._distances, self._among, self._landmarks, width / self._median)


def best_refit(width: float, path: RidgePath, Y: Floats, judges: Floats) -> Refit:
    """The penalty with the least squared leave-one-out error on known cells, rows counting as ``judges``."""
    filled, counts = mean_filled(Y, judges), judges[:, None] * ~np.isnan(Y)

    def refits() -> Iterator[Refit]:
        for alpha in path.unit * np.array(PENALTIES):
            scores = path.left_out(filled, alpha)
            yield Refit(width, path, float(alpha), scores, float(np.vdot(counts, np.square(scores - filled))))

    return min(refits(), key=lambda refit: refit.error)


def best_threshold(Y: Floats, scores: Floats, judges: Floats) -> float:
    """The cut with the highest micro F1. Of equally good ones, the nearest to 0.5."""
    present, known = judges[:, None] * np.nan_to_num(Y), judges[:, None] * ~np.isnan(Y)
    reached = np.searchsorted(THRESHOLDS, scores.ravel(), side="right")
    hits, predicted = (
        np.bincount(reached, cells.ravel(), len(THRESHOLDS) + 1)[::-1].cumsum()[-2::-1]
        for cells in (present, known)
    )
    f1 = 2 * hits / np.maximum(predicted + present.sum(), 1e-12)
    return float(THRESHOLDS[np.argmax(f1 - 1e-9 * np.abs(THRESHOLDS - 0.5))].round(2))
