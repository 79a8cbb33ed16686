"""Choosing a refit by its leave-one-out error, and a threshold by its leave-one-out F1."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils import gen_batches

from trisjfsc.auto.refit import KernelDesign, LinearDesign, Predictor, city_block, mean_filled
from trisjfsc.auto.ridge import KernelPath, Path, RidgePath
from trisjfsc.auto.screening import reliable_rows
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.metrics import tuning_metric

WIDTHS, USUAL_WIDTH, LINEAR = (0.5, 1.0, 2.0, 3.5), 1.0, 0.0  # γ times the median distance
PENALTIES = (0.03, 0.1, 0.2, 0.4, 0.7, 1.2, 2, 3.5, 6, 10, 20, 40, 100, 300)  # α over the rows' variance
USUAL_PENALTY = 1.2
MIXING_PENALTY = 10  # over the scores' variance; with more labels than this, their number
EXACT_ROWS = 3000  # up to here every row is a landmark
LANDMARK_RANGE, LANDMARK_CELLS = (500, 2000), 20_000_000
LEAST_WEIGHT = 1e-6
SAME_PRECISION = 0.005  # held-out average precisions that differ by less are a tie
BLOCK_ROWS = 1000
THRESHOLDS = np.linspace(0.05, 0.75, 71)


@dataclass(frozen=True, eq=False)
class Refit:
    """A choice of width, weights and penalty. It holds no design, so several can be compared in little memory."""

    width: float
    weights: Floats
    alpha: float
    left_out: Floats  # (n, c) each row's scores from a fit without it
    error: float


class Designs:
    """The design matrices that a refit can use. Landmarks are drawn from the rows whose features are sound."""

    def __init__(
        self,
        X: Matrix,
        reliable: Floats,
        rng: np.random.Generator,
        groups: Ints,
        tick: Callable[[], object],
        n_landmarks: int | None = None,
    ) -> None:
        self._groups, self._tick, self._penalty = groups, tick, USUAL_PENALTY
        self._latest: tuple[float, Path] | None = None
        n_rows, sound = len(reliable), reliable_rows(reliable)
        self._exact = n_rows <= (n_landmarks or EXACT_ROWS)
        most = n_landmarks or int(np.clip(LANDMARK_CELLS // n_rows, *LANDMARK_RANGE))
        rows = np.arange(n_rows) if self._exact else np.sort(rng.permutation(np.flatnonzero(sound))[:most])
        self._X, self._landmarks = X, X[rows]
        self._distances = np.empty((n_rows, len(rows)), dtype=np.float32)
        for block in gen_batches(n_rows, BLOCK_ROWS):
            tick()
            self._distances[block] = city_block(X[block], self._landmarks)
        self._among = self._distances if self._exact else city_block(self._landmarks, self._landmarks)
        apart = self._among[np.ix_(sound[rows], sound[rows])]
        self._median = float(np.median(apart[apart > 1e-9])) if (apart > 1e-9).any() else 1.0

    def refit(self, width: float, Y: Floats, weights: Floats, judges: Floats | None = None) -> Refit:
        """The penalty with the least squared leave-one-out error on known cells, rows counting as ``judges``."""
        weights = np.maximum(weights, LEAST_WEIGHT)
        judges = weights if judges is None else judges
        path, filled = self._path(width, weights), mean_filled(Y, judges)

        def fit(penalty: float) -> Refit:
            self._tick()
            scores = path.left_out(filled, path.unit * penalty)
            return Refit(width, weights, path.unit * penalty, scores, squared_error(Y, scores, judges))

        if width == LINEAR:
            return _descend(fit, PENALTIES, USUAL_PENALTY)[1]
        self._penalty, best = _descend(fit, PENALTIES, self._penalty)  # the next search starts here
        return best

    def best_kernel(self, Y: Floats, weights: Floats) -> Refit:
        """The same, with the best width too."""
        return _descend(lambda width: self.refit(width, Y, weights), WIDTHS, USUAL_WIDTH)[1]

    def predictor(self, refit: Refit, Y: Floats) -> Predictor:
        """The refit's fit to all rows, with labels (n, c) in which NaN is unknown."""
        return self._path(refit.width, refit.weights).predictor(Y, refit.alpha)

    def _path(self, width: float, weights: Floats) -> Path:
        """Only the latest is kept, and it is let go before the next is made."""
        if not (self._latest and self._latest[0] == width and np.array_equal(self._latest[1].weights, weights)):
            self._latest = None
            self._tick()
            self._latest = width, self._new_path(width / self._median, weights)
        return self._latest[1]

    def _new_path(self, gamma: float, weights: Floats) -> Path:
        if gamma == LINEAR:
            return RidgePath(LinearDesign(self._X, self._landmarks), weights, self._groups)
        if self._exact:
            return KernelPath(self._distances, self._landmarks, gamma, weights, self._groups)
        return RidgePath(KernelDesign(self._distances, self._among, self._landmarks, gamma), weights, self._groups)


def _descend(fit: Callable[[float], Refit], values: tuple[float, ...], start: float) -> tuple[float, Refit]:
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


def squared_error(Y: Floats, scores: Floats, weights: Floats) -> float:
    """Summed over the known cells, with each row's weight."""
    return float(weights @ np.nansum(np.square(scores - Y), axis=1))


def beats(Y: Floats, scores: Floats, rival: Floats, judges: Floats) -> bool:
    """Whether held-out scores (n, c) have less squared error than the rival's, and rank the labels as well.

    The error alone hardly sees rare labels, whose scores are all near zero.
    """
    closer = squared_error(Y, scores, judges) < squared_error(Y, rival, judges)
    return closer and ranks_as_well(Y, scores, rival, judges)


def ranks_as_well(Y: Floats, scores: Floats, rival: Floats, judges: Floats | None = None) -> bool:
    """Whether the average precision of held-out scores (n, c) at least ties with the rival's."""
    own, other = (tuning_metric(Y.round(), each, each >= 0.5, judges) for each in (scores, rival))
    return own > other - SAME_PRECISION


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
    errors = [squared_error(Y, guess, rows) for guess in (scores, blind)]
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
