"""What all methods share: checked input, min-max scaling, and scores turned into labels."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.metrics import average_precision

Grid: TypeAlias = Mapping[str, Sequence[Any]]


class MultiLabelEstimator(ClassifierMixin, BaseEstimator, ABC):
    """Base of every method. A subclass takes a ``scale`` argument and writes ``_fit`` and ``_scores``."""

    grid: ClassVar[Grid] = {}  # searched by default
    full_grid: ClassVar[Grid] = {}  # the published search space
    reconstructed: ClassVar[bool] = False  # True if the method's paper was not available in full
    accepts_unknown_labels: ClassVar[bool] = False
    accepts_sparse: ClassVar[bool] = False  # otherwise _fit and _scores get dense features

    threshold: float = 0.5
    scale: bool
    feature_min_: Matrix
    feature_range_: Matrix

    @abstractmethod
    def _fit(self, X: Matrix, Y: Floats) -> None:
        """Learn from checked, scaled features (n, d) and labels (n, c)."""

    @abstractmethod
    def _scores(self, X: Matrix) -> Floats:
        """Score checked, scaled features."""

    def fit(self, X: ArrayLike, Y: ArrayLike) -> Self:
        """Learn from features (n, d) and 0/1 labels (n, c), in which NaN means unknown."""
        self._fit(*self._training_input(X, Y))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Scores (n, c). They rank the labels, and are not probabilities."""
        check_is_fitted(self)
        return self._scores(self._scaled(self._checked_features(X, reset=False)))

    def predict(self, X: ArrayLike) -> Ints:
        """Labels (n, c): 1 where the score reaches ``threshold``."""
        return (self.decision_function(X) >= self.threshold).astype(int)

    def score(self, X: ArrayLike, Y: ArrayLike) -> float:
        """Average precision of the ranked labels."""
        return average_precision(Y, self.decision_function(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        return tags

    def _training_input(self, X: ArrayLike, Y: ArrayLike) -> tuple[Matrix, Floats]:
        features = self._checked_features(X, reset=True)
        labels = self._checked_labels(Y, features.shape[0])
        self.classes_ = np.arange(labels.shape[1])
        self.feature_min_, self.feature_range_ = self._extent(features) if self.scale else (None, None)
        return self._scaled(features), labels

    def _checked_features(self, X: ArrayLike, *, reset: bool) -> Matrix:
        features = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
        if not np.isfinite(features.data if sparse.issparse(features) else features).all():
            raise DataError("X has missing or infinite values. Fill them first, as trisjfsc.Preparation does.")
        if not sparse.issparse(features):
            return features
        return sparse.csr_array(features) if self.accepts_sparse else features.toarray()

    def _checked_labels(self, Y: Matrix, n_rows: int) -> Floats:
        labels = np.asarray(Y.toarray() if sparse.issparse(Y) else Y, dtype=np.float64)
        if labels.ndim == 1:
            labels = labels[:, None]
        if labels.ndim != 2 or len(labels) != n_rows or labels.shape[1] == 0:
            raise DataError(f"X has {n_rows} rows, but Y has shape {labels.shape}. Give one row of labels each.")
        unknown = np.isnan(labels)
        wrong = ~(unknown | (labels == 0) | (labels == 1))
        if wrong.any():
            raise DataError(f"Y holds {labels[wrong][0]:g}. Write labels as 0 (absent) or 1 (present).")
        if unknown.all():
            raise DataError("Every label is unknown, so there is nothing to learn from. Give labelled rows.")
        if unknown.any() and not self.accepts_unknown_labels:
            raise DataError(
                f"{type(self).__name__} cannot use unknown labels, and there are {unknown.sum()}. "
                "Treat them as absent, or use TriSJFSC with the certified solver."
            )
        return labels

    def _scaled(self, X: Matrix) -> Matrix:
        if self.feature_range_ is None:
            return X
        if sparse.issparse(X) and not self.feature_min_.any():
            return X @ sparse.diags_array(1 / self.feature_range_)
        return ((X.toarray() if sparse.issparse(X) else X) - self.feature_min_) / self.feature_range_

    def _extent(self, X: Matrix) -> tuple[Matrix, Matrix]:
        """Each column's minimum and range; a constant column gets the range 1."""
        low, high = X.min(axis=0), X.max(axis=0)
        if sparse.issparse(X):
            low, high = low.toarray().ravel(), high.toarray().ravel()
        return low, np.where(high > low, high - low, 1.0)
