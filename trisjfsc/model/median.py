"""The collapsed model, which gives every row the geometric median of the label rows.

Equation numbers are those of docs/methods/solver.md.
"""

from functools import cached_property

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.graph import Graph
from trisjfsc.model.proximal import TINY, norms, squared_norms

ON_THE_POINT = 1e-9  # a row this near to the median lies on it
NEAR = 1e-4  # a squared distance below this loses digits if it is found from the squares
SETTLED = 1e-7  # a step of this share of the distance to the nearest row hardly turns (18)
MAX_STEPS = 300  # of Weiszfeld's iteration
FLOW_STEPS = 200  # of conjugate gradients; paid once for a problem


class MedianModel:
    """The weighted geometric median, and the subgradient from which a proof of collapse is built.

    Args:
        labels: (n, c)
        known: (n, c) booleans, or None if all labels are known
        weights: (n,)

    Attributes:
        center: (c,)
        distance: The weighted sum of the label rows' distances to the center.
        feature_gradient: (varying features, c) XᵀG: the slope of the loss in Q, at Q = 0.
    """

    def __init__(
        self, labels: Floats, known: Bools | None, weights: Floats, features: CentredFeatures, graph: Graph
    ) -> None:
        self._labels, self._known, self._weights, self._graph = labels, known, weights, graph
        self.center = geometric_median(labels, known, weights)
        self.distance = float(weights @ norms(_offsets(self.center, labels, known)))
        self.feature_gradient = features.transposed_times(self.subgradient())

    def subgradient(self) -> Floats:
        """G (n, c) of (18): the distance's subgradient in Ŷ, with columns that sum to zero. It is too large to keep."""
        return _subgradient(self.center, self._labels, self._known, self._weights)

    @cached_property
    def flow(self) -> Floats:
        """S·L⁺G (m, c): the least flow whose divergence is G, as far as the graph is connected."""
        return self._graph.flow(self.subgradient(), FLOW_STEPS, np.float64)


def geometric_median(labels: Floats, known: Bools | None = None, weights: Floats | None = None) -> Floats:
    """The point with the least weighted sum of distances to the rows, by Weiszfeld's iteration.

    Args:
        labels: (n, c) 0 where unknown.
        known: (n, c) booleans. The cells that count.
        weights: (n,) by default equal.

    Returns:
        The point (c,).
    """
    weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
    center = weights @ labels / np.maximum(_known_sums(weights, known), TINY)
    sizes = squared_norms(labels)
    for step in range(MAX_STEPS):
        # The iteration nears a median that is a data row only slowly, so the nearest corner is tested now and then.
        if step % 10 == 5:
            corner = center.round()
            G = _subgradient(corner, labels, known, weights)
            if (norms(G) <= weights + ON_THE_POINT).all() and np.abs(G.sum(axis=0)).max() < ON_THE_POINT:
                return corner
        distances = _distances(center, labels, known, sizes)
        nearness = weights / np.maximum(distances, ON_THE_POINT)
        center, before = nearness @ labels / np.maximum(_known_sums(nearness, known), ON_THE_POINT), center
        if np.abs(center - before).max() < max(SETTLED * distances.min(), ON_THE_POINT / 10):
            break
    return center


def _known_sums(values: Floats, known: Bools | None) -> Floats:
    """For each label, the sum of the rows' values (n,) where it is known."""
    return values.sum(keepdims=True) if known is None else np.einsum("i,ij->j", values, known)


def _offsets(center: Floats, labels: Floats, known: Bools | None, rows: slice | Ints = slice(None)) -> Floats:
    return center - labels[rows] if known is None else (center - labels[rows]) * known[rows]


def _distances(center: Floats, labels: Floats, known: Bools | None, sizes: Floats) -> Floats:
    """(n,) the label rows' distances to the center, given their squared lengths (n,)."""
    squares = sizes - labels @ (2 * center)
    squares += center @ center if known is None else np.einsum("ij,j->i", known, np.square(center))
    if len(near := np.flatnonzero(squares < NEAR)):
        squares[near] = squared_norms(_offsets(center, labels, known, near))
    return np.sqrt(squares)


def _subgradient(center: Floats, labels: Floats, known: Bools | None, weights: Floats) -> Floats:
    """(18): weighted unit vectors towards the center. Rows that lie on it share what balances the rest."""
    G = _offsets(center, labels, known)
    lengths = norms(G)
    G *= (weights / np.maximum(lengths, ON_THE_POINT))[:, None]
    on_it = lengths < ON_THE_POINT
    sharing = weights[on_it, None] * (1 if known is None else known[on_it])
    G[on_it] -= sharing * G.sum(axis=0) / np.maximum(sharing.sum(axis=0), TINY)
    return G
