"""Row weights for data in which most rows share one label set. They depart from the paper.

The ℓ2,1 loss is robust: a label set that outweighs the gradient of all other rows is the labels' geometric median, the
other rows count as outliers, and the optimum ignores the features. Lightening that set until it only just
balances their gradient removes the cause. With one label, this gives both classes the same weight.
"""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.proximal import norms

AUTO, EQUAL, BALANCED = "auto", "equal", "balanced"
NEEDED_FROM = 1 / 3  # balancing gives a row of the commonest set less than this share of another row's weight


def weights_for(choice: str | None, Y: Floats, sample_weight: Floats | None = None) -> Floats | None:
    """The row weights (n,) that an estimator's ``row_weights`` gives labels (n, c); None if all are 1."""
    if choice not in (AUTO, EQUAL, BALANCED, None):
        raise ValueError(f"row_weights must be {AUTO!r}, {EQUAL!r} or {BALANCED!r}, not {choice!r}.")
    if choice == BALANCED or (choice == AUTO and needs_weights(Y, sample_weight)):
        return balancing_weights(Y, sample_weight)
    return sample_weight


def balancing_weights(Y: Floats, sample_weight: Floats | None = None) -> Floats:
    """(n,) row weights for labels (n, c): the given ones, or ones, unless one label set outweighs the other rows.

    Their sum stays as it was. An unknown label is taken to have its value in the commonest set.
    """
    given = np.ones(len(Y)) if sample_weight is None else sample_weight
    departures = _departures(Y, given)
    common = ~departures.any(axis=1)
    others = departures[~common]
    gradient = np.linalg.norm(given[~common] @ (others / norms(others)[:, None]))
    if not gradient:  # all rows have one label set, or the others cancel each other
        return given
    weights = given * np.where(common, min(gradient / given[common].sum(), 1.0), 1.0)
    return weights * (given.sum() / weights.sum())


def needs_weights(Y: Floats, sample_weight: Floats | None = None) -> bool:
    """Whether one label set of (n, c) is so common that the paper's objective is apt to ignore the features."""
    factors = balancing_weights(Y, sample_weight) / (1 if sample_weight is None else sample_weight)
    return bool(factors.min() < NEEDED_FROM * factors.max())


def _departures(Y: Floats, weights: Floats) -> Floats:
    """Each row's labels less the commonest set; 0 where unknown."""
    filled = np.where(np.isnan(Y), np.nansum(Y - 0.5, axis=0) > 0, Y) == 1
    _, first, places = np.unique(np.packbits(filled, axis=1), axis=0, return_index=True, return_inverse=True)
    return np.nan_to_num(Y - filled[first[np.bincount(places, weights).argmax()]])
