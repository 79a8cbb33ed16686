"""The collapsed model, which gives every row the geometric median of the label rows."""

from functools import cached_property

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.graph import Graph
from trisjfsc.model.proximal import norms

ON_THE_POINT = 1e-9
MAX_STEPS = 300
FLOW_STEPS = 200


class MedianModel:
    """The median, and the forces that a certificate of collapse must balance.

    Attributes
    ----------
    center : (c,)
    pull : (n, c)
        Unit vectors from the label rows to the median. Rows that lie on it share the balancing remainder.
    """

    def __init__(self, labels: Floats, known: Bools | None, features: CentredFeatures, graph: Graph) -> None:
        self._features, self._graph = features, graph
        weights = np.ones_like(labels) if known is None else known.astype(float)
        self.center = geometric_median(labels, weights)
        self.pull = _pull(self.center, labels, weights)
        self.distance = float(norms((labels - self.center) * weights).sum())
        self.feature_pull = features.transposed_times(self.pull)

    @cached_property
    def flow(self) -> Floats:
        """The least flow along the edges that carries the pull, as far as the graph is connected."""
        return self._graph.flow(self.pull, FLOW_STEPS)

    @cached_property
    def stranded(self) -> Floats:
        """The part of the pull that the flow leaves."""
        return self.pull - self._graph.S.T @ self.flow


def _pull(center: Floats, labels: Floats, weights: Floats) -> Floats:
    offsets = (center - labels) * weights
    lengths = norms(offsets)
    pull = offsets / np.maximum(lengths, ON_THE_POINT)[:, None]
    sharing = weights * (lengths < ON_THE_POINT)[:, None]
    return pull - sharing * pull.sum(axis=0) / np.maximum(sharing.sum(axis=0), 1)


def geometric_median(labels: Floats, weights: Floats) -> Floats:
    """Weiszfeld's iteration. It nears a median that is a data row only slowly, so that case is tested."""
    center = labels.sum(axis=0) / np.maximum(weights.sum(axis=0), 1)
    for step in range(MAX_STEPS):
        if step % 10 == 5:
            corner = center.round()
            pull = _pull(corner, labels, weights)
            if norms(pull).max() <= 1 + ON_THE_POINT and np.abs(pull.sum(axis=0)).max() < ON_THE_POINT:
                return corner
        nearness = 1 / np.maximum(norms((center - labels) * weights), ON_THE_POINT)
        center, before = nearness @ labels / np.maximum(nearness @ weights, ON_THE_POINT), center
        if np.abs(center - before).max() < ON_THE_POINT / 10:
            break
    return center
