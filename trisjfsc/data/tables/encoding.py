"""From the columns of a frame to a matrix of numbers."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import as_text, distinct_names, listing, plain, quoted, truth
from trisjfsc.data.tables.roles import CATEGORY, FEATURE_ROLES, roles_of

OMITS_ZEROS = "omits_zeros"  # in a frame's attrs: its format leaves out the columns that hold only zeros


@dataclass(frozen=True)
class Encoding:
    """The feature columns, and the values of those that are categories.

    A category of two values becomes one 0/1 feature, which marks the second. More give one feature each.
    """

    columns: list[str]
    categories: dict[str, list[str]]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        roles = roles_of(frame)
        return cls(
            [name for name, role in roles.items() if role in FEATURE_ROLES],
            {name: _categories(frame[name]) for name, role in roles.items() if role == CATEGORY},
        )

    @property
    def feature_names(self) -> list[str]:
        return distinct_names(name for column in self.columns for name in self.names_of(column))

    def names_of(self, column: str) -> list[str]:
        """The features that one column gives."""
        values = self.categories.get(column)
        if values is None or _is_yes_no(values):
            return [column]
        return [f"{column}={value}" for value in (values[1:] if len(values) == 2 else values)]

    def encode(self, frame: pd.DataFrame) -> Floats:
        """The features of a frame's rows, of shape (n_rows, n_features), NaN where missing."""
        frame = self._matched(frame)
        numeric = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes], dtype=bool)
        numeric &= ~frame.columns.isin(list(self.categories))
        numbers = frame.loc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
        if numeric.all():
            return np.array(numbers, order="C")
        starts = np.cumsum([0, *(len(self.names_of(column)) for column in self.columns)])
        X = np.empty((len(frame), starts[-1]))
        X[:, starts[:-1][numeric]] = numbers
        for place in np.flatnonzero(~numeric):
            name = self.columns[place]
            X[:, starts[place] : starts[place + 1]] = (
                _indicators(frame[name], self.categories[name]) if name in self.categories else _numbers(frame[name])
            )
        return X

    def unseen_values(self, frame: pd.DataFrame) -> list[str]:
        """A sentence for each category column that holds values which training did not see."""
        frame = self._matched(frame)
        doubts = (_places(frame[name], values)[1] for name, values in self.categories.items())
        return [doubt for doubt in doubts if doubt]

    def _matched(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame's feature columns, in order and under the learned names."""
        present = set(frame.columns)
        if not present.issuperset(self.columns):
            spare = {plain(name): name for name in present.difference(self.columns)}
            lacking = [name for name in self.columns if name not in present]
            frame = frame.rename(columns={spare[plain(name)]: name for name in lacking if plain(name) in spare})
            lacking = [name for name in lacking if name not in frame.columns]
            if lacking and not frame.attrs.get(OMITS_ZEROS):
                raise DataError(
                    f"The rows lack a column that was used in training: {listing(lacking)}. "
                    "Add it, or give it that name; its cells may be empty."
                )
        return frame.reindex(columns=self.columns, fill_value=0.0)


def _categories(column: pd.Series) -> list[str]:
    """A categorical column lists the values of all rows, so every sample of them is encoded alike."""
    values = column.cat.categories.to_series() if column.dtype == "category" else column.dropna()
    names = sorted(set(as_text(values)), key=lambda name: (name.casefold(), name))
    return names[::-1] if _is_yes_no(names[::-1]) else names


def _is_yes_no(values: list[str]) -> bool:
    return len(values) == 2 and [truth(value) for value in values] == [0, 1]


def _indicators(column: pd.Series, values: list[str]) -> Floats:
    places, doubt = _places(column, values)
    if doubt:
        warnings.warn(doubt, stacklevel=2)
    table = np.vstack([np.eye(len(values)), np.full(len(values), np.nan)])
    return table[places, 1 if len(values) == 2 else 0 :]


def _places(column: pd.Series, values: list[str]) -> tuple[Ints, str]:
    """Each cell's place among the values, or −1; and a sentence on those that are none of them."""
    codes, texts = pd.factorize(as_text(column))
    loose = truth if _is_yes_no(values) else plain
    exact = {value: place for place, value in enumerate(values)}
    similar = {loose(value): place for value, place in exact.items()}
    places = np.array([exact.get(text, similar.get(loose(text), -1)) for text in texts], dtype=int)
    unseen = [text for text, place in zip(texts, places, strict=True) if text and place < 0]
    doubt = f"Column {quoted(column.name)} has values that training did not see, which count as missing"
    return places[codes], f"{doubt}: {listing(unseen)}." if unseen else ""


def _numbers(column: pd.Series) -> Floats:
    """A column that held numbers in training, and holds text now."""
    codes, texts = pd.factorize(as_text(column, missing="nan"))
    numbers = []
    for text in texts:
        try:
            numbers.append(float(text))
        except ValueError:
            if (answer := truth(text)) is None:
                raise DataError(
                    f"Column {quoted(column.name)} held numbers in training, but here it holds {quoted(text)}. "
                    "Write a number, or leave the cell empty."
                ) from None
            numbers.append(answer)
    return np.array(numbers)[codes, None]
