"""What all methods share: checked input, min-max scaling, and scores turned into labels.

Every method is a scikit-learn estimator, and X may be sparse. What you give as `y` decides the outputs:

| `y` | `predict` | `decision_function` | `score` |
|---|---|---|---|
| A matrix (n, c) of 0 and 1 | (n, c) | (n, c): the method's own scores, cut at its `threshold` | Average precision |
| Two classes (n,) | (n,) classes | (n,), cut at 0 | Accuracy |
| More classes (n,), fitted as one label each | (n,) classes | (n, classes); the highest wins | Accuracy |

So with a one-dimensional `y` a method is an ordinary classifier, as `OneVsRestClassifier` and `ClassifierChain` need.

- NaN in `y` means unknown, and is not scored. `GridSearchCV` and `cross_val_score` take it, and then do not stratify
  their folds. `RFE` refuses it.
- `coef_` is (labels, features), as `RFE` and `SelectFromModel` read it. It acts on the scaled features, so weights can
  be compared whatever the features' units.
- Two kinds of scikit-learn's estimator checks fail by design: a label matrix's scores are not cut at 0, and in a
  neighbour graph or in BR's calibration folds a weight of 2 is not a second copy of the row.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.metrics import Scores, tuning_metric
from trisjfsc.model.objective import THRESHOLD
from trisjfsc.model.unknown_folds import allow_unknown_labels_in_folds
from trisjfsc.model.validation import ABSENT_PRESENT, as_classes, label_matrix, row_weights

Grid: TypeAlias = Mapping[str, Sequence[Any]]

allow_unknown_labels_in_folds()


def powers(base: float, lowest: int, highest: int) -> tuple[float, ...]:
    """base**lowest, …, base**highest: the values of a grid."""
    return tuple(float(base) ** exponent for exponent in range(lowest, highest + 1))


class MultiLabelEstimator(ClassifierMixin, BaseEstimator, ABC):
    """Base of every method. A subclass takes a ``scale`` argument and writes ``_fit`` and ``_scores``.

    Attributes:
        classes_: The classes of a one-dimensional y, or 0 and 1 for a single label; else the labels' column numbers.
        threshold: The score from which a label is predicted: 0.5, but 0 for `BR`, and one a label for `AutoTriSJFSC`.
        feature_min_: (d,) what the scaling subtracts; None with ``scale=False``.
        feature_range_: (d,) what it then divides by; None with ``scale=False``.
        wild_values_: What the scaling does with sentinels and far values; None with ``scale=False``.
    """

    grid: ClassVar[Grid] = {}  # searched by default
    full_grid: ClassVar[Grid] = {}  # the published search space
    reconstructed: ClassVar[bool] = False  # True if the method's paper was not available in full
    accepts_unknown_labels: ClassVar[bool] = False
    accepts_sparse: ClassVar[bool] = False  # otherwise _fit and _scores get dense features

    threshold: float = THRESHOLD
    scale: bool
    feature_min_: Matrix
    feature_range_: Matrix
    wild_values_: WildValues | None
    _predicts_classes = False  # whether y was one-dimensional

    @abstractmethod
    def _fit(self, X: Matrix, Y: Floats, *args: Any, **kwargs: Any) -> None:
        """Learn from checked, scaled features (n, d) and labels (n, c). Only a `fit` of your own passes more."""

    @abstractmethod
    def _scores(self, X: Matrix) -> Floats:
        """Score checked, scaled features."""

    def fit(self, X: ArrayLike, y: Matrix) -> Self:
        """Learn from features and labels.

        Args:
            X: (n, d) finite features, dense or sparse.
            y: (n, c) labels of 0, 1 and NaN (unknown); or (n,) classes, which make this an ordinary classifier.
        """
        self._fit(*self._training_input(X, y)[:2])
        return self

    def label_scores(self, X: ArrayLike) -> Scores:
        """The method's own scores (n, c) of features (n, d), whatever y was. They are not probabilities."""
        check_is_fitted(self)
        return Scores.of(self._scores(self._scoring_input(X)), None if self._is_multiclass else self.threshold)

    def decision_function(self, X: ArrayLike) -> Scores:
        """`label_scores`. After a fit to classes they are less ``threshold``, and for two classes (n,)."""
        scores = self.label_scores(X)
        if not self._predicts_classes:
            return scores
        # scikit-learn predicts above 0, and the methods from their threshold up.
        margins = scores - np.nextafter(self.threshold, -np.inf)
        return Scores.of(margins, None) if self._is_multiclass else Scores.of(margins[:, 0], np.nextafter(0, 1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Labels (n, c) of features (n, d), 1 from ``threshold`` up. After a fit to classes, a class (n,) each."""
        scores = np.asarray(self.decision_function(X))
        if not self._predicts_classes:
            return (scores >= self.threshold).astype(int)
        return self.classes_[scores.argmax(axis=1) if self._is_multiclass else (scores > 0).astype(int)]

    def score(self, X: ArrayLike, y: Matrix, sample_weight: ArrayLike | None = None) -> float:
        """Average precision or, after a fit to classes, accuracy. Unknown labels are not scored.

        Average precision ranks each row's labels. Where no row has both a present and an absent label, as with a single
        label, it ranks all cells together; if those are all alike, it is the share predicted rightly.

        Args:
            X: (n, d) features.
            y: Labels or classes, as for `fit`.
            sample_weight: (n,) how much each row counts.
        """
        check_is_fitted(self)
        if self._predicts_classes:
            predicted, given = self.predict(X), column_or_1d(np.asarray(y, dtype=object))
            check_consistent_length(predicted, given)
            known, weights = ~pd.isna(given), row_weights(sample_weight, len(given))
            return float(accuracy_score(given[known].tolist(), predicted[known].tolist(), sample_weight=weights[known]))
        scores = self.label_scores(X)
        labels, _ = label_matrix(y, len(scores), ABSENT_PRESENT)
        return tuning_metric(labels, scores, scores >= self.threshold, row_weights(sample_weight, len(scores)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        return tags

    @property
    def _is_multiclass(self) -> bool:
        return self._predicts_classes and len(self.classes_) > 2

    def _training_input(
        self, X: ArrayLike, y: Matrix, sample_weight: ArrayLike | None = None
    ) -> tuple[Matrix, Floats, Floats]:
        """Learn the scaling. Returns features, labels and weights, without the rows of weight zero."""
        features = self._checked_features(X, reset=True)
        classes = as_classes(y)
        self._predicts_classes = classes is not None
        labels, self.classes_ = label_matrix(y if classes is None else classes, features.shape[0])
        weights = row_weights(sample_weight, len(labels))
        self._used_rows: Bools | None = None
        if not weights.all():
            self._used_rows = used = weights > 0
            features, labels, weights = features[used], labels[used], weights[used]
        self._check_unknown(labels)
        self.wild_values_ = WildValues.of(features) if self.scale else None
        features = self._unscaled_input(features)
        scaling = self._scaling(features) if self.scale else None
        self.feature_min_, self.feature_range_ = (scaling.low, scaling.span) if scaling else (None, None)
        return self._scaled(features), labels, weights

    def _scoring_input(self, X: ArrayLike) -> Matrix:
        return self._scaled(self._unscaled_input(self._checked_features(X, reset=False)))

    def _unscaled_input(self, X: Matrix) -> Matrix:
        """Checked features without their wild values, and dense if the method needs that."""
        if self.wild_values_ is not None and (replaced := self.wild_values_.replace(X)) is not X:
            self.wild_values_.warn(X, getattr(self, "feature_names_in_", None))
            X = replaced
        return X if self.accepts_sparse else dense(X)

    def _checked_features(self, X: ArrayLike, *, reset: bool) -> Matrix:
        features = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
        if not np.isfinite(features.data if sparse.issparse(features) else features).all():
            raise DataError("X has missing or infinite values. Fill them first, as trisjfsc.Preparation does.")
        return sparse.csr_array(features) if sparse.issparse(features) else features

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
    """A method whose rows can be weighted: all but `MLkNN`, `AutoTriSJFSC` and the two filters.

    A weight multiplies the row's own terms of the objective. A graph's edges are not weighted, so a weight of 2 is not
    quite a second copy of the row. A row of weight zero is removed before the scaling and the graph, and is NaN in
    attributes such as ``enhanced_labels_``. A subclass writes ``_fit(X, Y, weights)``.
    """

    @abstractmethod
    def _fit(self, X: Matrix, Y: Floats, weights: Floats) -> None:
        """Learn from checked, scaled features (n, d), labels (n, c) and positive weights (n,)."""

    def fit(self, X: ArrayLike, y: Matrix, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from features and labels.

        Args:
            X: (n, d) finite features, dense or sparse.
            y: (n, c) labels of 0, 1 and NaN (unknown); or (n,) classes, which make this an ordinary classifier.
            sample_weight: (n,) at least 0, and by default 1.
        """
        self._fit(*self._training_input(X, y, sample_weight))
        return self

    def _for_given_rows(self, values: Floats) -> Floats:
        """One entry for each row that `fit` was given, from one for each that it used; NaN for the others."""
        if self._used_rows is None:
            return values
        spread = np.full((len(self._used_rows), *values.shape[1:]), np.nan)
        spread[self._used_rows] = values
        return spread
