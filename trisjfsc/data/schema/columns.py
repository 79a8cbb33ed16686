"""Finding a raw table's columns, and looking at their cells."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Remedy
from trisjfsc.data.spelling import BLANK, UNKNOWN, counted, is_missing, listing, number_text, plain, spelling_key, truth
from trisjfsc.data.table import Table


def column_finder(table: Table) -> Callable[[str], str | None]:
    """A function from a name, perhaps in another letter case or spacing, to the column that it means."""
    exact = set(columns := table.frame.columns.tolist())

    @cache
    def similar() -> dict[str, str]:
        return {
            loose_name(name): column for name, column in (*table.codes.items(), *zip(columns, columns, strict=True))
        }

    return lambda name: name if name in exact else similar().get(loose_name(name))


def chosen_columns(
    table: Table, choice: int | str | Iterable[str], argument: str = "labels", by: str = ""
) -> list[str]:
    """The columns that a count or some names stand for. ``by`` is what chose them, if not that argument of `load`."""
    columns, chooser = table.frame.columns.tolist(), by or f"the choice of {argument}"
    remedies = [Remedy(f"Choose the {argument}", argument, found=tuple(columns))]
    if isinstance(choice, int):
        if not 0 < abs(choice) < len(columns):
            raise DataError(
                f"{table.name}: {chooser} asks for {counted(abs(choice), 'label')}, but there are "
                f"{counted(len(columns), 'column')}. Choose at least one label, and leave at least one feature.",
                remedies=remedies,
            )
        return columns[:choice] if choice > 0 else columns[choice:]
    names = [choice] if isinstance(choice, str) else list(choice)
    if not names:
        raise DataError(f"{table.name}: no label is chosen. Choose at least one column.", remedies=remedies)
    found = list(map(column_finder(table), names))
    if lacking := [name for name, column in zip(names, found, strict=True) if column is None]:
        raise DataError(
            f"{table.name}: {chooser} names {listing(lacking)}, but there is no such column. "
            f"Check that it belongs to this file, whose last columns are {listing(columns[-6:])}.",
            remedies=remedies,
        )
    return list(dict.fromkeys(filter(None, found)))


def as_count(names: Sequence[str], columns: Sequence[str]) -> int:
    """6 if the names are the first six columns, -6 if they are the last six, and otherwise 0."""
    names, count = list(names), len(names)
    return -count if names == list(columns[-count:]) else count if names == list(columns[:count]) else 0


def spellings(column: pd.Series, most: int | None = None) -> list[str]:
    """The distinct values of a column, or the first few, as text."""
    if column.dtype == "category":
        return column.array.categories[:most].tolist()
    values = pd.unique(column.to_numpy())
    return [number_text(value) for value in values[~np.isnan(values)][:most]]


def is_yes_no(column: pd.Series) -> bool:
    """Whether every cell says yes, says no, or says nothing."""
    if column.dtype != "category":
        values = column.to_numpy()
        return not (np.abs(values[values != 0]) - 1)[~np.isnan(values[values != 0])].any()
    return all(truth(text) is not None or plain(text) in BLANK | UNKNOWN for text in column.cat.categories)


def number_columns(frame: pd.DataFrame) -> dict[str, Floats]:
    """The columns of floats. Taking them from pandas one by one would cost more than most uses of them."""
    numbers = frame.select_dtypes(float)
    return dict(zip(numbers.columns.tolist(), np.asfortranarray(numbers.to_numpy()).T, strict=True))


def is_empty(column: pd.Series) -> bool:
    if column.dtype == "category":
        return all(map(is_missing, column.array.categories))
    return bool(np.isnan(column.to_numpy()).all())


def without_empty(frame: pd.DataFrame) -> pd.DataFrame:
    filled = {name for name, values in number_columns(frame).items() if not np.isnan(values).all()}
    return frame[[name for name in frame.columns.tolist() if name in filled or not is_empty(frame[name])]]


def with_columns(frame: pd.DataFrame, columns: pd.DataFrame | Mapping[str, Any]) -> pd.DataFrame:
    """A frame in which some columns are replaced, with the same order and schema."""
    if not (names := list(columns)):
        return frame
    new = columns if isinstance(columns, pd.DataFrame) else pd.DataFrame(columns, frame.index)
    result = pd.concat([frame.drop(columns=names), new], axis="columns")[frame.columns]
    result.attrs = dict(frame.attrs)
    return result


def value_finder(values: Sequence[str]) -> Callable[[str], str | None]:
    """A function from a text to the value that it spells, perhaps in another letter case or as another number."""
    keys: list[Callable[[str], object]] = [str, spelling_key, _as_number]
    if len(values) == 2 and set(map(truth, values)) == {0, 1}:
        keys.append(truth)
    known = [(key, {key(value): value for value in values}) for key in keys]
    return lambda text: next((found[key(text)] for key, found in known if key(text) in found), None)


def _as_number(text: str) -> str:
    """A number or a day in any spelling. Short codes, such as Aa and AA, stay apart."""
    return plain(text) if not any(map(str.isalpha, text)) else text


def loose_name(name: str) -> str:
    return " ".join(name.replace("\\", "").replace("_", " ").casefold().split())
