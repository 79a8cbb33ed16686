"""What the compression methods share: the number of codes, the regressor, encoding and decoding."""

from abc import abstractmethod
from numbers import Integral, Real
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import Ridge
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import check_array, get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid, WeightedEstimator
from trisjfsc.model.validation import check_number


class LabelCompressor(WeightedEstimator):
    """Base of the compression methods: encode the labels as a few codes, regress the codes, and decode.

    That saves time only with a regressor that is fitted once for each target. A subclass writes `_learn_code`.

    Args:
        n_components: The number t of codes. A float up to 1 is a share of the labels, rounded and at least 1.
        regressor: Any scikit-learn regressor, by default ridge. A single-target one is fitted once a code.
        alpha: The ridge penalty ρ, of the default regressor and in the objectives of CPLST and RLC (reconstructed).
        scale: Whether to min-max scale the features first.

    Attributes:
        n_components_: t.
        label_mean_: (c,) what is taken from the labels.
        projection_: (c, t); the codes are (Y − label_mean_) @ projection_.
        regressor_: The fitted regressor, from scaled features to codes.
    """

    grid: ClassVar[Grid] = {"n_components": (0.1, 0.5, 0.8), "alpha": (1.0, 3.0, 10.0, 100.0)}
    full_grid: ClassVar[Grid] = {"n_components": (0.1, 0.2, 0.5, 0.8), "alpha": (1.0, 3.0, 10.0, 30.0, 100.0)}

    label_mean_: Floats
    projection_: Floats

    def __init__(
        self,
        n_components: int | float = 0.5,
        *,
        regressor: BaseEstimator | None = None,
        alpha: float = 10.0,
        scale: bool = True,
    ) -> None:
        self.n_components = n_components
        self.regressor = regressor
        self.alpha = alpha
        self.scale = scale

    @abstractmethod
    def _learn_code(self, X: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The label mean (c,) and the projection (c, t)."""

    def encode(self, Y: ArrayLike) -> Floats:
        """Codes (n, t) of labels (n, c)."""
        check_is_fitted(self)
        return (_with_columns(Y, len(self.label_mean_), "labels") - self.label_mean_) @ self.projection_

    def decode(self, codes: ArrayLike) -> Floats:
        """Label scores (n, c) of codes (n, t)."""
        check_is_fitted(self)
        return self._decode(_with_columns(codes, self.n_components_, "codes"))

    def _decode(self, codes: Floats) -> Floats:
        return self.label_mean_ + codes @ self.projection_.T

    def _regression_weights(self, weights: Floats) -> Floats:
        return weights

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.alpha, "alpha")
        self.n_components_ = _count_codes(self.n_components, Y.shape[1])
        self.label_mean_, self.projection_ = self._learn_code(X, Y, weights)
        regressor = Ridge(self.alpha) if self.regressor is None else clone(self.regressor)
        if (weights != 1).any() and not _takes_weights(regressor):
            raise ValueError(f"{type(regressor).__name__} takes no sample_weight. Choose a regressor that does.")
        self.regressor_ = _fit_regressor(regressor, X, self.encode(Y), self._regression_weights(weights))

    def _scores(self, X: Floats) -> Floats:
        return self._decode(self.regressor_.predict(X).reshape(len(X), -1))


def leading_eigenvectors(symmetric: Floats, count: int) -> Floats:
    """The eigenvectors of the algebraically largest eigenvalues, largest first, each with a positive peak."""
    vectors = np.linalg.eigh(symmetric).eigenvectors[:, ::-1][:, :count]
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])


def _count_codes(n_components: int | float, n_labels: int) -> int:
    if isinstance(n_components, Integral):
        if 1 <= n_components <= n_labels:
            return int(n_components)
    elif isinstance(n_components, Real) and 0 < n_components <= 1:
        return max(1, round(n_components * n_labels))
    raise ValueError(
        f"n_components must be a whole number from 1 to the {n_labels} labels, "
        f"or a share above 0 and up to 1, not {n_components!r}."
    )


def _with_columns(values: ArrayLike, count: int, name: str) -> Floats:
    table = check_array(values, input_name=name)
    if table.shape[1] != count:
        raise ValueError(f"The model has {count} {name}, but {table.shape[1]} columns were given.")
    return table


def _fit_regressor(regressor: BaseEstimator, X: Floats, codes: Floats, weights: Floats) -> BaseEstimator:
    if not get_tags(regressor).target_tags.multi_output:
        regressor = MultiOutputRegressor(regressor)
    if codes.shape[1] == 1 and not isinstance(regressor, MultiOutputRegressor):
        codes = codes.ravel()  # some regressors warn of a single target that comes as a column
    if (weights != 1).any() and _takes_weights(regressor):
        return regressor.fit(X, codes, sample_weight=weights)
    return regressor.fit(X, codes)


def _takes_weights(regressor: BaseEstimator) -> bool:
    learner = regressor.estimator if isinstance(regressor, MultiOutputRegressor) else regressor
    return bool(has_fit_parameter(learner, "sample_weight"))
