"""The data of one fit, with all that follows from the data alone."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.model.centred import CentredFeatures, compact
from trisjfsc.model.graph import Graph
from trisjfsc.model.median import MedianModel
from trisjfsc.model.neighbors import AUTO
from trisjfsc.model.validation import check_number, row_weights

# A lighter row is moved by its edges, whose steps shrink with its scale. With weights of 1:100, solves take up to
# three times as long at 0.01 or at 1.
LEAST_SCALE = 0.2
RANK_TOLERANCE = 1e-9  # of the largest singular value


class RowWeights:
    """Checked row weights, and the scales that they give to the solver's steps. See docs/methods/solver.md.

    Args:
        sample_weight: (n,), or None for ones

    Attributes:
        values: (n,) w of (1).
        scales: (n,) ρ of (7): positive, and about w / mean.
        weightless: (n0,) the rows of weight 0.
        of_features: (n,) the weights by which X is centred: ρ, but 0 on the weightless rows. None if all are equal.
    """

    def __init__(self, sample_weight: ArrayLike | None, n_rows: int) -> None:
        self.values = values = row_weights(sample_weight, n_rows).copy()
        positive = values > 0
        self.mean = float(values[positive].mean())
        self.are_equal = bool(values.min() == values.max())
        relative = np.ones(n_rows) if self.are_equal else np.maximum(values / self.mean, LEAST_SCALE)
        self.scales = np.where(positive, relative, np.median(relative[positive]))
        self.weightless = np.flatnonzero(~positive)
        self.of_features = None if self.are_equal else self.scales * positive


class Problem:
    """The features, labels, row weights and graph of one fit.

    It holds on to its graph, factors and collapse bounds once they are needed, so reuse it across parameters.

    Args:
        X: (n, d) scaled features, dense or sparse.
        Y: (n, c) 0/1 labels, in which NaN means unknown.
        n_neighbors: The k of the graph.
        quadratic_graph: Whether the graph term is the ablation's tr(ŶᵀLŶ).
        sample_weight: (n,) multiplies each row's loss and fidelity. Edges are unweighted, and a row of weight 0 stays
            in the graph.
        neighbor_search: "exact", "approximate", or "auto", which is exact up to 5,000 rows.

    Attributes:
        labels: (n, c) Y, with zeros for the unknown labels.
        known: (n, c) booleans, or None if all labels are known
    """

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        n_neighbors: int = 5,
        quadratic_graph: bool = False,
        *,
        sample_weight: ArrayLike | None = None,
        neighbor_search: str = AUTO,
    ) -> None:
        check_number(n_neighbors, "n_neighbors", whole=True)
        self.X, self.quadratic_graph, self.graph = X, quadratic_graph, Graph(X, n_neighbors, neighbor_search)
        self._set_weights(sample_weight)
        self._set_labels(Y)

    def with_labels(self, Y: Floats, *, sample_weight: ArrayLike | None = None) -> Self:
        """The same features and graph, with other labels.

        Args:
            Y: (n, c)
            sample_weight: (n,) by default the weights stay, and with them the factors of X, which depend on them.
        """
        other = copy(self)
        vars(other).pop("median_model", None)
        vars(other).pop("whitened", None)
        if sample_weight is not None and not np.array_equal(sample_weight, self.weights.values):
            other._set_weights(sample_weight)
        other._set_labels(Y)
        return other

    @cached_property
    def median_model(self) -> MedianModel:
        """The model that ignores the features."""
        return MedianModel(self.labels, self.known, self.weights.values, self.features, self.graph)

    @cached_property
    def whitened(self) -> tuple[Self, Floats, Floats]:
        """The same problem on orthonormal features, (X − mean)·basis; with that mean (d,) and basis (d, rank)."""
        X = dense(self.X)
        mean = np.average(X, axis=0, weights=self.weights.of_features)
        roots = np.sqrt(self.weights.scales)[:, None]
        U, values, Vt = np.linalg.svd((X - mean) * roots * (self.weights.values > 0)[:, None], full_matrices=False)
        spanning = values > RANK_TOLERANCE * values[0]
        other = self.with_labels(self.Y)
        other.X = U[:, spanning] / roots
        other.features = CentredFeatures(other.X, self.weights.of_features)
        return other, mean, Vt[spanning].T / values[spanning]

    def on_known(self, cells: Floats) -> Floats:
        """The cells (n, c), with zeros where the label is unknown."""
        return cells if self.known is None else cells * self.known

    def _set_weights(self, sample_weight: ArrayLike | None) -> None:
        self.weights = RowWeights(sample_weight, self.X.shape[0])
        self.features = CentredFeatures(compact(self.X), self.weights.of_features)

    def _set_labels(self, Y: Floats) -> None:
        self.Y = np.ascontiguousarray(Y, dtype=float)
        known = ~np.isnan(self.Y)
        self.known = None if known.all() else known
        self.labels = self.Y if self.known is None else np.where(known, self.Y, 0.0)
