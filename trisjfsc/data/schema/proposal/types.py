"""Whether each column of text holds numbers or values, and with which decimal mark and unit."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Note, Question
from trisjfsc.data.schema.columns import with_columns
from trisjfsc.data.schema.definition import NUMBERS, TEXTS, VALUES, Column
from trisjfsc.data.schema.numerals import CURRENCY_CODES, numeral
from trisjfsc.data.schema.reading.values import (
    FEW_VALUES,
    INFINITE,
    Numbers,
    as_texts,
    clear_marks,
    counts_of,
    mixture_error,
    numbers_in,
    respelled,
    too_large,
    usual_values,
    without_blanks,
)
from trisjfsc.data.schema.roles import CATEGORY, ID_NAME, NUMBER
from trisjfsc.data.schema.tag_cells import holds_several_answers
from trisjfsc.data.spelling import counted, is_missing, listing, quoted, truth
from trisjfsc.data.table import Table

CODES = Note("The digits are a code, and no quantity")
NA_IS_A_VALUE = Note("Among these words, NA is a value")
FINAL_PERIODS = Note("Values that differ only in a final period are taken as one")
_LONG_NUMBER = re.compile(r"^(\d{16,}\.0|\d{1,3}([^\w\n]\d{3}){5,}|\d{4}( \d{4}){3,})$", re.MULTILINE)
_CODE_NAME = re.compile(
    r"(?<![a-z])(zip|(zip|post|postal)[\W_]?code|plz)$"
    r"|(phone|fax|mobile|account|acct|card|sku|isbn|ean|ssn)[\W_]*(no\.?|nr\.?|num|number)$|^(tele)?phone$",
    re.IGNORECASE,
)
MOST_GAPS = 50  # different texts
Guesses: TypeAlias = dict[Note, list[str]]  # each without its full stop, with the columns that it concerns


@dataclass(frozen=True, eq=False)
class Typed:
    frame: pd.DataFrame
    columns: list[Column]  # without their roles
    notes: list[Note]
    unread: dict[str, DataError]  # the columns that cannot be read, with the cause


def proposed_types(
    table: Table, labels: Collection[str], roles: Mapping[str, str], is_strict: bool = True, shapes: bool = True
) -> Typed:
    """All columns but the labels. Unless ``is_strict``, numbers that have words among them stay text."""
    frame, guesses = table.frame.drop(columns=list(labels)), defaultdict[Note, list[str]](list)
    unread = {name: error for name, error in too_large(table, frame) if name not in roles and is_strict}
    texts = {
        name: as_texts(frame[name])
        for name, dtype in frame.dtypes.items()
        if dtype == "category"
        or name in unread
        or roles.get(name, NUMBER) != NUMBER
        or (is_strict and table.untyped and name not in roles and _CODE_NAME.search(name))
    }
    may_be_numbers = {
        name: cells
        for name, cells in texts.items()
        if roles.get(name) == NUMBER
        or (
            table.untyped
            and name not in roles
            and name not in unread
            and not _are_codes(name, cells.categories.tolist(), guesses)
        )
    }
    numbers, gaps = {}, {}
    for name, cells in may_be_numbers.items():
        found = numbers_in(cells, must := name in roles)
        if is_strict and found.odd and (must or _are_mistakes(name, cells, found, guesses)):
            gaps[name] = _gaps(cells, found, must)
            if (found := numbers_in(cells, must, gaps[name])).odd:
                unread[name] = mixture_error(table, name, cells, found)
        if found.readings and (shapes or must or found.unit not in CURRENCY_CODES):
            numbers[name] = found
    clear, values, how = clear_marks(table, numbers.values()), dict[str, Floats | pd.Categorical](), {}
    for name, cells in texts.items():
        if name in numbers:
            how[name] = _number_column(name, numbers[name], clear, table.decimal_mark, guesses)
            values[name] = numbers[name].readings[how[name].decimal_mark][cells.codes]
        elif roles.get(name) == CATEGORY or (name not in roles and name not in unread and table.untyped):
            how[name], values[name] = Column(name, type=VALUES), _values(name, cells, is_strict, guesses)
        else:
            how[name], values[name] = Column(name, type=TEXTS), without_blanks(cells)
    typed = with_columns(frame, values)
    unread |= dict(too_large(table, typed))
    if refused := [name for name in unread if name in roles or not is_strict]:
        raise unread[refused[0]]
    how |= {name: Column(name, type=TEXTS) for name in unread}
    typed = with_columns(typed, {name: without_blanks(texts[name]) for name in unread})
    columns, notes = _explained(
        [how.get(name) or Column(name) for name in frame],
        guesses,
        {name: texts[name][texts[name].isin(gaps[name])] for name in gaps if name not in unread},
    )
    return Typed(typed, columns, notes, unread)


def _explained(
    columns: list[Column], guesses: Guesses, gaps: Mapping[str, pd.Categorical]
) -> tuple[list[Column], list[Note]]:
    """The columns with their reasons and their words for a missing number, and the notes on both."""
    by_name = {column.name: column for column in columns}
    for guess, names in guesses.items():
        by_name |= {name: by_name[name].because(f"{guess}.") for name in names}
    told = (guess for guess in guesses if guess not in (CODES, NA_IS_A_VALUE))
    notes = [type(guess)(f"{guess} in: {listing(guesses[guess])}.") for guess in told]
    for name, cells in gaps.items():
        by_name[name] = replace(by_name[name], missing=(words := tuple(cells.unique())))
        said = f"{counted(len(cells), 'cell')} among the numbers of {quoted(name)} taken as missing"
        notes.append(Note(f"{said}: {listing(words)}."))
    return list(by_name.values()), notes


def _gaps(cells: pd.Categorical, found: Numbers, must: bool) -> tuple[str, ...]:
    """Words among numbers, such as TBD, stand for none. So does any odd cell, if the user asks for numbers."""
    odd, counts = cells.categories[found.odd].tolist(), counts_of(cells)
    are_words = not any(re.search(r"\d", text) or text.lower() in INFINITE for text in odd)
    are_few = counts[found.odd].sum() <= counts[found.good].sum() and len(odd) <= MOST_GAPS
    return tuple(odd) if are_few and (must or are_words) else ()


def _are_codes(name: str, texts: list[str], guesses: Guesses) -> bool:
    """Digits that name something. As numbers they would be quantities, and might lose zeros or last digits."""
    joined = "\n".join(texts)
    if ID_NAME.search(name):
        return bool(re.search(r"^(0\d+|\d{16,})$", joined, re.MULTILINE))
    given = (text for text in texts if not is_missing(text))
    if _LONG_NUMBER.search(joined) and all(_LONG_NUMBER.match(text) or is_missing(text) for text in texts):
        are_codes = True
    elif _CODE_NAME.search(name):
        are_codes = {bool(re.fullmatch(r"[-+()/\w ]{3,}", text)) for text in given} == {True}
    else:
        would_lose = "." not in joined and re.search(r"^(0\d{3,}|\d{16,})$", joined, re.MULTILINE)
        are_codes = bool(would_lose and np.mean([bool(re.fullmatch(r"\d+(-\d+)?", text)) for text in given]) > 0.5)
    if are_codes:
        guesses[CODES].append(name)
    return are_codes


def _are_mistakes(name: str, cells: pd.Categorical, found: Numbers, guesses: Guesses) -> bool:
    """A few odd cells among numbers are mistakes. Codes such as 1, 2, 3, "4+" are categories."""
    texts, counts, good, odd = cells.categories.tolist(), counts_of(cells), found.good, found.odd
    share = counts[good].sum() / counts[good + odd].sum()
    if ID_NAME.search(name) or share < 0.5 or all(truth(texts[at]) is not None for at in good + odd):
        return False
    all_numerals = all(len(texts[at]) < 100 and numeral(texts[at]) for at in odd)
    if not all_numerals and holds_several_answers(texts):
        return False
    are_codes = len(good) <= FEW_VALUES and counts[odd].min() > 1
    if are_codes or (share < 0.9 and len(odd) > 3 and not all_numerals):
        guesses[Question("Numbers and other text are mixed, and so all is read as text")].append(name)
        return False
    return True


def _number_column(name: str, numbers: Numbers, clear: set[str], likelier: str, guesses: Guesses) -> Column:
    """Where a column allows both decimal marks, as 1,234 does, the other columns decide."""
    readings, others = numbers.readings, next(iter(clear)) if len(clear) == 1 else None
    if numbers.unit:
        guesses[Note(f"The unit {quoted(numbers.unit)} is taken off the numbers")].append(name)
    if list(readings) == [","]:
        guesses[Note("Decimal commas are read")].append(name)
    if len(readings) == 1:
        return Column(name, "", NUMBERS, next(iter(readings)), numbers.unit)
    if np.array_equal(readings["."], readings[","], equal_nan=True):
        return Column(name, "", NUMBERS, others or likelier, numbers.unit)
    has_commas = np.nansum(np.abs(readings["."])) > np.nansum(np.abs(readings[","]))
    mark = others or (likelier if has_commas else ".")
    if has_commas or mark == "," or (likelier == "," and not clear):
        meaning = "a thousand and more" if has_commas == (mark == ".") else "one and a fraction"
        guess = f"{'1,234' if has_commas else '1.234'} could be read in two ways, and is taken as {meaning}"
        guesses[Note(guess) if others else Question(guess)].append(name)
    return Column(name, "", NUMBERS, mark, numbers.unit, is_ambiguous=True)


def _values(name: str, cells: pd.Categorical, merges_periods: bool, guesses: Guesses) -> pd.Categorical:
    usual = usual_values(cells, merges_periods)
    merged = [(text, value) for text, value in usual.items() if text != value]
    if any(text.lower() == "na" for text in usual):
        guesses[NA_IS_A_VALUE].append(name)
    if any(text.endswith(".") != value.endswith(".") for text, value in merged):
        guesses[FINAL_PERIODS].append(name)
    if any(text.rstrip(".") != value.rstrip(".") for text, value in merged):
        guesses[Note("Values that differ only in letter case or spacing are taken as one")].append(name)
    return respelled(cells, usual)
