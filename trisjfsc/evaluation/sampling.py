"""A seeded sample of a data set that is too large to follow the sliders."""

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Ints
from trisjfsc.data.twins import joined_keys

LIVE_WORK = 3e8  # rows × features × labels, to which the time of an iteration is proportional
LIVE_ROWS = (1000, 3000)
ENOUGH_GROUPS = 100


def live_rows(data: Dataset) -> int:
    """How many of the rows can be explored live."""
    affordable = round(LIVE_WORK / (data.X.shape[1] * data.Y.shape[1]), -2)
    return min(len(data.Y), int(np.clip(affordable, *LIVE_ROWS)))


def sample_rows(n_rows: int, size: int, seed: int, groups: ArrayLike | None = None) -> Ints:
    """The places of a uniform sample of the rows, in their order, for `Dataset.take`.

    Args:
        n_rows: How many there are.
        size: How many to draw.
        seed: Of the draw.
        groups: (n_rows,) keys. Groups are drawn whole, but for the last. If under 100 would fit, rows are drawn singly.
    """
    rng = np.random.default_rng([seed, 3])
    order = rng.permutation(n_rows)
    if groups is not None and (n_groups := (numbers := joined_keys(groups)).max() + 1) < n_rows:
        whole = order[np.argsort(rng.permutation(n_groups)[numbers[order]], kind="stable")]
        order = whole if len(np.unique(numbers[whole[:size]])) >= ENOUGH_GROUPS else order
    return np.sort(order[:size])
