"""A seeded sample of a data set that is too large to follow the sliders."""

import numpy as np

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Ints

LIVE_WORK = 3e8  # rows × features × labels, to which the time of an iteration is proportional
LIVE_ROWS = (1000, 3000)


def live_rows(data: Dataset) -> int:
    """How many of the rows can be explored live."""
    affordable = round(LIVE_WORK / (data.X.shape[1] * data.Y.shape[1]), -2)
    return min(len(data.Y), int(np.clip(affordable, *LIVE_ROWS)))


def sample_rows(n_rows: int, size: int, seed: int) -> Ints:
    """``size`` of the rows, drawn uniformly and kept in order."""
    return np.sort(np.random.default_rng([seed, 3]).permutation(n_rows)[:size])
