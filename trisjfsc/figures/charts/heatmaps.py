"""Heatmaps of weights, a readable page at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.spelling import counted
from trisjfsc.selection.weights import planted_f1

FEATURES_A_PAGE, LABELS_A_PAGE = 18, 20
TITLES = {"W": "Shared features W", "M": "Specific features M"}
COLOURS = "Red raises a label's score, blue lowers it; grey is near zero, and blank is exactly zero."


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Some rows and columns of a matrix (d, c), on a colour scale that ends at ± ``limit``."""

    weights: Floats
    features: Ints
    labels: Ints
    limit: float
    feature_names: Sequence[str]  # all d
    label_names: Sequence[str]  # all c

    @property
    def cells(self) -> Floats:
        return self.shown_of(self.weights)

    @property
    def n_selected(self) -> int:
        return int(self.weights.any(axis=1).sum())

    def shown_of(self, matrix: np.ndarray) -> np.ndarray:
        """The same rows and columns of another matrix (d, c)."""
        return matrix[np.ix_(self.features, self.labels)]

    def count(self, *, by_rows: bool, planted: Bools | None = None) -> str:
        """How much is selected, in words: whole rows, as in W, or single cells, as in M."""
        total, drawn = (
            int(np.count_nonzero(each.any(axis=1) if by_rows else each)) for each in (self.weights, self.cells)
        )
        part = f" ({drawn:,} drawn)" if drawn < total else ""
        if by_rows:
            count = f"{total:,} of {len(self.weights):,} selected{part}"
        else:
            count = f"{counted(total, 'cell')}{part}, in {counted(self.n_selected, 'feature')}"
        return count if planted is None else f"{count}; F1 {planted_f1(self.weights, planted):.2f} against the planted"


@dataclass(frozen=True, eq=False)
class Layout:
    """The rows of each of several heatmaps, and the columns and colour scale of all. It holds still during a drag."""

    features: dict[str, Ints]
    labels: Ints
    limit: float

    @classmethod
    def strongest(
        cls,
        weights: Mapping[str, Floats],
        pages: tuple[int, int] = (0, 0),
        planted: Mapping[str, Bools] | None = None,
        promise: Floats | None = None,
        size: tuple[int, int] = (FEATURES_A_PAGE, LABELS_A_PAGE),
    ) -> Self:
        """The strongest features first. ``pages`` and their ``size`` are those of the features and of the labels.

        Of the unselected features, the ``planted`` ones lead, and then those of most ``promise`` (d,).
        """
        labels = label_page(np.abs(list(weights.values())).sum(axis=0), pages[1], size[1])
        features: dict[str, Ints] = {}
        for name, matrix in weights.items():
            ties: list[Any] = [] if promise is None else [-promise]
            if planted:
                ties.append(~planted[name].any(axis=1))
            order = np.lexsort([*ties, -np.linalg.norm(matrix[:, labels], axis=1)])
            features[name] = order[pages[0] * size[0] :][: size[0]]
        return cls(features, labels, colour_limit(*weights.values()))

    def heatmaps(
        self, weights: Mapping[str, Floats], feature_names: Sequence[str], label_names: Sequence[str]
    ) -> dict[str, Heatmap]:
        return {
            name: Heatmap(matrix, self.features[name], self.labels, self.limit, feature_names, label_names)
            for name, matrix in weights.items()
        }


def label_page(weights: Floats, page: int = 0, size: int = LABELS_A_PAGE) -> Ints:
    """All labels in their own order if they fit; else a page of them, strongest first."""
    if weights.shape[1] <= size:
        return np.arange(weights.shape[1])
    return np.argsort(-np.linalg.norm(weights, axis=0), kind="stable")[page * size :][:size]


def colour_limit(*matrices: Floats) -> float:
    """The end of a colour scale that all the matrices can share."""
    return max(float(np.abs(matrix).max(initial=0)) for matrix in matrices) or 1.0
