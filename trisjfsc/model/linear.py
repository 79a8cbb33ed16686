"""The bases of the methods whose scores are XW + b, and of those that select features."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.model.base import MultiLabelEstimator, WeightedEstimator


class Selector(SelectorMixin, MultiLabelEstimator):
    """A method that is also a scikit-learn feature selector. A subclass writes ``_get_support_mask``."""

    def transform(self, X: ArrayLike) -> Matrix:
        """The kept columns (n, kept) of X (n, d), unscaled."""
        check_is_fitted(self)
        self._checked_features(X, reset=False)  # for the same DataError as in predict
        return super().transform(X)


class LinearEstimator(WeightedEstimator):
    """A method whose ``_fit`` sets ``coef_`` (c, d) and ``intercept_`` (c,), both on the scaled features."""

    coef_: Floats
    intercept_: Floats

    def _scores(self, X: Matrix) -> Floats:
        return X @ self.coef_.T + self.intercept_


class LinearSelector(Selector, LinearEstimator):
    """A linear method whose penalty drives the weights of poor features to zero."""

    @property
    def feature_importances_(self) -> Floats:
        """(d,) the Euclidean norm of each feature's weights."""
        return np.linalg.norm(self.coef_, axis=0)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return np.asarray(self.coef_.any(axis=0))
