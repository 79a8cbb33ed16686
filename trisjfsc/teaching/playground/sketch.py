"""All that a student has drawn and set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.dataset import from_arrays
from trisjfsc.evaluation.registry import METHODS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.label_noise.estimation import MIN_ROWS
from trisjfsc.model import Parameters
from trisjfsc.teaching.playground.truth import CLEAN_PLACES, LABELS, SHAPES, SIDE, true_labels

MOST_POINTS, MOST_USELESS = 200, 30
FARTHEST = 40 * SIDE


@dataclass(frozen=True)
class Knob:
    """The one argument of a rival that the student sets. Its steps are the rival's own grid."""

    argument: str
    title: str
    start: float


RIVALS = {
    "Ridge": Knob("alpha", "Ridge's penalty α", 1.0),
    "BR": Knob("C", "BR's cost of an error C", 1.0),
    "ML-kNN": Knob("k", "ML-kNN's neighbours k", 5),
    "RFS": Knob("gamma", "RFS's penalty γ", 0.1),
    "TriS-JFSC-nG": None,
    "AutoTriSJFSC": None,
}
OPTIONS: dict[str, Sequence[Any]] = {
    "shape": list(SHAPES),
    "n_labels": (2, 3),
    "n_useless": range(MOST_USELESS + 1),
    **{name: SETTINGS[name].options for name in PARAMETERS},
    "n_neighbors": SETTINGS["k"].options,
    "rival": list(RIVALS),
}
# Links depend on these draws, so they come from the generator whose stream NumPy never changes.
_USELESS = np.random.RandomState(0).rand(MOST_POINTS + len(CLEAN_PLACES), MOST_USELESS).round(3)


class Point(NamedTuple):
    x: int  # in steps; off the board if the point was thrown
    y: int
    tags: int  # bit j is label j
    number: int  # stays while other points come and go, and so do its useless features


_POINT_RANGES = (*[range(-FARTHEST, FARTHEST + 1)] * 2, range(2 ** len(LABELS)), range(MOST_POINTS))


def knob_steps(rival: str) -> Sequence[float]:
    knob = RIVALS[rival]
    return METHODS[rival].estimator.grid[knob.argument] if knob else (0,)


@dataclass(frozen=True)
class Sketch:
    """Points with their given labels, the true regions, and the settings of both methods."""

    points: tuple[Point, ...] = ()  # with the tags of all three labels
    shape: str = "lines"  # the true regions
    n_labels: int = 2  # how many of those are in use
    n_useless: int = 0  # features of pure noise, beside x and y
    mu1: float = 0.25
    mu2: float = 0.2
    lambda1: float = 1.6
    lambda2: float = 0.25
    n_neighbors: int = 5
    rival: str = "Ridge"
    knob: float = 1.0  # the value of the rival's `Knob`; 0 if it has none

    @classmethod
    def from_dict(cls, given: object) -> Self:
        """The sketch that a browser or a link describes. Raises DataError if the page could not have made it."""
        if not (isinstance(given, Mapping) and given.keys() == {each.name for each in fields(cls)}):
            raise DataError("This is not a sketch of the Playground.")
        settings = {name: _step(name, given[name], steps) for name, steps in OPTIONS.items()}
        knob = _step("knob", given["knob"], knob_steps(settings["rival"]))
        return cls(_points(given["points"]), knob=knob, **settings)

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"points": list(map(list, self.points))}

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.mu1, self.mu2, self.lambda1, self.lambda2)

    @property
    def drawing(self) -> Self:
        """The same points, with the methods' settings at their defaults."""
        return type(self)(self.points, self.shape, self.n_labels, self.n_useless)

    @property
    def places(self) -> Ints:
        """(n, 2) in steps."""
        return self._columns[:, :2]

    @property
    def X(self) -> Floats:
        """(n, 2 + n_useless) the features. The board is their scale, so a thrown point stays far away."""
        return np.hstack([self.places / SIDE, _USELESS[self._columns[:, 3], : self.n_useless]])

    @property
    def Y(self) -> Floats:
        """(n, c) the given labels."""
        return (self._columns[:, [2]] >> np.arange(self.n_labels) & 1).astype(float)

    @property
    def wrong(self) -> Bools:
        """(n, c) the given labels that differ from the truth at their point's place."""
        return true_labels(self.shape, self.places)[:, : self.n_labels] != self.Y

    @property
    def clean(self) -> tuple[Floats, Bools]:
        """Features and true labels of the clean points, which no method learns from."""
        X = np.hstack([CLEAN_PLACES / SIDE, _USELESS[MOST_POINTS:, : self.n_useless]])
        return X, true_labels(self.shape, CLEAN_PLACES)[:, : self.n_labels]

    @property
    def obstacle(self) -> str:
        """Why nothing can be learned from these points, in a sentence; "" if something can."""
        if not self.points:
            return "There are no points yet. Choose Add and click the board, or pick a scene."
        if not np.ptp(self.Y, axis=0).any():
            return "All points have the same labels, so there is nothing to tell apart. Flip one, or add one elsewhere."
        if not np.ptp(self.places, axis=0).any():
            return "All points lie on top of each other, so no boundary can pass between them. Drag one away."
        if self.rival == "AutoTriSJFSC" and len(self.points) < MIN_ROWS:
            return f"{self.rival} needs at least {MIN_ROWS} points. Add some, or choose another rival."
        return ""

    def table(self) -> pd.DataFrame:
        """One row a point: its features, then its given labels."""
        names = ["x", "y", *(f"useless{number + 1}" for number in range(self.n_useless))]
        return pd.DataFrame(self.X, columns=names).assign(**dict(zip(LABELS, self.Y.T.astype(int), strict=False)))

    def dataset(self) -> Dataset:
        """The points as a data set, for the other pages."""
        if self.obstacle:
            raise DataError(f"These points of the Playground cannot be used. {self.obstacle}")
        names, c = list(self.table()), self.n_labels
        data = from_arrays(self.X, self.Y, name="Playground points", feature_names=names[:-c], label_names=names[-c:])
        return replace(data, credit="Drawn in the Playground. Here the held-out rows keep their wrong labels.")

    @cached_property
    def _columns(self) -> Ints:
        return np.array(self.points, dtype=int).reshape(-1, len(Point._fields))


def _step(name: str, value: Any, steps: Sequence[Any]) -> Any:
    if type(value) not in (int, float, str) or value not in steps:
        raise DataError(f"The sketch's {name} is not a possible setting.")
    return steps[steps.index(value)]


def _points(given: object) -> tuple[Point, ...]:
    def is_point(values: object) -> bool:
        return (
            isinstance(values, list)
            and len(values) == len(_POINT_RANGES)
            and all(type(value) is int and value in steps for value, steps in zip(values, _POINT_RANGES, strict=True))
        )

    if not isinstance(given, list) or len(given) > MOST_POINTS:
        raise DataError(f"A sketch holds a list of at most {MOST_POINTS} points.")
    if not all(map(is_point, given)) or len({values[-1] for values in given}) < len(given):
        raise DataError("A point of the sketch is not one that can be drawn.")
    return tuple(Point(*values) for values in given)
