"""The interval of a share, where rows come in groups."""

import numpy as np
from scipy.special import ndtri, stdtrit

from trisjfsc.data.arrays import Floats, Ints

LEVEL = 0.95


def effective_rows(hits: Floats | Ints, trials: Ints) -> Floats:
    """(k,) the independent rows that k shares are worth, from each group's counts (groups, k).

    They would give the spread between the groups, less an allowance where those are few (Korn and Graubard, 1998).
    They are never fewer than the groups would be worth if each agreed.
    """
    n, n_groups = np.maximum(trials.sum(axis=0), 1), (trials > 0).sum(axis=0)
    share = hits.sum(axis=0) / n
    least = n**2 / np.maximum(np.square(trials).sum(axis=0), 1)
    variance = np.square(hits - share * trials).sum(axis=0) / n**2
    measured = np.divide(share * (1 - share), variance, out=least.copy(), where=variance > 1e-12)
    quantiles = stdtrit(np.maximum([n - 1, n_groups - 1], 1), (1 + LEVEL) / 2)
    return np.clip(measured * (quantiles[0] / quantiles[1]) ** 2, least, n)


def interval(shares: Floats, n_rows: Floats) -> tuple[Floats, Floats]:
    """The low and the high ends of Wilson's, for shares of so many `effective_rows`."""
    pull = ndtri((1 + LEVEL) / 2) ** 2 / n_rows
    centre, margin = shares + pull / 2, np.sqrt(pull * (shares * (1 - shares) + pull / 4))
    return np.clip((centre - margin) / (1 + pull), 0, shares), np.clip((centre + margin) / (1 + pull), shares, 1)
