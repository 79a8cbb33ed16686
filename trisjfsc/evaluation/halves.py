"""Random splits that can share a search, because none of them holds out a row that the search saw.

The rows are halved once. The even seeds search on one half and draw their held-out rows from the other, and the odd
seeds do the reverse. So each split by itself is a uniform draw, and two searches serve any number of splits.
"""

import numpy as np

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Ints
from trisjfsc.data.twins import split_groups
from trisjfsc.evaluation.trial import Trial, prepared_trial
from trisjfsc.tuning.splits import TRAIN_SHARE, grouped_split

ON_HALF, AROUND_HALF = "on a half", "around a half"


def trial_on_half(data: Dataset, seed: int) -> Trial:
    """For the search: its training rows are the seed's half."""
    groups = split_groups(data.X, data.groups)
    return prepared_trial(data, *_halves(groups, seed), groups, seed)


def trial_around_half(data: Dataset, seed: int) -> Trial:
    """A split of the usual sizes, whose training rows include the seed's half."""
    groups = split_groups(data.X, data.groups)
    held_out = _halves(groups, seed)[1]
    if np.ptp(groups[held_out]):  # a lone group cannot be divided
        held_out = held_out[grouped_split(groups[held_out], seed, 2 * TRAIN_SHARE - 1)[1]]
    return prepared_trial(data, np.setdiff1d(np.arange(len(groups)), held_out), held_out, groups, seed)


def _halves(groups: Ints, seed: int) -> tuple[Ints, Ints]:
    first, second = grouped_split(groups, 0, train_share=0.5)
    return (second, first) if seed % 2 else (first, second)


HALF_SPLITS = {ON_HALF: trial_on_half, AROUND_HALF: trial_around_half}
