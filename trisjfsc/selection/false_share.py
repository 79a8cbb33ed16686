"""The share of false discoveries at a cut, estimated from the decoys that pass it."""

from collections.abc import Sequence
from numbers import Real

import numpy as np

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Floats

FALSE_SHARE = 0.1


def check_false_share(share: object) -> None:
    if not (isinstance(share, Real) and 0 < float(share) < 1):
        raise DataError(f"false_share must be a number above 0 and below 1, such as 0.1 for 10%, not {share!r}.")


def decoys_above(strengths: Floats, shuffles: Sequence[Floats]) -> Floats:
    """For each strength, the decoys of a shuffle that reach it, on average. It is infinite for a strength of 0.

    One decoy is added to the count, since finding none in a few shuffles does not show that there are none.
    """
    decoys = np.sort(np.concatenate(shuffles))
    counts = (1 + len(decoys) - np.searchsorted(decoys, strengths)) / len(shuffles)
    return np.where(strengths > 0, counts, np.inf)


def q_values(expected_false: Floats) -> Floats:
    """The least false share of any cut that keeps each item, from the false ones expected at its own cut."""
    cuts, places, counts = np.unique(expected_false, return_inverse=True, return_counts=True)
    least = np.minimum.accumulate((cuts / np.cumsum(counts))[::-1])[::-1]
    return np.minimum(least, 1).round(12)[places].reshape(expected_false.shape)
