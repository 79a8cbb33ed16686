"""A column's cells as numbers, as the values of a category, or as text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError, Remedy, leave_out
from trisjfsc.data.limits import MAX_MAGNITUDE
from trisjfsc.data.schema.columns import value_finder, with_columns
from trisjfsc.data.schema.definition import NUMBERS, VALUES, Column
from trisjfsc.data.schema.marks import unit_error
from trisjfsc.data.schema.numerals import CURRENCIES, numeral
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_ROLES, FEATURE_TAGS
from trisjfsc.data.spelling import as_text, is_missing, plain, quoted, truth, usual_spellings
from trisjfsc.data.table import Table

NO_NUMBER = {".", "..", "...", "none", "nil", "missing", "unknown"}  # among words, these may be categories
INFINITE = {"inf", "-inf", "∞", "-∞"}
FEW_VALUES = 10
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's distinct texts as numbers, under each decimal mark that explains most of them, and then a NaN."""

    readings: dict[str, Floats]
    unit: str = ""
    good: list[int] = field(default_factory=list)  # the places of the texts that are numbers, if others are odd
    odd: list[int] = field(default_factory=list)


def typed_frame(table: Table, columns: Collection[Column]) -> pd.DataFrame:
    """These columns of the table, each with its type. One that is set aside is never refused."""
    frame, numbers = table.frame[[column.name for column in columns]], dict[str, Numbers]()
    texts = set(frame.select_dtypes("category"))
    for column in (column for column in columns if column.type == NUMBERS and column.name in texts):
        found = numbers_in(cells := frame[column.name].array, must=True, missing=column.missing)
        if column.role not in FEATURE_ROLES and (found.odd or found.unit not in ("", column.unit)):
            continue
        if found.odd:
            raise mixture_error(table, column.name, cells, found)
        numbers[column.name] = found
    clear, values = clear_marks(table, numbers.values()), dict[str, Floats | pd.Categorical]()
    for column in columns:
        if (name := column.name) in numbers:
            values[name] = _reading(table, column, numbers[name], clear)[frame[name].array.codes]
        elif column.role == FEATURE_TAGS and column.type == VALUES:
            values[name] = _as_values(as_texts(frame[name]), ())
        elif column.type == VALUES or (column.role == CATEGORY and table.untyped):
            values[name] = _as_values(as_texts(frame[name]), column.values)
        elif column.type != NUMBERS or name in texts:
            values[name] = without_blanks(as_texts(frame[name]))
    frame = with_columns(frame, values)
    for _, error in too_large(table, frame):
        raise error
    return frame


def as_texts(column: pd.Series) -> pd.Categorical:
    return column.array if column.dtype == "category" else pd.Categorical.from_codes(*pd.factorize(as_text(column)))


def without_blanks(cells: pd.Categorical) -> pd.Categorical:
    return cells.remove_categories([""]) if "" in cells.categories else cells


def counts_of(cells: pd.Categorical) -> Ints:
    return np.bincount(cells.codes[cells.codes >= 0], minlength=len(cells.categories))


def numbers_in(cells: pd.Categorical, must: bool, missing: Collection[str] = ()) -> Numbers:
    """Where a column ``must`` hold numbers, yes and no are 1 and 0, and any unit may stand on only some cells."""
    texts = cells.categories.tolist()
    if gaps := set(map(plain, missing)):
        texts = ["" if plain(text) in gaps else text for text in texts]
    if plain_numbers := _plain_numbers(texts):
        return plain_numbers
    given = [at for at, text in enumerate(texts) if not is_missing(text) and text.lower() not in NO_NUMBER]
    if must and all(truth(texts[at]) is not None and texts[at] != "-1" for at in given):
        return Numbers(dict.fromkeys(".,", np.array([*map(truth, texts), None], dtype=float)))
    found = {at: number for at in given if len(texts[at]) < 100 and (number := numeral(texts[at]))}
    counts, units = counts_of(cells), Counter[str]()
    for at, number in found.items():
        units[number.unit] += counts[at]
    unit = max(units, key=units.__getitem__, default="")
    unit = unit or next((each for each in units if each and (must or each in CURRENCIES)), "")
    fitting = {
        mark: [at for at, number in found.items() if mark in number.values and number.unit in ("", unit)]
        for mark in ".,"
    }
    good = max(fitting.values(), key=len)
    odd = sorted(set(given).difference(good))
    if odd or not (good or all(map(is_missing, texts))):
        return Numbers({}, unit, good, odd)
    readings = {mark: np.full(len(texts) + 1, np.nan) for mark in fitting if len(fitting[mark]) == len(good)}
    for mark, values in readings.items():
        values[good] = [found[at].values[mark] for at in good]
    return Numbers(readings, unit)


def clear_marks(table: Table, numbers: Iterable[Numbers]) -> set[str]:
    """The decimal marks of those columns that allow only one."""
    marks = {mark for found in numbers if len(found.readings) == 1 for mark in found.readings}
    return marks | {"."} if table.has_points else marks


def mixture_error(table: Table, name: str, cells: pd.Categorical, found: Numbers) -> DataError:
    row = int(np.isin(cells.codes, found.odd).argmax())
    cause = "has another unit or decimal mark" if numeral(cells[row]) else "is not a number"
    holds = f"holds numbers such as {quoted(cells.categories[found.good[0]])}" if found.good else "is to hold numbers"
    return DataError(
        f"{table.place(row, name)}: column {quoted(name)} {holds}, but {quoted(cells[row])} "
        f"{'is infinite' if plain(cells[row]) in INFINITE else cause}. Correct the cell, or leave it empty.",
        remedies=[leave_out(name), Remedy(f"Read {quoted(name)} as categories", "roles", {name: "category"}, name)],
    )


def usual_values(cells: pd.Categorical, merges_periods: bool = True) -> dict[str, str]:
    """The usual spelling of each text that is not missing. Among words, NA is one: North America, or sodium."""
    counts = dict(zip(cells.categories.tolist(), counts_of(cells), strict=True))
    given = {text: count for text, count in counts.items() if not is_missing(text)}
    is_yes_no = len(given) < FEW_VALUES and {text.lower() for text in given} in ({"yes", "no"}, {"y", "n"}, {"t", "f"})
    if not all(truth(text) is not None for text in given):
        given |= {text: count for text, count in counts.items() if text.lower() == "na"}
    if len(given) > len(cells) / 2 > FEW_VALUES:  # IDs and free text
        return {text: text for text in given}
    return usual_spellings(given, 0 if is_yes_no else 3, merges_periods)


def respelled(cells: pd.Categorical, usual: Mapping[str, str | None], first: Collection[str] = ()) -> pd.Categorical:
    """The cells in their ``usual`` spelling, or missing if they have none. The ``first`` values need not occur."""
    codes, values = pd.factorize(np.array([*first, *map(usual.get, cells.categories.tolist()), None], dtype=object))
    return pd.Categorical.from_codes(codes[len(first) :][cells.codes], values)


def too_large(table: Table, frame: pd.DataFrame) -> Iterator[tuple[str, DataError]]:
    """Each column that holds a number too large to compute with, and its refusal."""
    numbers = frame.select_dtypes(float)
    is_large = np.abs(numbers.to_numpy()) > MAX_MAGNITUDE
    for place in np.flatnonzero(is_large.any(axis=0)):
        name, row = numbers.columns[place], int(is_large[:, place].argmax())
        text = (
            f"{table.place(row, name)}: column {quoted(name)} holds {frame[name].iloc[row]:g}, which is infinite or "
            "too large to compute with. Write a smaller number, or mark it as missing."
        )
        yield name, DataError(text, remedies=[leave_out(name)])


def _plain_numbers(texts: list[str]) -> Numbers | None:
    """The quick way, for numbers as programs write them. It passes over 1.234, which may be a thousand."""
    joined = "\n".join(texts)
    try:
        values = np.array([*(text or "nan" for text in texts), "nan"], dtype=float)
    except ValueError:
        return None
    if "_" in joined:
        return None
    if "." not in joined:
        return Numbers({".": values, ",": values})
    return Numbers({".": values}) if re.search(r"\.(?!\d{3}$)|^-?0?\.", joined, re.MULTILINE) else None


def _reading(table: Table, column: Column, numbers: Numbers, clear: set[str]) -> Floats:
    """Numbers that can be read in only one way may have another decimal mark than the schema's. No others may."""
    title, readings, mark = f"{table.name}: column {quoted(column.name)}", numbers.readings, column.decimal_mark
    if numbers.unit and numbers.unit != column.unit:
        raise unit_error(title, numbers.unit, column.unit)
    is_borne_out = mark in (readings if len(readings) == 1 else clear or ".,")
    if not is_borne_out and any(map(_AMBIGUOUS.search, table.frame[column.name].cat.categories)):
        raise DataError(
            f"{title} can be read in two ways, and this file's other numbers have another decimal mark than the "
            f"first file's {mark!r}. Write them as in the first file."
        )
    return readings.get(mark, next(iter(readings.values())))


def _as_values(cells: pd.Categorical, known: tuple[str, ...]) -> pd.Categorical:
    """The ``known`` values come first and keep their spelling, so that every file gives the same features."""
    usual: dict[str, str | None] = dict(usual_values(cells))
    find, exact = value_finder(known), set(known)
    for text in cells.categories if known else ():
        usual[text] = (
            text if text in exact else None if is_missing(text) and text not in usual else find(text) or usual[text]
        )
    return respelled(cells, usual, known)
