"""The true regions of the labels, and the clean points on which the methods are scored."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import qmc

from trisjfsc.data.arrays import Bools, Floats, Ints

SIDE = 200  # of the board, in steps; the features x and y run from 0 to 1 on it
LABELS = ("A", "B", "C")
CLEAN_POINTS = 500


@dataclass(frozen=True)
class Region:
    """Where constant + across·x + up·y + bend·(x² + y²) > 0, in steps from the board's middle.

    The numbers are whole, so that the browser's script and the library agree on every place.
    """

    constant: int
    across: int = 0
    up: int = 0
    bend: int = 0

    def depth(self, places: Floats | Ints) -> Floats:
        """(n,) positive at those of the places (n, 2) that lie inside."""
        x, y = np.transpose(places - SIDE / 2)
        return self.constant + self.across * x + self.up * y + self.bend * (x**2 + y**2)


_WEST, _NORTH, _SOUTH_EAST = Region(0, -20, -7), Region(0, -6, 20), Region(-150, 12, -16)
SHAPES = {"lines": (_WEST, _NORTH, _SOUTH_EAST), "disc": (Region(68**2, bend=-1), _NORTH, _WEST)}


def true_labels(shape: str, places: Floats | Ints) -> Bools:
    """(n, 3) the labels that belong to places (n, 2)."""
    return np.column_stack([region.depth(places) > 0 for region in SHAPES[shape]])


def spread_places(count: int, seed: int) -> Ints:
    """(count, 2) places that look random, but leave no holes."""
    return np.rint(SIDE * (0.04 + 0.92 * qmc.Halton(2, rng=seed).random(count))).astype(int)


CLEAN_PLACES = spread_places(CLEAN_POINTS, seed=100)
