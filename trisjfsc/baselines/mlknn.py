"""ML-kNN (Zhang and Zhou, 2007)."""

from typing import ClassVar

import numpy as np

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError
from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.model.neighbors import nearest_neighbors
from trisjfsc.model.validation import check_number


class MLkNN(MultiLabelEstimator):
    """Bayes' rule on how many of a row's nearest neighbours carry each label.

    A row is never its own neighbour, and ties go by the order of the rows.

    Args:
        k: The number of neighbours; fewer are used if there are not that many other rows.
        smoothing: The count added to every frequency.
        scale: Whether to min-max scale the features first.

    Attributes:
        posterior_: (k + 1, c) the probability of each label when 0, …, k neighbours carry it.
    """

    grid: ClassVar[Grid] = {"k": (3, 5, 9, 15, 21)}
    full_grid: ClassVar[Grid] = {"k": tuple(range(3, 22, 2))}

    def __init__(self, k: int = 10, *, smoothing: float = 1.0, scale: bool = True) -> None:
        self.k = k
        self.smoothing = smoothing
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats) -> None:
        check_number(self.k, "k", whole=True)
        check_number(self.smoothing, "smoothing")
        if len(X) < 2:
            raise DataError("ML-kNN needs neighbours, and there is only one row (n_samples=1). Give at least two.")
        self.k_ = min(self.k, len(X) - 1)
        self.rows_, self.labels_ = X.copy(), Y == 1
        votes = self._votes(queries=None)
        prior = (self.smoothing + Y.sum(axis=0)) / (2 * self.smoothing + len(Y))
        present = prior * self._likelihood(votes, Y)
        absent = (1 - prior) * self._likelihood(votes, 1 - Y)
        self.posterior_ = present / (present + absent)

    def _scores(self, X: Floats) -> Floats:
        return np.take_along_axis(self.posterior_, self._votes(X), axis=0)

    def _votes(self, queries: Floats | None) -> Ints:
        """How many neighbours carry each label; with no queries, of each training row but for itself."""
        neighbors, _ = nearest_neighbors(self.rows_, self.k_, queries)
        return self.labels_[neighbors].sum(axis=1)

    def _likelihood(self, votes: Ints, members: Floats) -> Floats:
        """(k + 1, c): the smoothed share of each number of votes, among the cells that ``members`` marks."""
        counts = np.array([(members * (votes == count)).sum(axis=0) for count in range(self.k_ + 1)])
        counts += self.smoothing
        return counts / counts.sum(axis=0)
