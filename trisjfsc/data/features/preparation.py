"""The steps from a table to a model's input, learned on training rows and repeated on new ones.

| Column | Features |
|---|---|
| Number | One. Missing values and sentinels become the mean, and far values are tamed. |
| Category | One 0/1 feature a value, or one in all for two values |
| Several answers | One 0/1 feature an answer. A blank cell has none of them. |
| Words | One a word |
| Embeddings | Its words, and 384 from the pretrained encoder |
| Picture | 384 from the pretrained encoder |

If at least three cells and a tenth of a category are blank, as for a skipped question, `(blank)` is a value too. Fewer
blanks count as missing, and so does a value that training did not see.
"""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array, check_scalar
from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.features.label_copies import copied_columns, copied_numbers, varying_labels
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.schema.definition import Schema
from trisjfsc.data.schema.marks import check_read_alike, has_roles, roles_of, schema_of
from trisjfsc.data.schema.roles import FEATURE_ROLES, PICTURE, WORD_ROLES
from trisjfsc.data.spelling import counted, listing, quoted


class Preparation(TransformerMixin, BaseEstimator):
    """Encode categories, texts and pictures, fill missing values, tame far ones, and scale each feature to [0, 1].

    Label, ID, free-text, date and constant columns of a frame are left out. For rows of `Dataset.features` that was
    settled when the file was read. New rows' columns are matched by name. An array is taken to be encoded already. A
    column that is a copy of a label in `y` is left out, with a warning.

    Args:
        max_words: The most words that become features, shared among the columns of text. By default 2,000.

    Attributes:
        encoding_: The columns used, with their categories, vocabularies and encoders.
        fill_: (n_features,) each feature's training mean, after the taming.
        low_: (n_features,) its minimum.
        span_: (n_features,) its range, or 1 if it is constant.
        wild_values_: Which values are sentinels, and how far ones are tamed. None in a model file of version 1.
        schema_: How the training file's columns were read. None for an array, or a frame of your own.
        label_copies_: The columns that were left out as copies of labels.
    """

    def __init__(self, *, max_words: int | None = None) -> None:
        self.max_words = max_words

    def fit(self, X: pd.DataFrame | Matrix, y: object = None) -> Self:
        """Learn from the training rows: a frame, or an array (n_rows, n_features). ``y`` holds their labels."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame | Matrix, y: object = None) -> Matrix:
        """As ``fit`` and then ``transform``, encoding the rows only once."""
        rows = _rows(X)
        weights = self._choose_columns(rows, varying_labels(y, rows.shape[0]))
        if not (rows.shape[0] and self.encoding_.feature_names):
            raise DataError("There is nothing to prepare: give a row, and a feature that varies and copies no label.")
        features = self._encoded(rows, weights)
        self.wild_values_: WildValues | None = WildValues.of(features)
        self.fill_ = self.wild_values_.fill
        features = self._tamed(features, rows)
        scaling = MinMax.of(features)
        self.low_, self.span_ = scaling.low, scaling.span
        return self._scaled(features)

    def transform(self, X: pd.DataFrame | Matrix) -> Matrix:
        """The prepared rows (n_rows, n_features), sparse for words or sparse input. New values may leave [0, 1]."""
        check_is_fitted(self)
        rows = _rows(X)
        return self._scaled(self._tamed(self._encoded(rows), rows))

    def encode(self, X: pd.DataFrame | Matrix) -> Matrix:
        """The features (n_rows, n_features) in their own units, NaN where missing."""
        return self._encoded(_rows(X))

    def in_own_units(self, prepared: Floats, features: int | slice = slice(None)) -> Floats:
        """What prepared values stand for: those of all features (…, n_features), or of one."""
        values = prepared * self.span_[features] + self.low_[features]
        return values if self.wild_values_ is None else self.wild_values_.untamed(values, features)

    def doubts(self, rows: pd.DataFrame) -> list[str]:
        """Sentences on what new rows hold that is not taken as it stands: unseen categories, and wild values."""
        rows, wild = _named(rows), self.wild_values_
        with warnings.catch_warnings(action="ignore"):
            sentence = wild.describe(self._encoded(rows), self.encoding_.feature_names) if wild else ""
        return [*self.encoding_.unseen_values(rows), *filter(None, [sentence])]

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """The names of the prepared features. ``input_features`` names the columns of an array."""
        check_is_fitted(self)
        if input_features is None or self._array_columns is None:
            return np.array(self.encoding_.feature_names, dtype=object)
        names = np.asarray(input_features, dtype=object)
        if len(names) != self.n_features_in_:
            raise DataError(f"input_features should have length equal to the number of columns, {self.n_features_in_}.")
        return names[self._array_columns]

    def to_dict(self) -> dict[str, Any]:
        """All that was learned, as plain JSON values."""
        check_is_fitted(self)
        return {
            **self.encoding_.to_dict(),
            "fill": self.fill_.tolist(),
            "low": self.low_.tolist(),
            "span": self.span_.tolist(),
            "wild": None if self.wild_values_ is None else self.wild_values_.to_array().tolist(),
            "schema": None if self.schema_ is None else self.schema_.to_json(),
            "label_copies": self.label_copies_,
            "from_array": self._array_columns is not None,
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        """The fitted preparation that ``to_dict`` described. Raises DataError if the state is damaged."""
        damaged = DataError("The stored data preparation is damaged. Save the model again.")
        preparation = cls()
        try:
            preparation.encoding_ = encoding = Encoding.from_dict(state)
            numbers = np.array([state["fill"], state["low"], state["span"], *(state.get("wild") or [])], dtype=float)
            preparation.schema_ = Schema.from_json(state["schema"]) if state.get("schema") else None
            preparation.label_copies_ = list(map(str, state.get("label_copies", [])))
            preparation.wild_values_ = WildValues.from_array(numbers[3:]) if len(numbers) > 3 else None
            preparation._array_columns = None
            if state.get("from_array"):
                preparation.n_features_in_ = len(encoding.columns) + len(preparation.label_copies_)
                preparation._array_columns = ~np.isin(_array_names(preparation.n_features_in_), state["label_copies"])
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise damaged from error
        fits = numbers.shape[1:] == (len(encoding.feature_names),)
        if not (fits and np.isfinite(numbers).all() and (numbers[2] > 0).all()):
            raise damaged
        preparation.fill_, preparation.low_, preparation.span_ = numbers[:3]
        return preparation

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _choose_columns(self, rows: pd.DataFrame | Matrix, Y: Floats | None) -> dict[str, Matrix]:
        """Returns the weights of the columns of words, which are found on the way."""
        self.n_features_in_ = rows.shape[1]
        weights: dict[str, Matrix] = {}
        if isinstance(rows, pd.DataFrame):
            if self.max_words is not None:
                check_scalar(self.max_words, "max_words", (int, np.integer), min_val=1)
            self.feature_names_in_ = rows.columns.to_numpy(dtype=object)
            self.label_copies_ = [] if Y is None else copied_columns(rows[_may_copy_labels(rows)], Y)
            self.encoding_, weights = Encoding.learned(rows, self.max_words, without=self.label_copies_)
            self.schema_, self._array_columns = schema_of(rows), None
        else:
            if hasattr(self, "feature_names_in_"):
                del self.feature_names_in_
            names = _array_names(rows.shape[1])
            copies = np.zeros(len(names), dtype=bool) if Y is None else copied_numbers(rows, Y)
            self.label_copies_, self.encoding_ = names[copies].tolist(), Encoding(names[~copies].tolist(), {})
            self.schema_, self._array_columns = None, ~copies
        if self.label_copies_:
            warnings.warn(
                f"{counted(len(self.label_copies_), 'column')} left out as a copy of the labels: "
                f"{listing(self.label_copies_)}.",
                stacklevel=4,
            )
        return weights

    def _encoded(self, rows: pd.DataFrame | Matrix, weights: dict[str, Matrix] | None = None) -> Matrix:
        """A new matrix, which the later steps may change."""
        names = self.encoding_.feature_names
        if isinstance(rows, pd.DataFrame):
            if self.schema_ is not None:
                check_read_alike(rows, self.schema_)
            X = self.encoding_.encode(rows, weights)
        else:
            kept = np.ones(len(names), dtype=bool) if self._array_columns is None else self._array_columns
            if rows.shape[1] != len(kept):
                raise DataError(
                    f"X has {rows.shape[1]} features, but Preparation is expecting {len(kept)} features as input."
                )
            X = rows[:, kept] if sparse.issparse(rows) else rows.compress(kept, axis=1)
        infinite = X.indices[np.isinf(X.data)] if sparse.issparse(X) else np.flatnonzero(np.isinf(X).any(axis=0))
        if len(infinite):
            name = quoted(names[infinite[0]])
            raise DataError(f"Feature {name} holds an infinite value. Write a number, or leave it missing.")
        return X

    def _tamed(self, X: Matrix, rows: pd.DataFrame | Matrix) -> Matrix:
        if self.wild_values_ is None:
            return X
        tamed = self.wild_values_.replace(X)
        is_noted = has_roles(rows)  # in the notes of its data set
        if tamed is not X and not is_noted:
            self.wild_values_.warn(X, self.encoding_.feature_names)
        return tamed

    def _scaled(self, X: Matrix) -> Matrix:
        scaling = MinMax(self.low_, self.span_)
        if not sparse.issparse(X):
            np.copyto(X, self.fill_, where=np.isnan(X))
            return scaling.apply(X)
        np.copyto(X.data, self.fill_[X.indices], where=np.isnan(X.data))
        # set_output's data frames cannot be sparse.
        output = getattr(self, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"])
        return sparse.csr_array(scaling.apply(X)) if output == "default" else dense(scaling.apply(X))


def _may_copy_labels(frame: pd.DataFrame) -> list[str]:
    """The feature columns, but for those chosen as words or pictures: a text or a path may well name its tags."""
    kept = (*WORD_ROLES, PICTURE) if has_roles(frame) else ()
    return [name for name, role in roles_of(frame).items() if role in FEATURE_ROLES and role not in kept]


def _array_names(n_columns: int) -> NDArray[np.object_]:
    return np.array([f"x{place}" for place in range(n_columns)], dtype=object)


def _rows(X: pd.DataFrame | Matrix) -> pd.DataFrame | Matrix:
    return _named(X) if isinstance(X, pd.DataFrame) else _array(X)


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    names = frame.columns.astype(str)
    if names.has_duplicates:
        raise DataError(f"Two columns are called {quoted(names[names.duplicated()][0])}. Rename one.")
    return frame.set_axis(names, axis="columns")


def _array(rows: Matrix) -> Matrix:
    try:
        rows = check_array(rows, accept_sparse="csr", ensure_all_finite=False, ensure_min_samples=0, dtype=float)
    except ValueError as error:
        raise DataError(f"The rows must form a table of numbers, rows by features. {error}") from error
    return sparse.csr_array(rows) if sparse.issparse(rows) else rows
