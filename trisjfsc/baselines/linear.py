"""The base of the methods whose scores are XW + b."""

from trisjfsc.arrays import Floats
from trisjfsc.model.base import MultiLabelEstimator


class LinearEstimator(MultiLabelEstimator):
    """A method whose ``_fit`` sets ``coef_`` (d, c) and ``intercept_`` (c,), both on the scaled features."""

    coef_: Floats
    intercept_: Floats

    def _scores(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_
