"""Settles whether each column of text holds numbers or categories, and refuses a mixture."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.dataset import with_columns
from trisjfsc.data.errors import DataError, Notes, Remedy, leave_out
from trisjfsc.data.limits import MAX_MAGNITUDE
from trisjfsc.data.reading import NUMBERS, TEXTS, ColumnReading, unit_error
from trisjfsc.data.schema.labels import spellings
from trisjfsc.data.schema.numerals import numeral
from trisjfsc.data.schema.roles import CATEGORY, ID_NAME, NUMBER
from trisjfsc.data.schema.tag_cells import holds_several_answers
from trisjfsc.data.spelling import as_text, is_missing, listing, plain, quoted, truth, usual_spellings
from trisjfsc.data.table import Table

NO_NUMBER = {".", "..", "...", "none", "nil", "missing", "unknown"}  # among words, these may be categories
INFINITE = {"inf", "-inf", "∞", "-∞"}
FEW_VALUES = 10
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_LONG_NUMBER = re.compile(r"^(\d{16,}\.0|\d{1,3}([^\w\n]\d{3}){5,}|\d{4}( \d{4}){3,})$", re.MULTILINE)
POSTCODE_NAME = re.compile(r"(?<![a-z])(zip|(zip|post|postal)[\W_]?code|plz)$", re.IGNORECASE)
CODE_NAME = re.compile(
    r"(phone|fax|mobile|account|acct|card|sku|isbn|ean|ssn)[\W_]*(no\.?|nr\.?|num|number)$|^(tele)?phone$", re.I
)


@dataclass(frozen=True, eq=False)
class Typed:
    frame: pd.DataFrame
    columns: dict[str, ColumnReading]  # of those that are not plain numbers
    notes: Notes
    reread: list[str]  # the columns in which NA is a value, a final period is dropped, or digits are a code


@dataclass(frozen=True, eq=False)
class _Numbers:
    """A column's distinct texts as numbers, under each decimal mark that explains all of them."""

    readings: dict[str, Floats]
    unit: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.readings) == 2 and not np.array_equal(self.readings["."], self.readings[","], equal_nan=True)


@dataclass
class _Log:
    steps: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # the columns that each concerns
    reread: list[str] = field(default_factory=list)


def typed_frame(table: Table, leave: Collection[str], roles: Mapping[str, str]) -> Typed:
    """The table's columns, but for those to leave, as finite numbers or categories. ``roles`` are the user's."""
    log, left = _Log(), set(leave)
    texts = {name: _as_texts(table.frame[name]) for name in _to_settle(table, roles) if name not in left}
    numbers = {
        name: _numbers(table, name, column, log, must=name in roles)
        for name, column in texts.items()
        if roles.get(name) == NUMBER or (name not in roles and table.untyped)
    }
    frame, columns = _settled(table, texts, numbers, roles, log)
    _check_finite(table, frame)
    notes = dict.fromkeys(f"{step}: {listing(names)}." for step, names in log.steps.items())
    return Typed(frame, columns, notes, log.reread)


def typed_like(
    table: Table, trained: Mapping[str, ColumnReading] | None
) -> tuple[pd.DataFrame, dict[str, ColumnReading]]:
    """New rows' columns, as they were read in training. If that is not known, one that mixes types stays text."""
    log = _Log()
    texts = {name: table.frame[name].array for name in table.frame if table.frame[name].dtype == "category"}
    if trained is None:
        table.refuse_faults(table.frame)
        numbers = {}
        for name, column in texts.items() if table.untyped else ():
            with suppress(DataError):
                numbers[name] = _numbers(table, name, column, log, must=False)
        frame, columns = _settled(table, texts, numbers, {}, log, merges_periods=False)
        _check_finite(table, frame)
        return frame, columns
    found = {
        name: _numbers(table, name, texts[name], log, must=True)
        for name in texts
        if name in trained and trained[name].kind == NUMBERS
    }
    clear = _clear_marks(found)
    values = {
        name: _values_as_trained(table, name, each, trained[name], clear)[texts[name].codes]
        if (each := found.get(name))
        else _categories(name, column, log)
        for name, column in texts.items()
        if name in found or (name in trained and table.untyped)
    }
    frame = with_columns(table.frame, pd.DataFrame(values, index=table.frame.index))
    _check_finite(table, frame[[name for name in trained if name in frame]])
    return frame, dict(trained)


def _to_settle(table: Table, roles: Mapping[str, str]) -> list[str]:
    """The columns of text; and those of numbers that are not to be taken as such."""
    return [
        name
        for name, dtype in table.frame.dtypes.items()
        if dtype == "category"
        or roles.get(name, NUMBER) != NUMBER
        or (table.untyped and name not in roles and (POSTCODE_NAME.search(name) or CODE_NAME.search(name)))
    ]


def _as_texts(column: pd.Series) -> pd.Categorical:
    if column.dtype == "category":
        return column.array
    return pd.Categorical.from_codes(*pd.factorize(as_text(column)))


def _settled(
    table: Table,
    texts: dict[str, pd.Categorical],
    numbers: Mapping[str, _Numbers | None],
    roles: Mapping[str, str],
    log: _Log,
    merges_periods: bool = True,
) -> tuple[pd.DataFrame, dict[str, ColumnReading]]:
    clear = _clear_marks(numbers)
    values, columns = {}, {}
    for name, column in texts.items():
        if found := numbers.get(name):
            mark = _decimal_mark(name, found, clear, table.decimal_mark, log)
            values[name] = found.readings[mark][column.codes]
            columns[name] = ColumnReading(NUMBERS, mark, found.unit, found.is_ambiguous)
            continue
        columns[name] = ColumnReading(TEXTS)
        if roles.get(name, CATEGORY) != CATEGORY:
            values[name] = column.remove_categories([""] if "" in column.categories else [])
        elif table.untyped or name in roles:
            values[name] = _categories(name, column, log, merges_periods)
    return with_columns(table.frame, pd.DataFrame(values, index=table.frame.index)) if values else table.frame, columns


def _clear_marks(numbers: Mapping[str, _Numbers | None]) -> set[str]:
    return {mark for found in numbers.values() if found and len(found.readings) == 1 for mark in found.readings}


def _numbers(table: Table, name: str, column: pd.Categorical, log: _Log, must: bool) -> _Numbers | None:
    """None if the column holds categories. If it ``must`` hold numbers, it is refused instead."""
    texts = column.categories.tolist()
    if not must and _are_codes(name, texts):
        log.reread += [] if ID_NAME.search(name) else [name]
        return None
    if plain_numbers := _plain_numbers(texts):
        return plain_numbers
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(texts))
    given = [at for at, text in enumerate(texts) if not is_missing(text) and text.lower() not in NO_NUMBER]
    if must and all(truth(texts[at]) is not None and texts[at] != "-1" for at in given):
        return _Numbers(dict.fromkeys(".,", np.array([*map(truth, texts), None], dtype=float)))
    found = {at: number for at in given if len(texts[at]) < 100 and (number := numeral(texts[at]))}
    units = Counter[str]()
    for at, number in found.items():
        units[number.unit] += counts[at]
    unit = max(units, key=units.__getitem__, default="")
    unit = unit or next((each for each in units if each and (must or each in "$€£¥₹")), "")
    fitting = {
        mark: [at for at, number in found.items() if mark in number.values and number.unit in ("", unit)]
        for mark in ".,"
    }
    good = max(fitting.values(), key=len)
    odd = sorted(set(given).difference(good))
    if odd and (must or _are_mistakes(name, texts, counts, good, odd, log)):
        _refuse_mixture(table, name, column, good, odd)
    if odd or not (good or all(map(is_missing, texts))):
        return None
    readings = {mark: np.full(len(texts) + 1, np.nan) for mark in fitting if len(fitting[mark]) == len(good)}
    for mark, values in readings.items():
        values[good] = [found[at].values[mark] for at in good]
    return _Numbers(readings, unit)


def _are_codes(name: str, texts: list[str]) -> bool:
    """Digits that name something. As numbers they would be quantities, and might lose zeros or last digits."""
    joined = "\n".join(texts)
    if ID_NAME.search(name):
        return bool(re.search(r"^(0\d+|\d{16,})$", joined, re.MULTILINE))
    if _LONG_NUMBER.search(joined) and all(_LONG_NUMBER.match(text) or is_missing(text) for text in texts):
        return True
    is_named = POSTCODE_NAME.search(name) or CODE_NAME.search(name)
    if not is_named and "." in joined:
        return False
    given = [text for text in texts if not is_missing(text)]
    if is_named:
        return bool(given) and all(re.fullmatch(r"[-+()/\w ]{3,}", text) for text in given)
    would_lose = re.search(r"^(0\d{3,}|\d{16,})$", joined, re.MULTILINE)
    return bool(would_lose) and sum(bool(re.fullmatch(r"\d+(-\d+)?", text)) for text in given) > len(given) / 2


def _plain_numbers(texts: list[str]) -> _Numbers | None:
    """The quick way, for numbers as programs write them. It passes over 1.234, which may be a thousand."""
    joined = "\n".join(texts)
    try:
        values = np.array([*(text or "nan" for text in texts), "nan"], dtype=float)
    except ValueError:
        return None
    if "_" in joined:
        return None
    if "." not in joined:
        return _Numbers({".": values, ",": values})
    return _Numbers({".": values}) if re.search(r"\.(?!\d{3}$)|^-?0?\.", joined, re.MULTILINE) else None


def _are_mistakes(name: str, texts: list[str], counts: Ints, good: list[int], odd: list[int], log: _Log) -> bool:
    """A few odd cells among numbers are mistakes. Codes such as 1, 2, 3, "4+" are categories."""
    share = counts[good].sum() / counts[good + odd].sum()
    all_numerals = all(len(texts[at]) < 100 and numeral(texts[at]) for at in odd)
    if ID_NAME.search(name) or share < 0.5 or all(truth(texts[at]) is not None for at in good + odd):
        return False
    if not all_numerals and holds_several_answers(texts):
        return False
    are_codes = len(good) <= FEW_VALUES and counts[odd].min() > 1
    if are_codes or (share < 0.9 and len(odd) > 3 and not all_numerals):
        log.steps["Warning: numbers and other text are mixed, and so all is read as text, in"].append(name)
        return False
    return True


def _refuse_mixture(table: Table, name: str, column: pd.Categorical, good: list[int], odd: list[int]) -> NoReturn:
    row = int(np.isin(column.codes, odd).argmax())
    cause = "has another unit or decimal mark" if numeral(column[row]) else "is not a number"
    holds = f"holds numbers such as {quoted(column.categories[good[0]])}" if good else "is to hold numbers"
    raise DataError(
        f"{table.place(row, name)}: column {quoted(name)} {holds}, but {quoted(column[row])} "
        f"{'is infinite' if plain(column[row]) in INFINITE else cause}. Correct the cell, or leave it empty; or "
        f"leave the column out, with roles={{{name!r}: 'ignore'}}.",
        remedies=[leave_out(name), Remedy(f"Read {name!r} as categories", "roles", {name: "category"}, name)],
    )


def _decimal_mark(name: str, numbers: _Numbers, clear: set[str], likelier: str, log: _Log) -> str:
    """Where a column allows both decimal marks, as 1,234 does, the other columns decide."""
    readings = numbers.readings
    if numbers.unit:
        log.steps[f"The unit {quoted(numbers.unit)} is taken off the numbers in"].append(name)
    if len(readings) == 1:
        if "," in readings:
            log.steps["Decimal commas are read in"].append(name)
        return next(iter(readings))
    if not numbers.is_ambiguous:
        return next(iter(clear)) if len(clear) == 1 else likelier
    has_commas = np.nansum(np.abs(readings["."])) > np.nansum(np.abs(readings[","]))
    mark = next(iter(clear)) if len(clear) == 1 else likelier if has_commas else "."
    if has_commas or mark == "," or (likelier == "," and not clear):
        meaning = "a thousand and more" if has_commas == (mark == ".") else "one and a fraction"
        example = "1,234" if has_commas else "1.234"
        doubt = "" if len(clear) == 1 else "Warning: "
        log.steps[f"{doubt}{example} could be read in two ways, and is taken as {meaning} in"].append(name)
    return mark


def _values_as_trained(table: Table, name: str, numbers: _Numbers, trained: ColumnReading, clear: set[str]) -> Floats:
    """Numbers that can be read in only one way may have the other decimal mark. No others may."""
    if numbers.unit and numbers.unit != trained.unit:
        raise unit_error(f"{table.name}: column {quoted(name)}", numbers.unit, trained.unit)
    if not any(map(_AMBIGUOUS.search, spellings(table.frame[name]))):
        return next(iter(numbers.readings.values()))
    if trained.decimal_mark not in (numbers.readings if len(numbers.readings) == 1 else clear or ".,"):
        raise DataError(
            f"{table.name}: column {quoted(name)} can be read in two ways, and this file's other numbers have another "
            f"decimal mark than the training file's {trained.decimal_mark!r}. Write them as in the training file."
        )
    return numbers.readings[trained.decimal_mark]


def _categories(name: str, column: pd.Categorical, log: _Log, merges_periods: bool = True) -> pd.Categorical:
    """Among words, NA is one of them: North America, Namibia or sodium."""
    texts = column.categories.tolist()
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(texts))
    given = {text: count for text, count in zip(texts, counts, strict=True) if not is_missing(text)}
    is_yes_no = len(given) < FEW_VALUES and {text.lower() for text in given} in ({"yes", "no"}, {"y", "n"}, {"t", "f"})
    are_answers = all(truth(text) is not None for text in given)
    if not are_answers and (words := [at for at, text in enumerate(texts) if text.lower() == "na"]):
        given |= {texts[at]: counts[at] for at in words}
        log.reread.append(name)
    is_id = len(given) > len(column) / 2 > FEW_VALUES
    usual = {text: text for text in given} if is_id else usual_spellings(given, 0 if is_yes_no else 3, merges_periods)
    if any(text.endswith(".") != usual[text].endswith(".") for text in usual):
        log.steps["Values that differ only in a final period are taken as one in"].append(name)
        log.reread.append(name)
    if any(text.rstrip(".") != usual[text].rstrip(".") for text in usual):
        log.steps["Values that differ only in letter case or spacing are taken as one in"].append(name)
    codes, values = pd.factorize(np.array([*map(usual.get, texts), None], dtype=object))
    return pd.Categorical.from_codes(codes[column.codes], values)


def _check_finite(table: Table, frame: pd.DataFrame) -> None:
    for name, column in frame.items():
        if column.dtype == float and (huge := np.abs(column.to_numpy()) > MAX_MAGNITUDE).any():
            raise DataError(
                f"{table.place(int(huge.argmax()), name)}: column {quoted(name)} holds {column[huge].iloc[0]:g}, which "
                "is infinite or too large to compute with. Write a smaller number, or mark it as missing.",
                remedies=[leave_out(name)],
            )
