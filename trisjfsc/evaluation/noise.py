"""The kinds of noise that can be put into training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.random import Generator

from trisjfsc.data.arrays import Bools, Floats, Ints

# From all labels (n, c), the chosen rows (m,) and the size: those rows' new labels (m, c).
Spoiler: TypeAlias = Callable[[Floats, Ints, float, Generator], Floats]


def _inverted(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    return 1 - Y[rows]


def _flipped(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    return np.where(rng.random(Y[rows].shape) < size, 1 - Y[rows], Y[rows])


def _swapped(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    return Y[(rows + rng.integers(1, len(Y), len(rows))) % len(Y)]


def _hidden(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    return np.where(rng.random(Y[rows].shape) < size, np.nan, Y[rows])


def _tags_dropped(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    return Y[rows] - ((Y[rows] == 1) & (rng.random(Y[rows].shape) < size))


def _tags_added(Y: Floats, rows: Ints, size: float, rng: Generator) -> Floats:
    # Each label's chance is uniform, with a mean that adds ``size`` wrong tags for each true one.
    chances = 2 * size * rng.random(Y.shape[1]) * (Y == 1).sum() / max((Y == 0).sum(), 1)
    return Y[rows] + ((Y[rows] == 0) & (rng.random(Y[rows].shape) < chances))


@dataclass(frozen=True)
class NoiseKind:
    title: str
    meaning: str
    spoil_labels: Spoiler | None
    on_features: bool = False
    sized: bool = True


# Pages, commands and benchmarks offer whatever is listed here.
NOISE_KINDS = {
    "hybrid": NoiseKind(
        "Hybrid noise", "feature and label noise, each on rows of its own", _inverted, on_features=True
    ),
    "feature": NoiseKind("Feature noise", "adds size × N(0, 1) to a row's scaled features", None, on_features=True),
    "label": NoiseKind("Label noise", "inverts all of a row's labels", _inverted, sized=False),
    "flip": NoiseKind("Flipped labels", "flips each of a row's labels with the size as probability", _flipped),
    "swap": NoiseKind("Swapped labels", "gives a row the labels of another, as in a mix-up", _swapped, sized=False),
    "hide": NoiseKind("Hidden labels", "makes each of a row's labels unknown with the size as probability", _hidden),
    "missing": NoiseKind("Missing tags", "drops each of a row's tags with the size as probability", _tags_dropped),
    "extra": NoiseKind(
        "Extra tags",
        "gives a row wrong tags, about size × the usual number of tags, and some labels more than others",
        _tags_added,
    ),
}


@dataclass(frozen=True)
class Noise:
    """Noise in a share of the training rows.

    | Kind | What it does to a chosen row |
    |---|---|
    | `feature` | Adds `size` × N(0, 1) to its features, which run from 0 to 1 |
    | `label` | Inverts all its labels |
    | `hybrid` | Both, each on rows of its own |
    | `flip` | Flips each label with the chance `size` |
    | `swap` | Gives it the labels of another row |
    | `hide` | Makes each label unknown with the chance `size` |
    | `missing` | Drops each tag with the chance `size` |
    | `extra` | Adds about `size` × the usual number of tags, of some labels more than of others |

    For one seed, a larger share keeps the noisy rows of a smaller one, and what was done to them.

    Args:
        kind: One of these.
        share: Of the rows, from 0 to 1.
        size: `label` and `swap` ignore it.
    """

    kind: str = "hybrid"
    share: float = 0.0
    size: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in NOISE_KINDS:
            raise ValueError(f"The noise kind must be one of {', '.join(NOISE_KINDS)}, not {self.kind!r}.")
        if not (0 <= self.share <= 1 and 0 <= self.size < np.inf):
            raise ValueError("The noise share must lie between 0 and 1, and its size be finite and not negative.")

    def canonical(self) -> Self:
        """One spelling for all settings that have the same effect, so that they share results."""
        if self.share == 0:
            return type(self)()
        return self if NOISE_KINDS[self.kind].sized else type(self)(self.kind, self.share)

    def feature_part(self) -> Self:
        """The noise that does the same to the features, and leaves the labels alone."""
        share = self.share if NOISE_KINDS[self.kind].on_features else 0
        return type(self)("feature", share, self.size).canonical()


def noisy_features(X: Floats, noise: Noise, seed: int) -> tuple[Floats, Bools]:
    """Scaled features (n, d) with the noise added, and which rows got it."""
    rng = np.random.default_rng([seed, 1])
    count = round(noise.feature_part().share * len(X))
    if count == 0:
        return X, np.zeros(len(X), dtype=bool)
    rows = rng.permutation(len(X))[:count]
    noised = X.copy()
    noised[rows] += noise.size * rng.standard_normal((count, X.shape[1]))
    return noised, np.isin(np.arange(len(X)), rows)


def noisy_labels(Y: Floats, noise: Noise, seed: int) -> tuple[Floats, Bools]:
    """Labels (n, c) with the noise applied, and which rows it changed."""
    noised = Y.copy()
    if spoil := NOISE_KINDS[noise.kind].spoil_labels:
        rng = np.random.default_rng([seed, 2])
        rows = rng.permutation(len(Y))[: round(noise.share * len(Y))]
        noised[rows] = spoil(Y, rows, noise.size, rng)
    return noised, np.asarray(~np.isclose(noised, Y, equal_nan=True).all(axis=1))
