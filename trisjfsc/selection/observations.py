"""The rows of a decoy test, in the user's terms: each column as one variable, or as its words or a date's parts."""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.dates import read_days
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.inspection.leaks import Leak, find_leaks
from trisjfsc.data.inspection.profile import BLANK
from trisjfsc.data.schema.marks import roles_of
from trisjfsc.data.schema.roles import DATE, TEXT
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.noised import PreparedRows
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.model.mixed import is_mostly_zero

NUMBER, CATEGORY, ANSWER, WORD, EMBEDDING = "number", "category", "answer", "word", "embedding"
TREND, MONTH, WEEKDAY, HOUR = "trend", "month", "weekday", "hour"


@dataclass(frozen=True, eq=False)
class Variable:
    """One thing that can drive a label.

    Attributes:
        name: It starts with the column's, unless a text is the only column.
        features: Its places among the features: several for a category, and one for a part of a date.
        levels: The values of a category, the months or the weekdays; or the word or the answer itself.
        values: (n,) of a part of a date: the days since 1970, the hour, or the place among the levels.
    """

    name: str
    column: str
    kind: str
    features: range
    levels: Sequence[str] = ()
    values: Floats | None = field(default=None, repr=False)

    @property
    def is_tick_box(self) -> bool:
        return len(self.levels) == 2 and self.levels[0] == BLANK


@dataclass(frozen=True, eq=False)
class Observations:
    """Prepared features and labels, with what the features stand for.

    Attributes:
        X: (n, d) finite features.
        Y: (n, c) labels of 0, 1 and NaN.
        keys: (n,) the rows' groups as the user gave them, or None.
        blank: (n, d) the cells of X that were filled in, or None.
        leaks: The columns that all but decide a label.
        untested: The columns of free text, and of dates that cannot be read.
    """

    X: Matrix
    Y: Floats
    preparation: Preparation
    variables: list[Variable]
    feature_names: list[str]
    label_names: list[str]
    keys: ArrayLike | None = None
    blank: Matrix | None = None
    leaks: Sequence[Leak] = ()
    untested: Sequence[str] = ()

    @classmethod
    def of(
        cls, X: Matrix, Y: Floats, preparation: Preparation, label_names: Sequence[str], keys: ArrayLike | None
    ) -> Self:
        """Of the prepared features alone."""
        encoding = preparation.encoding_
        variables = list(_variables(encoding))
        return cls(X, Y, preparation, variables, encoding.feature_names, list(label_names), keys)

    @classmethod
    def of_data(
        cls,
        data: Dataset,
        seed: int = 0,
        noise: Noise = CLEAN,
        *,
        ask_about_leaks: bool = True,
        leaks: Sequence[Leak] | None = None,
    ) -> Self:
        """Of all rows of a data set. ``leaks`` are those of `find_leaks`, if it has run."""
        rows = PreparedRows.of(data, noise, seed)
        prepared = cls.of(rows.X, rows.Y, rows.preparation, data.label_names, data.groups)
        if not ask_about_leaks:
            return replace(prepared.with_table(data.frame, []), leaks=())
        return prepared.with_table(data.frame, find_leaks(data) if leaks is None else leaks)

    def with_table(self, table: pd.DataFrame | Matrix, found: Sequence[Leak] | None = None) -> Self:
        """With what only the table that gave X tells: its blanks, its dates and its leaks.

        ``found`` are the leaks of its data set, whose search leaves out the dates.
        """
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame()
        roles = roles_of(frame)
        days = {name: read_days(frame[name]) for name, role in roles.items() if role == DATE}
        dates = {name: values for name, values in days.items() if values is not None}
        parts: list[Variable] = []
        for name, values in dates.items():
            parts += _date_parts(name, values, len(self.feature_names) + len(parts))
        encoded = self.preparation.encode(table)
        leaks = list(found or ())
        if dates or found is None:
            leaks += [leak for leak in self._leaks(encoded, dates) if found is None or leak.column in dates]
        return replace(
            self,
            variables=self.variables + parts,
            feature_names=self.feature_names + [part.name for part in parts],
            blank=self._blank(encoded),
            leaks=[leak for leak in leaks if leak.is_suspect],
            untested=[name for name, role in roles.items() if role in (TEXT, DATE) and name not in dates],
        )

    def numbers(self, features: Sequence[int]) -> Floats:
        """(n, k) some prepared features, with NaN where they were blank."""
        values = dense(self.X[:, features])
        return values if self.blank is None else np.where(dense(self.blank[:, features]), np.nan, values)

    def own_values(self, variable: Variable) -> Floats:
        """(n,) a number in its own units, a category's place among its levels, or 1 for a word; NaN where blank."""
        if variable.values is not None:
            return variable.values
        values = self.numbers(variable.features)
        values = self.preparation.in_own_units(values, slice(variable.features.start, variable.features.stop))
        if variable.kind in (NUMBER, EMBEDDING):
            return values[:, 0]
        if variable.kind == WORD:
            return (values[:, 0] > 0) * 1.0
        places = values.argmax(axis=1) if values.shape[1] > 1 else values[:, 0] > 0.5
        return np.where(np.isnan(values).any(axis=1), np.nan, places)

    def is_thin(self) -> Bools:
        """(d,) the features that stay sparse: words, and in a sparse table all that are nearly always 0."""
        thin = np.zeros(self.X.shape[1], dtype=bool)
        shares = (self.X != 0).sum(axis=0) / len(self.Y) if is_mostly_zero(self.X) else np.ones(len(thin))
        for variable in self.variables:
            if variable.kind in (NUMBER, ANSWER, WORD):
                thin[variable.features.start] = variable.kind == WORD or shares[variable.features.start] < 0.1
        return thin

    def _blank(self, encoded: Matrix) -> Matrix | None:
        """A sentinel such as −999 was filled in too."""
        wild, preparation = self.preparation.wild_values_, self.preparation
        fill = (preparation.fill_ - preparation.low_) / preparation.span_
        if sparse.issparse(encoded):
            blank = sparse.csr_array((np.isnan(encoded.data), encoded.indices, encoded.indptr), encoded.shape)
        else:
            blank = np.isnan(encoded)
            if wild is not None:
                cells = wild.cells(encoded)
                blank[cells] = np.isclose(self.X[cells], np.broadcast_to(fill, encoded.shape)[cells])
        return blank if blank.sum() else None

    def _leaks(self, encoded: Matrix, dates: dict[str, Floats]) -> list[Leak]:
        """Among the dates and the columns that give one feature each."""
        thin = self.is_thin()
        plain = [each for each in self.variables if each.kind in (NUMBER, CATEGORY) and len(each.features) == 1]
        places = {each.column: each.features.start for each in plain if not thin[each.features.start]}
        values = np.column_stack([dense(encoded[:, list(places.values())]), *dates.values()])
        try:
            data = from_arrays(values, self.Y, feature_names=[*places, *dates], label_names=self.label_names)
        except DataError:  # none varies, or they are more than a data set may hold
            return []
        return find_leaks(replace(data, groups=None if self.keys is None else np.asarray(self.keys, dtype=object)))


def _variables(encoding: Encoding) -> Iterator[Variable]:
    names, start = encoding.feature_names, 0
    for column in encoding.columns:
        count = len(encoding.names_of(column))
        if column in encoding.categories:
            levels = [value or BLANK for value in encoding.categories[column]]
            if count:
                yield Variable(column, column, CATEGORY, range(start, start + count), levels)
        elif column in encoding.answers or column in encoding.vocabularies or column in encoding.encoders:
            kind = ANSWER if column in encoding.answers else WORD
            words = encoding.vocabularies[column].words if column in encoding.vocabularies else []
            items = encoding.answers[column].values if kind == ANSWER else words
            for place, feature in enumerate(range(start, start + count)):
                own_kind = kind if place < len(items) else EMBEDDING
                yield Variable(names[feature], column, own_kind, range(feature, feature + 1), items[place : place + 1])
        else:
            yield Variable(column, column, NUMBER, range(start, start + 1))
        start += count


def _date_parts(column: str, days: Floats, start: int) -> list[Variable]:
    """Those that vary. Within a few weeks the month says nothing that the trend does not."""
    whole = np.floor(days)
    months = np.nan_to_num(whole).astype(int).astype("datetime64[D]").astype("datetime64[M]").astype(int) % 12
    parts: dict[str, tuple[Floats, Sequence[str], int]] = {
        TREND: (whole, (), 2),
        MONTH: (np.where(np.isnan(days), np.nan, months), _MONTHS, 3),
        WEEKDAY: ((whole + 3) % 7, _WEEKDAYS, 2),
        HOUR: (np.floor((days - whole) * 24 + 1e-6), (), 2),
    }
    varying = {kind: part for kind, part in parts.items() if pd.Series(part[0]).nunique() >= part[2]}
    return [
        Variable(f"{column}: {kind}", column, kind, range(feature, feature + 1), levels, values)
        for feature, (kind, (values, levels, _)) in enumerate(varying.items(), start)
    ]


_MONTHS, _WEEKDAYS = list(calendar.month_name)[1:], list(calendar.day_name)
