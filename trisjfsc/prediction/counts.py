"""Hits among held-out rows, and what they are worth where rows come in groups."""

import numpy as np
from scipy.stats import hypergeom

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.intervals import effective_rows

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
    worth = effective_rows(hits, tagged), effective_rows(hits, np.broadcast_to(cases, hits.shape))
    return np.array([tagged.sum(axis=0), hits.sum(axis=0), *worth])


def beats_guessing(counts: Floats, known: float, cases: float, n_labels: int) -> bool:
    """Whether the tags of one cut's `counts_at` surely beat chance, with the number of labels allowed for.

    It is Fisher's exact test, on as many independent rows as the groups are worth.
    """
    tagged, hits, worth, _ = counts
    hits, known, cases, tagged = np.round(np.array([hits, known, cases, tagged]) * max(worth, 1) / max(tagged, 1))
    return bool(hypergeom.sf(hits - 1, known, cases, tagged) * n_labels < FALSE_ALARM)
