"""The steps from a table to a model's input, learned on training rows and repeated on new ones."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import quoted
from trisjfsc.data.tables.encoding import Encoding


class Preparation(TransformerMixin, BaseEstimator):
    """Encode categories, fill missing values and scale each feature to [0, 1].

    Label, ID, free-text, date and constant columns of a frame are left out. For rows of ``Dataset.frame`` that
    was settled when the file was read, so the features are always ``Dataset.feature_names``. New rows' columns
    are matched by name. An array is taken to be encoded already, and keeps all its columns.

    Attributes
    ----------
    encoding_ : Encoding
        The columns used, and their categories.
    fill_, low_, span_ : ndarray of shape (n_features,)
        Each feature's training mean, minimum and range. The range of a constant feature is taken as 1.
    """

    def fit(self, X: pd.DataFrame | Matrix, y: object = None) -> Self:
        """Learn from the training rows: a frame, or an array of shape (n_rows, n_features)."""
        self._learn(X)
        return self

    def fit_transform(self, X: pd.DataFrame | Matrix, y: object = None) -> Floats:
        """As ``fit`` and then ``transform``, encoding the rows only once."""
        return self._scale(self._learn(X))

    def transform(self, X: pd.DataFrame | Matrix) -> Floats:
        """The prepared rows, of shape (n_rows, n_features). New values may fall outside [0, 1]."""
        check_is_fitted(self)
        return self._scale(self._encode(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the prepared features."""
        check_is_fitted(self)
        return np.array(self.encoding_.feature_names, dtype=object)

    def to_dict(self) -> dict[str, Any]:
        """All that was learned, as plain JSON values."""
        check_is_fitted(self)
        return {
            "columns": list(self.encoding_.columns),
            "categories": {name: list(values) for name, values in self.encoding_.categories.items()},
            "fill": self.fill_.tolist(),
            "low": self.low_.tolist(),
            "span": self.span_.tolist(),
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        """The fitted preparation that ``to_dict`` described. Raises DataError if the state is damaged."""
        damaged = DataError("The stored data preparation is damaged. Save the model again.")
        try:
            categories = {name: list(map(str, values)) for name, values in state["categories"].items()}
            encoding = Encoding(list(map(str, state["columns"])), categories)
            numbers = np.array([state["fill"], state["low"], state["span"]], dtype=float)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise damaged from error
        fits = numbers.shape == (3, len(encoding.feature_names))
        distinct = len(set(encoding.columns)) == len(encoding.columns)
        if not (fits and distinct and np.isfinite(numbers).all() and (numbers[2] > 0).all()):
            raise damaged
        preparation = cls()
        preparation.encoding_ = encoding
        preparation.fill_, preparation.low_, preparation.span_ = numbers
        return preparation

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _learn(self, rows: pd.DataFrame | Matrix) -> Floats:
        if isinstance(rows, pd.DataFrame):
            self.encoding_ = Encoding.of(_named(rows))
        else:
            rows = _dense(rows)
            self.encoding_ = Encoding([f"x{place}" for place in range(rows.shape[1])], {})
        X = self._encode(rows)
        if X.size == 0:
            raise DataError("There is nothing to prepare: give at least one row and one feature that varies.")
        known = ~np.isnan(X)
        self.fill_ = X.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
        self.low_ = np.nan_to_num(np.fmin.reduce(X))
        span = np.fmax.reduce(X) - self.low_
        self.span_ = np.where(span > 0, span, 1.0)
        return X

    def _encode(self, rows: pd.DataFrame | Matrix) -> Floats:
        X = self.encoding_.encode(_named(rows)) if isinstance(rows, pd.DataFrame) else _dense(rows).copy()
        names = self.encoding_.feature_names
        if X.shape[1] != len(names):
            raise DataError(f"The rows have {X.shape[1]} features, but the training rows had {len(names)}.")
        if (infinite := np.isinf(X).any(axis=0)).any():
            name = quoted(names[infinite.argmax()])
            raise DataError(f"Feature {name} holds an infinite value. Write a number, or leave it missing.")
        return X

    def _scale(self, X: Floats) -> Floats:
        np.copyto(X, self.fill_, where=np.isnan(X))
        X -= self.low_
        X /= self.span_
        return X


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    names = frame.columns.astype(str)
    if names.has_duplicates:
        raise DataError(f"Two columns are called {quoted(names[names.duplicated()][0])}. Rename one.")
    return frame.set_axis(names, axis="columns")


def _dense(rows: Matrix) -> Floats:
    X = np.asarray(rows.toarray() if sparse.issparse(rows) else rows, dtype=float)
    if X.ndim != 2:
        raise DataError(f"The rows must form a table of rows by features, but their shape is {X.shape}.")
    return X
