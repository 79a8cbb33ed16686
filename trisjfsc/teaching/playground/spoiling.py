"""Spoiling a share of a sketch's labels at random, by the noises of the other pages."""

from dataclasses import replace

import numpy as np

from trisjfsc.evaluation.noise import Noise, noisy_labels
from trisjfsc.teaching.playground.sketch import Sketch

KINDS = ("missing", "extra", "swap", "flip", "label")  # not "hide", since a point's labels are always known
SHARES = (0.1, 0.2, 0.4)


def spoiled(sketch: Sketch, noise: Noise, seed: int) -> Sketch:
    """With the noise on top of the given labels. A label that is not in use stays as it is."""
    if not sketch.points:
        return sketch
    turned = (noisy_labels(sketch.Y, noise, seed)[0] != sketch.Y) @ 2 ** np.arange(sketch.n_labels)
    points = (
        point._replace(tags=point.tags ^ bits) for point, bits in zip(sketch.points, turned.tolist(), strict=True)
    )
    return replace(sketch, points=tuple(points))
