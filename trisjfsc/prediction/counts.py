"""Hits among held-out rows, and the intervals of precision and recall where rows come in groups."""

import numpy as np
from scipy.stats import beta, rankdata, t

from trisjfsc.data.arrays import Bools, Floats, Ints

LEVEL = 0.95
FALSE_ALARM = 0.002  # nominal: each row trains the other folds' models, which widens the AUC's spread under chance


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


def beats_guessing(present: Bools, scores: Floats, groups: Ints) -> bool:
    """Whether the AUC is surely above one half. Its error is that of chance or, if more, DeLong's over the groups."""
    n_with, n_without, numbers = present.sum(), (~present).sum(), np.unique(groups, return_inverse=True)[1]
    ranks = rankdata(scores)
    above = (ranks[present] - rankdata(scores[present])) / n_without
    below = 1 - (ranks[~present] - rankdata(scores[~present])) / n_with
    auc, n_groups = above.mean(), numbers.max() + 1
    effects = np.bincount(numbers[present], above - auc, n_groups) / n_with
    effects += np.bincount(numbers[~present], below - auc, n_groups) / n_without
    variance = max(effects @ effects * n_groups / max(n_groups - 1, 1), (len(scores) + 1) / (12 * n_with * n_without))
    return bool(auc - 0.5 > t.isf(FALSE_ALARM, max(n_groups - 1, 1)) * np.sqrt(variance))


def tags_beat_guessing(counts: Floats, frequency: float) -> bool:
    """Whether one cut's precision, by `counts_at`, is surely above the frequency. The AUC misses a few sure hits."""
    tagged, hits, worth, _ = counts
    return bool(hits and beta.cdf(frequency, worth * hits / tagged, worth * (1 - hits / tagged) + 1) < FALSE_ALARM)


def _effective_rows(hits: Ints, trials: Ints) -> Floats:
    """(cuts,) from each group's counts (groups, cuts). Never fewer than the groups would be worth if each agreed."""
    n, n_groups = np.maximum(trials.sum(axis=0), 1), (trials > 0).sum(axis=0)
    share = hits.sum(axis=0) / n
    least = n**2 / np.maximum(np.square(trials).sum(axis=0), 1)
    variance = np.square(hits - share * trials).sum(axis=0) / n**2
    measured = np.divide(share * (1 - share), variance, out=least.copy(), where=variance > 1e-12)
    quantiles = t.isf((1 - LEVEL) / 2, np.maximum([n - 1, n_groups - 1], 1))
    return np.clip(measured * (quantiles[0] / quantiles[1]) ** 2, least, n)
