"""Ridge regression with a kernel or without, tuned by its leave-one-out error."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.utils import gen_batches

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.steps import tell
from trisjfsc.label_noise.scorers.designs import (
    BLOCK_ROWS,
    LEAST_WEIGHT,
    KernelDesign,
    LinearDesign,
    Predictor,
    city_block,
    mean_filled,
    squared_error,
)
from trisjfsc.label_noise.scorers.ridge import KernelPath, Path, RidgePath, WidePath

WIDTHS, USUAL_WIDTH, LINEAR = (0.5, 1.0, 2.0, 3.5), 1.0, 0.0  # γ times the median distance
PENALTIES = (0.03, 0.1, 0.2, 0.4, 0.7, 1.2, 2, 3.5, 6, 10, 20, 40, 100, 300)  # α over the rows' variance
USUAL_PENALTY = 1.2
EXACT_ROWS = 3000  # up to here every row is a landmark
LANDMARK_RANGE, LANDMARK_CELLS = (500, 2000), 20_000_000


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """A choice of width, weights and penalty. It holds no design, so several can be compared in little memory."""

    width: float
    weights: Floats
    alpha: float
    held_out: Floats  # (n, c) each row's scores from a fit without it
    error: float


class RidgeScorer:
    """Fits to features (n, d). Of many rows, the kernel's landmarks are drawn from the ``inliers`` (n,).

    The kernel is exp(−γ·distance). Only the usual ``distance`` gives a `predictor`.
    """

    def __init__(
        self,
        X: Matrix,
        inliers: Bools,
        rng: np.random.Generator,
        groups: Ints,
        n_landmarks: int | None = None,
        *,
        distance: Callable[[Matrix, Matrix], Floats] = city_block,
    ) -> None:
        self._groups, self._penalty = groups, USUAL_PENALTY
        self._latest: tuple[float, Path] | None = None
        n_rows = len(inliers)
        self._exact = n_rows <= (n_landmarks or EXACT_ROWS)
        most = n_landmarks or int(np.clip(LANDMARK_CELLS // n_rows, *LANDMARK_RANGE))
        rows = np.arange(n_rows) if self._exact else np.sort(rng.permutation(np.flatnonzero(inliers))[:most])
        self._X, self._landmarks = X, X[rows]
        self._distances = np.empty((n_rows, len(rows)), dtype=np.float32)
        for block in gen_batches(n_rows, BLOCK_ROWS):
            tell("Fitting.")
            self._distances[block] = distance(X[block], self._landmarks)
        self._among = self._distances if self._exact else distance(self._landmarks, self._landmarks)
        apart = self._among[np.ix_(inliers[rows], inliers[rows])]
        self._median = float(np.median(apart[apart > 1e-9])) if (apart > 1e-9).any() else 1.0

    def fit(self, width: float, Y: Floats, weights: Floats, error_weights: Floats | None = None) -> RidgeFit:
        """The penalty with the least leave-one-out `squared_error`, in which the rows have ``error_weights``."""
        weights = np.maximum(weights, LEAST_WEIGHT)
        error_weights = weights if error_weights is None else error_weights
        path, filled = self._path(width, weights), mean_filled(Y, error_weights)

        def fit_at(penalty: float) -> RidgeFit:
            tell("Fitting.")
            scores = path.left_out(filled, path.unit * penalty)
            return RidgeFit(width, weights, path.unit * penalty, scores, squared_error(Y, scores, error_weights))

        if width == LINEAR:
            return descend(fit_at, PENALTIES, USUAL_PENALTY)[1]
        self._penalty, best = descend(fit_at, PENALTIES, self._penalty)  # the next search starts here
        return best

    def best_kernel(self, Y: Floats, weights: Floats) -> RidgeFit:
        """The same, with the best width too."""
        return descend(lambda width: self.fit(width, Y, weights), WIDTHS, USUAL_WIDTH)[1]

    def predictor(self, fit: RidgeFit, Y: Floats) -> Predictor:
        """The fit to all rows, with labels (n, c) in which NaN is unknown."""
        return self._path(fit.width, fit.weights).predictor(Y, fit.alpha)

    def _path(self, width: float, weights: Floats) -> Path:
        """Only the latest is kept, and it is let go before the next is made."""
        if not (self._latest and self._latest[0] == width and np.array_equal(self._latest[1].weights, weights)):
            self._latest = None
            tell("Fitting.")
            self._latest = width, self._new_path(width / self._median, weights)
        return self._latest[1]

    def _new_path(self, gamma: float, weights: Floats) -> Path:
        if gamma == LINEAR and self._exact and self._X.shape[1] >= len(weights):
            return WidePath(self._X, weights, self._groups)
        if gamma == LINEAR:
            return RidgePath(LinearDesign(self._X, self._landmarks), weights, self._groups)
        if self._exact:
            return KernelPath(self._distances, self._landmarks, gamma, weights, self._groups)
        return RidgePath(KernelDesign(self._distances, self._among, self._landmarks, gamma), weights, self._groups)


def descend(fit: Callable[[float], RidgeFit], values: tuple[float, ...], start: float) -> tuple[float, RidgeFit]:
    """From the start, step through the ordered values for as long as the error falls."""
    place, chosen, best = values.index(start), start, fit(start)
    for onward in (values[place + 1 :], values[:place][::-1]):
        for value in onward:
            if (tried := fit(value)).error >= best.error:
                break
            chosen, best = value, tried
        if chosen != start:
            break
    return chosen, best
