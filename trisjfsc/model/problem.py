"""The data of one fit, with all that follows from the data alone."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.graph import Graph
from trisjfsc.model.median import MedianModel

RANK_TOLERANCE = 1e-9  # of the largest singular value


class Problem:
    """Scaled features (n, d) and 0/1 labels (n, c), in which NaN means unknown.

    It keeps its graph, factors and collapse bounds once they are needed, so reuse it across parameters.
    With ``quadratic_graph``, the graph term is the ablation's tr(ŶᵀLŶ).
    """

    def __init__(self, X: Matrix, Y: Floats, n_neighbors: int = 5, quadratic_graph: bool = False) -> None:
        if not (isinstance(n_neighbors, int | np.integer) and n_neighbors >= 1):
            raise ValueError(f"n_neighbors must be a whole number of at least 1, not {n_neighbors!r}.")
        self.X, self.quadratic_graph = X, quadratic_graph
        self.features, self.graph = CentredFeatures(X), Graph(X, n_neighbors)
        self._set_labels(Y)

    def with_labels(self, Y: Floats) -> Self:
        """The same features, graph and factors, with other labels."""
        other = copy(self)
        vars(other).pop("median_model", None)
        vars(other).pop("whitened", None)
        other._set_labels(Y)
        return other

    @property
    def edges(self) -> Matrix:
        return self.graph.edges

    @cached_property
    def median_model(self) -> MedianModel:
        return MedianModel(self.labels, self.known, self.features, self.graph)

    @cached_property
    def whitened(self) -> tuple[Self, Floats, Floats]:
        """The same graph and labels on orthonormal features, (X − mean)·basis; with that mean and basis."""
        X = self.X.toarray() if sparse.issparse(self.X) else self.X
        mean = X.mean(axis=0)
        U, values, Vt = np.linalg.svd(X - mean, full_matrices=False)
        kept = values > RANK_TOLERANCE * values[0]
        other = self.with_labels(self.Y)
        other.X, other.features = U[:, kept], CentredFeatures(U[:, kept])
        return other, mean, Vt[kept].T / values[kept]

    def on_known(self, cells: Floats) -> Floats:
        """An n × c array with zeros where the label is unknown."""
        return cells if self.known is None else cells * self.known

    def _set_labels(self, Y: Floats) -> None:
        self.Y = np.asarray(Y, dtype=float)
        known = ~np.isnan(self.Y)
        self.known = None if known.all() else known
        self.labels = np.where(known, self.Y, 0.0)
        self.frequencies = self.labels.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
