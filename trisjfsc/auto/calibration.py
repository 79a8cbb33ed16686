"""From held-out scores to chances, and from chances to a cut for each label."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from trisjfsc.data.arrays import Floats, Ints

# Least squares gives scores that are roughly chances, so the curve bends most near 0.
KNOTS = np.array([-2, -0.1, 0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.1, 3])
# Prior standard deviations: of the curve's log steepness, of a piece's beside that, of a label's, and of its shift.
SPREADS = 2.0, 0.5, 0.4, 3.0
BINS_A_UNIT = 100
SURE = 30  # log-odds; beyond them a chance would round to 1
CUT_STEPS = 20
MICRO = 3  # the weight of micro F1 beside macro F1; with 1, the former fell on Birds and Yeast


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each label, log-odds that rise with its score, in straight pieces between knots. Both are (knots, c)."""

    knots: Floats
    log_odds: Floats

    def __post_init__(self) -> None:
        if self.knots.shape != self.log_odds.shape or (np.diff([self.knots, self.log_odds], axis=1) < 0).any():
            raise ValueError("an impossible calibration")

    @classmethod
    def fit(cls, Y: Floats, scores: Floats, weights: Floats) -> Self:
        """From labels (n, c) from 0 to 1 or NaN, scores (n, c) that never saw their rows, and the rows' weights (n,).

        The labels share one curve, which each shifts and stretches. So a rare label borrows from the others.
        """
        cells = weights[:, None] * ~np.isnan(Y)
        totals, c = cells.sum(axis=0), Y.shape[1]
        rates = (weights @ np.nan_to_num(Y) + 0.5) / (totals + 1)
        labels, values, counts, hits = _binned(Y, scores, cells)
        pieces = _pieces(values) - _pieces(rates)[labels]
        sizes = [1, len(KNOTS) - 1, c, c]
        spreads = np.repeat(SPREADS, sizes)

        def parts(standard: Floats) -> tuple[Floats, Floats, Floats]:
            steepness, bends, stretches, shifts = np.split(standard * spreads, np.cumsum(sizes[:-1]))
            return np.exp(steepness + bends), np.exp(stretches), logit(rates) + shifts

        def loss(standard: Floats) -> tuple[Any, Floats]:
            slopes, stretches, shifts = parts(standard)
            rises = stretches[labels] * (pieces @ slopes)
            z = rises + shifts[labels]
            excess = counts * expit(z) - hits
            by_piece = slopes * ((excess * stretches[labels]) @ pieces)
            by_label = (np.bincount(labels, each, c) for each in (excess * rises, excess))
            gradient = np.concatenate([[by_piece.sum()], by_piece, *by_label])
            return counts @ np.logaddexp(0, z) - hits @ z + standard @ standard / 2, spreads * gradient + standard

        start = np.zeros(len(spreads))
        slopes, stretches, shifts = parts(minimize(loss, start, jac=True, bounds=[(-8, 8)] * len(start)).x)
        rises = (_pieces(KNOTS) @ slopes)[:, None] - _pieces(rates) @ slopes
        return cls(KNOTS[:, None].repeat(c, 1), stretches * rises + shifts)

    def chances(self, scores: Floats) -> Floats:
        """(n, c) of scores (n, c)."""
        curves = zip(np.asarray(scores).T, self.knots.T, self.log_odds.T, strict=True)
        return expit(np.column_stack([np.interp(*curve) for curve in curves]).clip(-SURE, SURE))

    def scores_at(self, chances: Floats) -> Floats:
        """(c,) the score at which each label reaches its chance (c,)."""
        return np.array([np.interp(*each) for each in zip(logit(chances), self.log_odds.T, self.knots.T, strict=True)])


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a fit knows of its own rows, to calibrate with."""

    scores: Floats  # (n, c) from fits without the row's group
    labels: Floats  # (n, c) as given, but with inverted rows turned back
    corrected: Floats | None  # (n, c) the chances of the true tags, if many single ones were taken for wrong
    weights: Floats  # (n,) near 0 for rows whose features or labels are corrupted
    groups: Ints  # (n,)

    def for_copies(self, places: Ints) -> Self:
        """For all rows, from each one's place among the distinct ones. Copies share their weight."""
        corrected = None if self.corrected is None else self.corrected[places]
        weights = (self.weights / np.bincount(places))[places]
        return type(self)(self.scores[places], self.labels[places], corrected, weights, self.groups[places])

    def calibrated(self) -> tuple[Calibration, Floats]:
        """The calibration, and the cuts (c,) of its chances.

        Corrected tags follow the scores, and would make the chances too sure. So they only place the cuts.
        """
        given = Calibration.fit(self.labels, self.scores, self.weights)
        if self.corrected is None:
            return given, best_cuts(given.chances(self.scores), self.weights)
        true = Calibration.fit(self.corrected, self.scores, self.weights)
        thresholds = true.scores_at(best_cuts(true.chances(self.scores), self.weights))
        return given, given.chances(thresholds[None])[0].round(2).clip(0.01, 0.99)


def best_cuts(chances: Floats, weights: Floats) -> Floats:
    """(c,) the cuts of chances (n, c) with the highest expected macro F1 plus ``MICRO`` times micro F1.

    An F1 is highest where the cut is half of it. Here a label's cut is a mean of half its own F1 and half that of all
    cells, each weighted by what one more hit adds to it. Expected hits vary far less than counted ones.
    """
    cases, c = np.maximum(weights @ chances, 1e-12), chances.shape[1]
    cuts = np.full(c, 0.1)
    for _ in range(CUT_STEPS):
        tagged = chances >= cuts
        hits, sizes = weights @ (chances * tagged), weights @ tagged + cases
        own, shared = 1 / (c * sizes), MICRO / sizes.sum()
        cuts = (cuts + (own * hits / sizes + shared * hits.sum() / sizes.sum()) / (own + shared)) / 2
    return cuts.round(2).clip(0.01, 0.99)


def _pieces(scores: Floats) -> Floats:
    """(n, knots − 1) how much of each piece lies below each score."""
    return np.clip(scores[:, None] - KNOTS[:-1], 0, np.diff(KNOTS))


def _binned(Y: Floats, scores: Floats, cells: Floats) -> tuple[Ints, Floats, Any, Any]:
    """For each narrow band of a label's scores: the label, the mean score, and the weight of its cells and tags."""
    scores, width = scores.clip(KNOTS[0], KNOTS[-1]), int(np.ptp(KNOTS) * BINS_A_UNIT) + 1
    bins = (((scores - KNOTS[0]) * BINS_A_UNIT).astype(int) + width * np.arange(Y.shape[1])).ravel()
    counts, sums, hits = (np.bincount(bins, each.ravel()) for each in (cells, cells * scores, cells * np.nan_to_num(Y)))
    used = np.flatnonzero(counts > 0)
    return used // width, sums[used] / counts[used], counts[used], hits[used]
