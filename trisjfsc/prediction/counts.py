"""Hits among held-out rows, and the intervals of precision and recall where rows come in groups."""

import numpy as np
from scipy.stats import beta, hypergeom, t

from trisjfsc.data.arrays import Bools, Floats, Ints

LEVEL = 0.95
FALSE_ALARM = 0.002  # nominal: each row trains the other folds' models, so chance varies more than the test assumes


def counts_at(present: Bools, margins: Floats, cuts: Floats, groups: Ints) -> Floats:
    """(4, cuts): the rows whose margin reaches each rising cut, the hits among them, and for precision and for recall
    the number of independent rows that they are worth. ``present``, ``margins`` and ``groups`` are (n,)."""
    numbers, width = np.unique(groups, return_inverse=True)[1], len(cuts) + 1
    bins, size = numbers * width + np.searchsorted(cuts, margins, side="right"), (numbers.max(initial=0) + 1) * width
    tagged, hits = (
        np.bincount(each, minlength=size).reshape(-1, width)[:, ::-1].cumsum(axis=1)[:, ::-1]
        for each in (bins, bins[present])
    )
    tagged, cases, hits = tagged[:, 1:], hits[:, :1], hits[:, 1:]
    worth = _effective_rows(hits, tagged), _effective_rows(hits, np.broadcast_to(cases, hits.shape))
    return np.array([tagged.sum(axis=0), hits.sum(axis=0), *worth])


def interval(shares: Floats, effective_rows: Floats) -> tuple[Floats, Floats]:
    """Clopper and Pearson's, on the effective rows, as Korn and Graubard (1998) do for clustered samples."""
    hits, misses, tail = shares * effective_rows, (1 - shares) * effective_rows, (1 - LEVEL) / 2
    low, high = beta.ppf(tail, hits, misses + 1), beta.isf(tail, hits + 1, misses)
    return np.where(hits == 0, 0, low), np.where(misses == 0, 1, high)


def beats_guessing(counts: Floats, known: float, cases: float, n_labels: int) -> bool:
    """Whether the tags of one cut's `counts_at` surely beat chance, with the number of labels allowed for.

    It is Fisher's exact test, on as many independent rows as the groups are worth.
    """
    tagged, hits, worth, _ = counts
    hits, known, cases, tagged = np.round(np.array([hits, known, cases, tagged]) * max(worth, 1) / max(tagged, 1))
    return bool(hypergeom.sf(hits - 1, known, cases, tagged) * n_labels < FALSE_ALARM)


def _effective_rows(hits: Ints, trials: Ints) -> Floats:
    """(cuts,) from each group's counts (groups, cuts). Never fewer than the groups would be worth if each agreed."""
    n, n_groups = np.maximum(trials.sum(axis=0), 1), (trials > 0).sum(axis=0)
    share = hits.sum(axis=0) / n
    least = n**2 / np.maximum(np.square(trials).sum(axis=0), 1)
    variance = np.square(hits - share * trials).sum(axis=0) / n**2
    measured = np.divide(share * (1 - share), variance, out=least.copy(), where=variance > 1e-12)
    quantiles = t.isf((1 - LEVEL) / 2, np.maximum([n - 1, n_groups - 1], 1))
    return np.clip(measured * (quantiles[0] / quantiles[1]) ** 2, least, n)
