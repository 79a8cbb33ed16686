"""Selectors that score features without fitting a predictor. The scores are their `feature_importances_`."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import rel_entr
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.model.base import Grid
from trisjfsc.model.neighbors import nearest_neighbors
from trisjfsc.model.validation import check_number, label_matrix


class FilterSelector(SelectorMixin, BaseEstimator, ABC):
    """A scikit-learn selector that keeps the ``top`` features. A subclass writes ``_importances``.

    Attributes:
        feature_importances_: (d,) higher is better.
    """

    grid: ClassVar[Grid] = {}
    reconstructed: ClassVar[bool] = False
    top: int

    @abstractmethod
    def _importances(self, X: Floats, Y: Floats) -> Floats:
        """Score dense features (n, d) against 0/1 labels (n, c)."""

    def fit(self, X: ArrayLike, y: Matrix) -> Self:
        """Score the features (n, d), dense or sparse, against the labels (n, c) or the classes (n,)."""
        check_number(self.top, "top", whole=True)
        features = dense(validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2))
        labels, _ = label_matrix(y, len(features))
        if np.isnan(labels).any():
            raise DataError(f"{type(self).__name__} cannot use unknown labels. Treat them as absent.")
        self.feature_importances_ = self._importances(features, labels)
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        order = np.argsort(-self.feature_importances_, kind="stable")
        return np.isin(np.arange(len(order)), order[: self.top])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.classifier_tags = ClassifierTags(multi_label=True)  # which y it takes
        return tags


class MutualInformation(FilterSelector):
    """Ranks features by their mutual information with each label, summed over the labels.

    Args:
        bins: A feature with more values than this is cut at its quantiles, into at most so many bins.
        top: How many features ``transform`` keeps.
    """

    grid: ClassVar[Grid] = {"bins": (2, 3, 5, 10)}

    def __init__(self, bins: int = 5, *, top: int = 10) -> None:
        self.bins = bins
        self.top = top

    def _importances(self, X: Floats, Y: Floats) -> Floats:
        check_number(self.bins, "bins", whole=True)
        cells = np.column_stack([self._binned(column) for column in X.T])
        information = np.zeros(X.shape[1])
        for inside in (cells == number for number in range(self.bins)):
            for side in (Y, 1 - Y):
                joint = sparse.csr_array(inside.T, dtype=float) @ side / len(Y)
                information += rel_entr(joint, np.outer(inside.mean(axis=0), side.mean(axis=0))).sum(axis=1)
        return information

    def _binned(self, column: Floats) -> Matrix:
        values, places = np.unique(column, return_inverse=True)
        if len(values) <= self.bins:
            return places
        return np.searchsorted(np.quantile(column, np.arange(1, self.bins) / self.bins), column)


class ReliefF(FilterSelector):
    """Ranks features by how they differ between neighbouring rows whose labels differ.

    This is the regression form of ReliefF, with the Hamming distance between label sets as its target. Over
    each row and its k nearest, with δ the labels' distance and Δ a feature's difference, both from 0 to 1, the
    score is Σ δΔ / Σ δ − Σ (1 − δ)Δ / Σ (1 − δ). Neighbours are Euclidean, on min-max scaled features.

    Args:
        k: The number of neighbours.
        top: How many features ``transform`` keeps.
    """

    grid: ClassVar[Grid] = {"k": (5, 10, 20)}

    def __init__(self, k: int = 10, *, top: int = 10) -> None:
        self.k = k
        self.top = top

    def _importances(self, X: Floats, Y: Floats) -> Floats:
        check_number(self.k, "k", whole=True)
        X = MinMax.of(X).apply(X)
        sums, totals = np.zeros((2, X.shape[1])), np.zeros((2, 1))
        for others in nearest_neighbors(X, self.k)[0].T:
            unlike = (Y[others] != Y).mean(axis=1)
            weights = np.stack([unlike, 1 - unlike])
            sums += weights @ np.abs(X - X[others])
            totals += weights.sum(axis=1, keepdims=True)
        misses, hits = np.divide(sums, totals, out=np.zeros_like(sums), where=totals > 0)
        return misses - hits
