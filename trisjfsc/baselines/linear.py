"""The base of the methods whose scores are XW + b."""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import MultiLabelEstimator


class LinearEstimator(MultiLabelEstimator):
    """A method whose ``_fit`` sets ``coef_`` (d, c) and ``intercept_`` (c,), both on the scaled features."""

    coef_: Floats
    intercept_: Floats

    def _scores(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_


class SelectingEstimator(LinearEstimator):
    """A linear method whose penalty drives the weights of poor features to zero."""

    @property
    def feature_importances_(self) -> Floats:
        """(d,) the Euclidean norm of each feature's weights."""
        return np.linalg.norm(self.coef_, axis=1)
