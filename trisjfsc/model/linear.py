"""The bases of the methods whose scores are XW + b, and of those that select features."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.model.base import MultiLabelEstimator, WeightedEstimator
from trisjfsc.model.validation import either_y


class Selector(SelectorMixin, MultiLabelEstimator):
    """A method that is also a scikit-learn feature selector. A subclass writes ``_get_support_mask``."""

    def transform(self, X: ArrayLike) -> Matrix:
        """The kept columns (n, kept) of X (n, d), unscaled."""
        check_is_fitted(self)
        self._checked_features(X, reset=False)  # for the same DataError as in predict
        return super().transform(X)

    def fit_transform(self, X: ArrayLike, y: Matrix = None, *, Y: Matrix = None, **fit_params: Any) -> Matrix:
        """Fit to features (n, d) and labels (n, c), and give the kept columns (n, kept) of X."""
        return self.fit(X, either_y(y, Y), **fit_params).transform(X)


class LinearEstimator(WeightedEstimator):
    """A method whose ``_fit`` sets ``coef_`` (d, c) and ``intercept_`` (c,), both on the scaled features."""

    coef_: Floats
    intercept_: Floats

    def _scores(self, X: Matrix) -> Floats:
        return X @ self.coef_ + self.intercept_


class LinearSelector(Selector, LinearEstimator):
    """A linear method whose penalty drives the weights of poor features to zero."""

    @property
    def feature_importances_(self) -> Floats:
        """(d,) the Euclidean norm of each feature's weights."""
        return np.linalg.norm(self.coef_, axis=1)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return np.asarray(self.coef_.any(axis=1))
