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

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.metrics import tuning_metric
from trisjfsc.model.validation import either_y, label_matrix, row_weights

Grid: TypeAlias = Mapping[str, Sequence[Any]]


def powers(base: float, lowest: int, highest: int) -> tuple[float, ...]:
    """base**lowest, …, base**highest: the values of a grid."""
    return tuple(float(base) ** exponent for exponent in range(lowest, highest + 1))


class MultiLabelEstimator(ClassifierMixin, BaseEstimator, ABC):
    """Base of every method. A subclass takes a ``scale`` argument and writes ``_fit`` and ``_scores``.

    Attributes
    ----------
    classes_ : (c,) the labels' column numbers; for a single label, its absent and its present class (2,).
    feature_min_, feature_range_ : (d,) what the scaling subtracts and divides by; None with ``scale=False``.
    wild_values_ : The sentinels and wild values, which the scaling replaces by the mean; None with ``scale=False``.
    """

    grid: ClassVar[Grid] = {}  # searched by default
    full_grid: ClassVar[Grid] = {}  # the published search space
    reconstructed: ClassVar[bool] = False  # True if the method's paper was not available in full
    accepts_unknown_labels: ClassVar[bool] = False
    accepts_sparse: ClassVar[bool] = False  # otherwise _fit and _scores get dense features

    threshold: float = 0.5
    scale: bool
    feature_min_: Matrix
    feature_range_: Matrix
    wild_values_: WildValues | None

    @abstractmethod
    def _fit(self, X: Matrix, Y: Floats) -> None:
        """Learn from checked, scaled features (n, d) and labels (n, c)."""

    @abstractmethod
    def _scores(self, X: Matrix) -> Floats:
        """Score checked, scaled features."""

    def fit(self, X: ArrayLike, y: Matrix = None, *, Y: Matrix = None) -> Self:
        """Learn from features and labels.

        Parameters
        ----------
        X : (n, d) finite features, dense or sparse.
        y, Y : The labels, under either name: (n, c) of 0, 1 and NaN (unknown), or (n,) one label of two classes.
        """
        self._fit(*self._training_input(X, either_y(y, Y))[:2])
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Scores (n, c) of features (n, d). They rank the labels, and are not probabilities."""
        check_is_fitted(self)
        return self._scores(self._scoring_input(X))

    def predict(self, X: ArrayLike) -> Ints:
        """Labels (n, c) of features (n, d): 1, or a single label's second class, from ``threshold`` up."""
        present = (self.decision_function(X) >= self.threshold).astype(int)
        return self.classes_[present] if self._has_two_classes(present) else present

    def score(
        self, X: ArrayLike, y: Matrix = None, sample_weight: ArrayLike | None = None, *, Y: Matrix = None
    ) -> float:
        """Average precision: of each row's ranked labels or, for a single label, of the ranked rows.

        Parameters
        ----------
        X, y, Y : As for `fit`.
        sample_weight : (n,) how much each row counts.
        """
        scores = self.decision_function(X)
        classes = self.classes_ if self._has_two_classes(scores) else np.array([0, 1])
        labels, _ = label_matrix(either_y(y, Y), len(scores), classes)
        weights = None if sample_weight is None else row_weights(sample_weight, len(scores))
        return tuning_metric(labels, scores, scores >= self.threshold, weights)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags

    def _has_two_classes(self, outputs: Matrix) -> bool:
        """Whether ``classes_`` holds the classes of a single label, and not column numbers."""
        return outputs.shape[1:] == (1,) and len(self.classes_) == 2

    def _training_input(
        self, X: ArrayLike, y: Matrix, sample_weight: ArrayLike | None = None
    ) -> tuple[Matrix, Floats, Floats | None]:
        """Learn the scaling. Returns features, labels and weights, without the rows of weight zero."""
        features = self._checked_features(X, reset=True)
        labels, self.classes_ = label_matrix(y, features.shape[0])
        weights = None if sample_weight is None else row_weights(sample_weight, len(labels))
        self._used_rows: Bools | None = None
        if weights is not None and not weights.all():
            self._used_rows = used = weights > 0
            features, labels, weights = features[used], labels[used], weights[used]
        self._check_unknown(labels)
        self.wild_values_ = WildValues.of(features) if self.scale else None
        features = self._dense_if_needed(self._tamed(features))
        scaling = self._scaling(features) if self.scale else None
        self.feature_min_, self.feature_range_ = (scaling.low, scaling.span) if scaling else (None, None)
        return self._scaled(features), labels, weights

    def _scoring_input(self, X: ArrayLike) -> Matrix:
        return self._scaled(self._dense_if_needed(self._tamed(self._checked_features(X, reset=False))))

    def _tamed(self, X: Matrix) -> Matrix:
        if self.wild_values_ is None:
            return X
        tamed = self.wild_values_.replace(X)
        if tamed is not X:
            self.wild_values_.warn(X, getattr(self, "feature_names_in_", None))
        return tamed

    def _checked_features(self, X: ArrayLike, *, reset: bool) -> Matrix:
        features = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
        if not np.isfinite(features.data if sparse.issparse(features) else features).all():
            raise DataError("X has missing or infinite values. Fill them first, as trisjfsc.Preparation does.")
        return sparse.csr_array(features) if sparse.issparse(features) else features

    def _dense_if_needed(self, X: Matrix) -> Matrix:
        return X if self.accepts_sparse else dense(X)

    def _check_unknown(self, labels: Floats) -> None:
        unknown = np.isnan(labels)
        if unknown.all():
            raise DataError("Every label is unknown, so there is nothing to learn from. Give labelled rows.")
        if unknown.any() and not self.accepts_unknown_labels:
            raise DataError(
                f"{type(self).__name__} cannot use unknown labels, and there are {unknown.sum()}. "
                "Treat them as absent, or use TriSJFSC with the certified solver."
            )

    def _scaling(self, X: Matrix) -> MinMax:
        return MinMax.of(X)

    def _scaled(self, X: Matrix) -> Matrix:
        return X if self.feature_range_ is None else MinMax(self.feature_min_, self.feature_range_).apply(X)


class WeightedEstimator(MultiLabelEstimator):
    """A method whose rows can be weighted."""

    @abstractmethod
    def _fit(self, X: Matrix, Y: Floats, weights: Floats | None = None) -> None:
        """Learn from checked, scaled features (n, d), labels (n, c) and, if any were given, positive weights (n,)."""

    def fit(self, X: ArrayLike, y: Matrix = None, sample_weight: ArrayLike | None = None, *, Y: Matrix = None) -> Self:
        """Learn from features and labels.

        Parameters
        ----------
        X : (n, d) finite features, dense or sparse.
        y, Y : The labels, under either name: (n, c) of 0, 1 and NaN (unknown), or (n,) one label of two classes.
        sample_weight : (n,) multiplies each row's own terms of the objective. A row of weight zero is removed.
        """
        features, labels, weights = self._training_input(X, either_y(y, Y), sample_weight)
        if weights is None:  # a subclass's _fit may take no weights
            self._fit(features, labels)
        else:
            self._fit(features, labels, weights)
        return self

    def _for_given_rows(self, values: Floats) -> Floats:
        """One entry for each row that `fit` was given, from one for each that it used; NaN for the others."""
        if self._used_rows is None:
            return values
        spread = np.full((len(self._used_rows), *values.shape[1:]), np.nan)
        spread[self._used_rows] = values
        return spread
