"""How much of a selection of features survives noise, and how much of a planted one is found, beyond chance."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from trisjfsc.data.agreement import kappa
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import Planted


def agreement(reference: Bools, selected: Bools) -> float:
    """Cohen's kappa of two masks of one shape: 1 if they are the same, and on average 0 if they are unrelated.

    Losing an item and adding one both lower it. For masks of equal size it is Kuncheva's index. NaN if the
    ``reference`` holds nothing or everything, since any selection then agrees with it as much as chance would.
    """
    n_reference, n_selected = np.count_nonzero(reference), np.count_nonzero(selected)
    if n_reference in (0, reference.size):
        return math.nan
    return float(kappa(np.count_nonzero(reference & selected), n_reference, n_selected, reference.size))


@dataclass(frozen=True, eq=False)
class Selection:
    """The ``features`` (d,) in use and, where a method tells them apart, ``shared`` (d,) and ``specific`` (d, c)."""

    features: Bools
    shared: Bools | None = None
    specific: Bools | None = None

    @classmethod
    def of_weights(cls, W: Floats, M: Floats) -> Self:
        """The non-zero rows of W (d, c) and cells of M (d, c)."""
        shared, specific = np.asarray(W.any(axis=1)), M != 0
        return cls(shared | specific.any(axis=1), shared, specific)

    @classmethod
    def of_planted(cls, planted: Planted) -> Self:
        return cls(planted.shared | planted.specific.any(axis=1), planted.shared, planted.specific)


def survival(reference: Selection, selection: Selection) -> dict[str, float]:
    """The `agreement` of "features", "shared" and "specific" with the clean or the planted ``reference``.

    A part that either of them lacks is NaN.
    """
    pairs = {part: (mask, getattr(selection, part)) for part, mask in vars(reference).items()}
    return {part: math.nan if a is None or b is None else agreement(a, b) for part, (a, b) in pairs.items()}
