"""Accuracy against noise: the points of the curves."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from trisjfsc.evaluation.comparison import NO_NOISE
from trisjfsc.evaluation.noise import Noise

SHARES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
PAPER_KINDS = ("feature", "label", "hybrid")


def curve_noises(kinds: Sequence[str], size: float, shares: Sequence[float] = SHARES) -> list[Noise]:
    """Each distinct noise along the curves, from none to the most."""
    return list(dict.fromkeys(Noise(kind, share, size).canonical() for share, kind in product(shares, kinds)))


def curve_points(runs: pd.DataFrame, kinds: Sequence[str]) -> pd.DataFrame:
    """A comparison's runs with the column ``kind``. Those without noise start the curve of every kind."""
    return pd.concat(runs[runs["noise"].isin([NO_NOISE, kind])].assign(kind=kind) for kind in kinds)
