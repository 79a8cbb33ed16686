"""What every reader returns: columns, before the labels are chosen."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.errors import DataError, leave_out
from trisjfsc.data.source import Source

TRAIN, UNMARKED, VALIDATION, TEST = range(4)  # the order in which parts are joined
_PART_WORDS = {
    TRAIN: r"train[a-z]*|tra|trn|tr",
    VALIDATION: r"valid(ation)?|val|dev",
    TEST: r"test(ing|set|data|labels?|targets?)?|tst|te|ts",
}


@dataclass(frozen=True, eq=False)
class Part:
    """Where some rows came from, and how they are laid out there."""

    name: str
    lines: Ints  # on which each row starts in its file, from 1
    unit: str = "line"  # or "row", or "record"
    source: Source | None = None  # after unpacking; None for a DataFrame
    format: str = ""  # its name in formats/registry.py
    separator: str = ""
    has_quotes: bool = True  # False where a quotation mark is a character like any other
    sheet: str = ""
    header_line: int | None = None
    variable: str = ""  # the array with the last columns, in a NumPy or MATLAB file; the list of records, in JSON
    is_transposed: bool = False  # that array, or the JSON document, is laid out by column
    columns: tuple[str, ...] = ()  # the name of the column at each place of a row; "" where it is empty

    def with_columns(self, names: Iterable[str]) -> Self:
        return replace(self, columns=tuple(names))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of floats or of categorical text. NaN is unknown, and "" is a cell that was left blank."""

    frame: pd.DataFrame
    parts: tuple[Part, ...]
    notes: list[str] = field(default_factory=list)
    labels: int | list[str] | None = None  # as the file declares them; a count is MEKA's -C
    tag_column: str | None = None  # the column of tags, if the file declares one
    label_matrices: tuple[str, ...] = ()  # those that could be the labels, with the one that was taken first
    relation: str = ""
    nominal: dict[str, list[str]] = field(default_factory=dict)  # the values that an ARFF header declares
    roles: dict[str, str] = field(default_factory=dict)  # those that the file declares
    codes: dict[str, str] = field(default_factory=dict)  # short names in a header row of their own, to the columns
    untyped: bool = False  # numbers may still be text
    decimal_mark: str = "."  # the likelier one, where the numbers leave it open
    has_points: bool = False  # some columns that are floats already were written with a decimal point
    omits_zeros: bool = False
    faults: dict[str, str] = field(default_factory=dict)  # by column: why it is refused if it is used
    sheets: tuple[str, ...] = ()  # all of the workbook's, if it has several
    rows: Ints | None = None  # each row's place among those of the parts, if some were left out or moved
    partners: tuple["Table", ...] = ()  # the tables that were joined to this one, in its order of rows
    key: str | None = None  # on which they were joined

    @property
    def name(self) -> str:
        return " + ".join(dict.fromkeys(part.name for part in self.parts))

    @property
    def part_rows(self) -> Ints:
        return np.arange(len(self.frame)) if self.rows is None else self.rows

    def holder(self, column: str | None) -> "Table":
        """Of the tables that were joined, the one that a column came from."""
        return next((partner for partner in self.partners if column in partner.frame), self)

    def places(self) -> tuple[Ints, Ints]:
        """Each row's part, and its place among the rows of that part."""
        starts = np.cumsum([0, *(len(part.lines) for part in self.parts)])
        parts = np.searchsorted(starts, self.part_rows, side="right") - 1
        return parts, self.part_rows - starts[parts]

    def place(self, row: int, column: str | None = None) -> str:
        """The file and line of a row, for a message."""
        holder = self.holder(column)
        parts, rows = holder.places()
        part = holder.parts[parts[row]]
        return f"{part.name}, {part.unit} {part.lines[rows[row]]}"

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            frame=self.frame.iloc[rows].reset_index(drop=True),
            rows=self.part_rows[rows],
            partners=tuple(partner.take(rows) for partner in self.partners),
        )

    def described(self, notes: Iterable[str] = (), **layout: Any) -> Self:
        """A reader's table, with more notes and more of what its parts know."""
        return replace(self, parts=tuple(replace(part, **layout) for part in self.parts), notes=[*self.notes, *notes])

    def read_from(self, source: Source, format: str) -> Self:
        """A reader's table, with its format, and with its file and column names unless the reader gave others."""
        [part] = self.parts
        return self.described(source=part.source or source, format=format, columns=part.columns or (*self.frame,))

    def refuse_faults(self, used: Iterable[str]) -> None:
        for column in used if self.faults else ():
            if column in self.faults:
                raise DataError(self.faults[column], remedies=[leave_out(column)])


def part_kind(name: str) -> int:
    """Whether the name of a file, sheet or variable speaks of training, validation or test rows."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    for word in reversed(words):
        for kind, pattern in _PART_WORDS.items():
            if re.fullmatch(rf"[xy]?({pattern})[xy]?", word):
                return kind
    return UNMARKED
