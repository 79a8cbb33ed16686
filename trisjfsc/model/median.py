"""The collapsed model, which gives every row the geometric median of the label rows.

Equation numbers are those of docs/solver.md.
"""

from functools import cached_property

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.graph import Graph
from trisjfsc.model.proximal import TINY, norms

ON_THE_POINT = 1e-9  # a row this near to the median lies on it
MAX_STEPS = 300  # of Weiszfeld's iteration
FLOW_STEPS = 200  # of conjugate gradients; paid once for a problem


class MedianModel:
    """The weighted geometric median, and the subgradient from which a proof of collapse is built.

    Parameters
    ----------
    labels : (n, c)
    known : (n, c) booleans, or None if all labels are known
    weights : (n,)
    features : CentredFeatures
    graph : Graph

    Attributes
    ----------
    center : (c,)
    distance : float
        The weighted sum of the label rows' distances to the center.
    subgradient : (n, c)
        G of (18): that sum's subgradient in Ŷ, with columns that sum to zero.
    feature_gradient : (varying features, c)
        XᵀG: the slope of the loss in Q, at Q = 0.
    """

    def __init__(
        self, labels: Floats, known: Bools | None, weights: Floats, features: CentredFeatures, graph: Graph
    ) -> None:
        self._graph = graph
        mask = np.ones_like(labels) if known is None else known.astype(float)
        self.center = geometric_median(labels, mask, weights)
        self.subgradient = _subgradient(self.center, labels, mask, weights)
        self.distance = float((weights * norms((labels - self.center) * mask)).sum())
        self.feature_gradient = features.transposed_times(self.subgradient)

    @cached_property
    def flow(self) -> Floats:
        """S·L⁺G (m, c): the least flow whose divergence is G, as far as the graph is connected."""
        return self._graph.flow(self.subgradient, FLOW_STEPS)


def geometric_median(labels: Floats, known: Floats, weights: Floats | None = None) -> Floats:
    """The point with the least weighted sum of distances to the rows, by Weiszfeld's iteration.

    Parameters
    ----------
    labels : (n, c)
        0 where unknown.
    known : (n, c)
        1 for the cells that count, and 0 for the others.
    weights : (n,), optional

    Returns
    -------
    center : (c,)
    """
    weights = np.ones(len(labels)) if weights is None else weights / weights.mean()
    center = weights @ labels / np.maximum(weights @ known, TINY)
    for step in range(MAX_STEPS):
        # The iteration nears a median that is a data row only slowly, so the nearest corner is tested now and then.
        if step % 10 == 5:
            corner = center.round()
            G = _subgradient(corner, labels, known, weights)
            if (norms(G) <= weights + ON_THE_POINT).all() and np.abs(G.sum(axis=0)).max() < ON_THE_POINT:
                return corner
        nearness = weights / np.maximum(norms((center - labels) * known), ON_THE_POINT)
        center, before = nearness @ labels / np.maximum(nearness @ known, ON_THE_POINT), center
        if np.abs(center - before).max() < ON_THE_POINT / 10:
            break
    return center


def _subgradient(center: Floats, labels: Floats, known: Floats, weights: Floats) -> Floats:
    """(18): weighted unit vectors towards the center. Rows that lie on it share what balances the rest."""
    offsets = (center - labels) * known
    lengths = norms(offsets)
    G = offsets / np.maximum(lengths, ON_THE_POINT)[:, None] * weights[:, None]
    sharing = known * (weights * (lengths < ON_THE_POINT))[:, None]
    return G - sharing * G.sum(axis=0) / np.maximum(sharing.sum(axis=0), TINY)
