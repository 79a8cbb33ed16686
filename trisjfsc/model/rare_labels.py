"""Row weights for data in which most rows share one label set. They depart from the paper.

The ℓ2,1 loss is robust: a label set that outweighs the pull of all other rows is the labels' geometric median, the
other rows count as outliers, and the optimum ignores the features. Lightening that set until it only just
balances their pull removes the cause. With one label, this gives both classes the same weight.
"""

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.proximal import norms


def commonest_rows(Y: Floats) -> Bools:
    """(n,) the rows with the commonest label set, of labels (n, c). An unknown label counts as its usual value."""
    return ~_departures(Y).any(axis=1)


def balancing_weights(Y: Floats) -> Floats:
    """(n,) row weights of mean 1, for labels (n, c). All are 1 unless one label set outweighs the other rows."""
    departures = _departures(Y)
    common = ~departures.any(axis=1)
    others = departures[~common]
    pull = np.linalg.norm((others / norms(others)[:, None]).sum(axis=0))
    weights = np.where(common, min(pull / common.sum(), 1.0) or 1.0, 1.0)
    return weights / weights.mean()


def _departures(Y: Floats) -> Floats:
    """Each row's labels less the commonest set; 0 where unknown."""
    usual = np.nansum(Y - 0.5, axis=0) > 0
    filled = np.where(np.isnan(Y), usual, Y) == 1
    _, first, counts = np.unique(np.packbits(filled, axis=1), axis=0, return_index=True, return_counts=True)
    return np.nan_to_num(Y - filled[first[counts.argmax()]])
