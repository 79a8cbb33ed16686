"""Choosing a refit by its leave-one-out error, and a threshold by its leave-one-out F1."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from trisjfsc.auto.refit import (
    KernelDesign,
    LinearDesign,
    Predictor,
    RidgePath,
    city_block,
    mean_filled,
)
from trisjfsc.data.arrays import Floats, Ints, Matrix

WIDTHS = (1.0, 0.0, 0.5, 2.0, 3.5)  # γ times the median distance; 0 stands for the linear refit
PENALTIES = (0.03, 0.1, 0.2, 0.4, 0.7, 1.2, 2, 3.5, 6, 10, 20, 40, 100, 300)  # α over the rows' variance
MIXING_PENALTY = 10  # over the scores' variance; with more labels than this, their number
LANDMARK_RANGE, LANDMARK_CELLS = (500, 2000), 20_000_000
JUDGED_CELLS = 300_000  # refits are compared on evenly spaced rows with about this many label cells
LEAST_WEIGHT = 1e-6
BLOCK_ROWS = 1000
THRESHOLDS = np.linspace(0.05, 0.75, 71)


@dataclass(frozen=True, eq=False)
class Refit:
    width: float
    path: RidgePath
    alpha: float
    labels: Floats
    error: float

    @cached_property
    def left_out(self) -> Floats:
        """(n, c) each row's scores from a fit without it."""
        return next(self.path.left_out(self.labels, [self.alpha]))


class Designs:
    """The design matrices that a refit can use. Landmarks are drawn from the rows whose features are sound."""

    def __init__(
        self, X: Matrix, reliable: Floats, rng: np.random.Generator, groups: Ints, tick: Callable[[], object]
    ) -> None:
        self._groups, self._tick = groups, tick
        n_rows = len(reliable)
        most = int(np.clip(LANDMARK_CELLS // n_rows, *LANDMARK_RANGE))
        sound = reliable >= min(0.5, reliable.max())
        rows = np.arange(n_rows) if n_rows <= most else np.sort(rng.permutation(np.flatnonzero(sound))[:most])
        self._X, self._landmarks = X, X[rows]
        blocks = []
        for first in range(0, n_rows, BLOCK_ROWS):
            tick()
            blocks.append(city_block(X[first : first + BLOCK_ROWS], self._landmarks))
        self._distances = np.vstack(blocks)
        self._among = self._distances[rows]
        apart = self._among[np.ix_(sound[rows], sound[rows])]
        self._median = float(np.median(apart[apart > 1e-9])) if (apart > 1e-9).any() else 1.0

    def refit(self, width: float, Y: Floats, weights: Floats, judges: Floats | None = None) -> Refit:
        """The penalty with the least squared leave-one-out error on known cells, rows counting as ``judges``."""
        weights = np.maximum(weights, LEAST_WEIGHT)
        judges = weights if judges is None else judges
        design = self._of(width)
        self._tick()
        path = RidgePath(design, weights, self._groups)
        self._tick()
        filled, rows = mean_filled(Y, judges), slice(None, None, math.ceil(Y.size / JUDGED_CELLS))
        counts, alphas = judges[rows, None] * ~np.isnan(Y[rows]), path.unit * np.array(PENALTIES)
        errors = [np.vdot(counts, np.square(scores - filled[rows])) for scores in path.left_out(filled, alphas, rows)]
        return Refit(width, path, float(alphas[np.argmin(errors)]), filled, float(min(errors)))

    def _of(self, width: float) -> LinearDesign | KernelDesign:
        if width == 0:
            return LinearDesign(self._X, self._landmarks)
        return KernelDesign(self._distances, self._among, self._landmarks, width / self._median)


def mixed(predictor: Predictor, scores: Floats, Y: Floats, judges: Floats) -> tuple[Predictor, Floats]:
    """A predictor and its held-out scores (n, c), with each label corrected by the others' scores.

    One penalty shrinks all labels alike. Ridge regression of the residuals on the scores lets the combinations
    of labels that are well predicted shrink less. It is linear, so it folds into the weights. Its penalty is
    fixed: each row's labels are in the other rows' scores, so a second leave-one-out error would mislead.
    """
    path = RidgePath(LinearDesign(scores, scores), np.maximum(judges, LEAST_WEIGHT))
    mixing = path.predictor(Y - scores, path.unit * max(MIXING_PENALTY, Y.shape[1]))
    coef, intercept = predictor.coef, predictor.intercept
    corrected = replace(predictor, coef=coef + coef @ mixing.coef, intercept=intercept + mixing.scores(intercept))
    return corrected, scores + mixing.scores(scores)


def skill(Y: Floats, scores: Floats, rows: Floats) -> float:
    """The share of the labels' variance that the scores explain, on rows with these weights."""
    blind = mean_filled(Y, rows).mean(axis=0)
    errors = [rows @ np.nansum(np.square(Y - guess), axis=1) for guess in (scores, blind)]
    return float(1 - errors[0] / errors[1]) if errors[1] > 0 else 0.0


def best_threshold(Y: Floats, scores: Floats, judges: Floats) -> float:
    """The cut with the highest micro F1. Of equally good ones, the nearest to 0.5."""
    present, known = judges[:, None] * np.nan_to_num(Y), judges[:, None] * ~np.isnan(Y)
    reached = np.searchsorted(THRESHOLDS, scores.ravel(), side="right")
    hits, predicted = (
        np.bincount(reached, cells.ravel(), len(THRESHOLDS) + 1)[::-1].cumsum()[-2::-1] for cells in (present, known)
    )
    f1 = 2 * hits / np.maximum(predicted + present.sum(), 1e-12)
    return float(THRESHOLDS[np.argmax(f1 - 1e-9 * np.abs(THRESHOLDS - 0.5))].round(2))
