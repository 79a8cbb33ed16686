"""From a choice of columns to the label matrix."""

from collections.abc import Sequence
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError
from trisjfsc.data.spelling import (
    BLANK,
    UNKNOWN,
    as_text,
    counted,
    listing,
    number_text,
    plain,
    quoted,
    truth,
)
from trisjfsc.data.table import Table

LabelChoice: TypeAlias = int | str | Sequence[str]


def chosen_columns(table: Table, choice: LabelChoice, chooser: str = "the choice of labels") -> list[str]:
    """The columns that a count or some names stand for."""
    columns = table.frame.columns.tolist()
    if isinstance(choice, int | Integral):
        count = int(choice)
        if not 0 < abs(count) < len(columns):
            raise DataError(
                f"{table.name}: {chooser} asks for {counted(abs(count), 'label')}, but there are "
                f"{counted(len(columns), 'column')}. Choose at least one label, and leave at least one feature."
            )
        return columns[:count] if count > 0 else columns[count:]
    names = [choice] if isinstance(choice, str) else [str(name) for name in choice]
    if not names:
        raise DataError(f"{table.name}: no label is chosen. Choose at least one column.")
    exact, similar = set(columns), {_loose(column): column for column in columns}
    if lacking := [name for name in names if name not in exact and _loose(name) not in similar]:
        raise DataError(
            f"{table.name}: {chooser} names {listing(lacking)}, but there is no such column. "
            f"Check that it belongs to this file, whose last columns are {listing(columns[-6:])}."
        )
    return list(dict.fromkeys(name if name in exact else similar[_loose(name)] for name in names))


def spellings(column: pd.Series) -> list[str]:
    """The distinct values of a column, as text."""
    if column.dtype == "category":
        return column.cat.categories.tolist()
    values = pd.unique(column.to_numpy())
    return [number_text(value) for value in values[~np.isnan(values)]]


def is_yes_no(column: pd.Series) -> bool:
    """Whether every cell says yes, says no, or says nothing."""
    if column.dtype != "category":
        values = column.to_numpy()
        return not (np.abs(values[values != 0]) - 1)[~np.isnan(values[values != 0])].any()
    return not any(map(_is_odd, column.cat.categories))


def label_matrix(table: Table, names: list[str]) -> tuple[Floats, list[str]]:
    """0, 1 or NaN for each row and label column, and notes on how blanks were read."""
    Y, marked = np.empty((len(table.frame), len(names)), order="F"), []
    for place, name in enumerate(names):
        column = table.frame[name]
        if not is_yes_no(column):
            _refuse_values(table, name)
        texts = spellings(column)
        words = [plain(text) for text in texts]
        if {"0", "-1"} <= set(words):
            raise DataError(
                f"{table.name}: label column {quoted(name)} holds both 0 and -1, and either may mean absent or "
                "unknown. Write 0 for absent and ? for unknown."
            )
        if column.dtype != "category":
            Y[:, place] = np.maximum(column.to_numpy(), 0)
            continue
        answers = np.array([*map(truth, texts), None], dtype=float)
        blanks = [at for at, word in enumerate(words) if word in BLANK]
        if blanks and not (answers == 0).any():
            answers[blanks] = 0
            marked.append(name)
        Y[:, place] = answers[column.array.codes]
    if np.isnan(Y).all() or (len(marked) == len(names) and not (Y == 1).any()):
        raise DataError(
            f"{table.name}: all {Y.size:,} label cells are missing, so there is nothing to train on or to score "
            "against. Give a file with known labels; a fitted model can still predict these rows."
        )
    note = f"Blank means absent in {counted(len(marked), 'label column')} with no explicit no: {listing(marked)}."
    return np.ascontiguousarray(Y), [note] if marked else []


def _loose(name: str) -> str:
    return " ".join(name.replace("\\", "").replace("_", " ").casefold().split())


def _is_odd(text: str) -> bool:
    return truth(text) is None and plain(text) not in BLANK | UNKNOWN


def _refuse_values(table: Table, name: str) -> None:
    column = table.frame[name]
    values = spellings(column)
    odd = set(filter(_is_odd, values))
    row, value = next((row, text) for row, text in enumerate(as_text(column)) if text in odd)
    raise DataError(
        f"{table.place(row)}: label column {quoted(name)} holds {quoted(value)}, so it is not a yes/no label; its "
        f"values are {listing(sorted(values))}. Counts, classes and measurements cannot be labels. Write 0/1, "
        "-1/+1, true/false or yes/no, or choose other columns."
    )
