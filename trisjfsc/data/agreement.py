"""Agreement beyond chance, from counts."""

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.data.arrays import Floats


def kappa(both: ArrayLike, first: ArrayLike, second: ArrayLike, total: ArrayLike) -> Floats:
    """Cohen's, of two choices among ``total`` items: from the sizes of each, and of what ``both`` chose.

    It is 1 if they are the same, and on average 0 if they are unrelated. NaN if both chose nothing, or everything.
    """
    by_chance = np.multiply(first, second, dtype=float) / np.maximum(total, 1)
    room = np.add(first, second) / 2 - by_chance
    return np.asarray((np.asarray(both) - by_chance) / np.where(room > 0, room, np.nan))
