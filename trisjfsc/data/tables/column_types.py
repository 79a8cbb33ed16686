"""Settles whether each column of text holds numbers or categories, and refuses a mixture."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.dataset import with_columns
from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import MAX_MAGNITUDE
from trisjfsc.data.spelling import folded, is_missing, listing, plain, quoted, truth
from trisjfsc.data.table import Table
from trisjfsc.data.tables.numerals import numeral
from trisjfsc.data.tables.roles import ID_NAME

NO_NUMBER = {".", "..", "...", "none", "nil", "missing", "unknown"}  # among words, these may be categories
INFINITE = {"inf", "-inf", "∞", "-∞"}
FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class _Numbers:
    """A column's distinct texts as numbers, under each decimal mark that explains all of them."""

    readings: dict[str, Floats]
    unit: str = ""


def typed_frame(table: Table, leave: Collection[str] = ()) -> tuple[pd.DataFrame, list[str]]:
    """The table's columns, but for those to leave, as finite numbers or categories; and notes on how."""
    frame, steps = table.frame, defaultdict[str, list[str]](list)
    if table.untyped:
        left = set(leave)
        texts = {name: column.array for name, column in frame.items() if name not in left}
        texts = {name: column for name, column in texts.items() if isinstance(column, pd.Categorical)}
        numbers = {name: _numbers(table, name, column, steps) for name, column in texts.items()}
        clear = {mark for found in numbers.values() if found and len(found.readings) == 1 for mark in found.readings}
        columns = {
            name: _values(name, found, clear, table.decimal_mark, steps)[texts[name].codes]
            if found
            else _categories(name, texts[name], steps)
            for name, found in numbers.items()
        }
        frame = with_columns(frame, pd.DataFrame(columns, index=frame.index))
    _check_finite(table, frame)
    return frame, [f"{step}: {listing(names)}." for step, names in steps.items()]


def _numbers(table: Table, name: str, column: pd.Categorical, steps: dict[str, list[str]]) -> _Numbers | None:
    texts = column.categories.tolist()
    if ID_NAME.search(name) and any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts):
        return None  # as a number, such an ID would lose digits
    if plain_numbers := _plain_numbers(texts):
        return plain_numbers
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(texts))
    given = [at for at, text in enumerate(texts) if not is_missing(text) and text.lower() not in NO_NUMBER]
    found = {at: number for at in given if (number := numeral(texts[at]))}
    units = Counter[str]()
    for at, number in found.items():
        units[number.unit] += counts[at]
    unit = max(units, key=units.__getitem__, default="")
    unit = unit or next((each for each in units if each and each in "$€£¥₹"), "")
    fitting = {
        mark: [at for at, number in found.items() if mark in number.values and number.unit in ("", unit)]
        for mark in ".,"
    }
    good = max(fitting.values(), key=len)
    if odd := sorted(set(given).difference(good)):
        _refuse_mixture(table, name, column, counts, good, odd, steps)
    if odd or not (good or all(map(is_missing, texts))):
        return None
    readings = {mark: np.full(len(texts) + 1, np.nan) for mark in fitting if len(fitting[mark]) == len(good)}
    for mark, values in readings.items():
        values[good] = [found[at].values[mark] for at in good]
    return _Numbers(readings, unit)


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


def _refuse_mixture(
    table: Table,
    name: str,
    column: pd.Categorical,
    counts: Ints,
    good: list[int],
    odd: list[int],
    steps: dict[str, list[str]],
) -> None:
    """A few odd cells among numbers are mistakes. Codes such as 1, 2, 3, "4+" are categories."""
    texts = column.categories
    share = counts[good].sum() / counts[good + odd].sum()
    if ID_NAME.search(name) or share < 0.5 or all(truth(texts[at]) is not None for at in good + odd):
        return
    all_numerals = all(numeral(texts[at]) for at in odd)
    are_codes = len(good) <= FEW_VALUES and counts[odd].min() > 1
    if are_codes or (share < 0.9 and len(odd) > 3 and not all_numerals):
        steps["Warning: numbers and other text are mixed, and so all is read as text, in"].append(name)
        return
    row = int(np.isin(column.codes, odd).argmax())
    cause = "has another unit or decimal mark" if numeral(column[row]) else "is not a number"
    raise DataError(
        f"{table.place(row)}: column {quoted(name)} holds numbers such as {quoted(texts[good[0]])}, but "
        f"{quoted(column[row])} {'is infinite' if plain(column[row]) in INFINITE else cause}. "
        "Correct the cell, or leave it empty."
    )


def _values(name: str, numbers: _Numbers, clear: set[str], likelier: str, steps: dict[str, list[str]]) -> Floats:
    """Where a column allows both decimal marks, as 1,234 does, the other columns decide."""
    readings = numbers.readings
    if numbers.unit:
        steps[f"The unit {quoted(numbers.unit)} is taken off the numbers in"].append(name)
    if len(readings) == 1:
        [mark] = readings
        if mark == ",":
            steps["Decimal commas are read in"].append(name)
    elif np.array_equal(readings["."], readings[","], equal_nan=True):
        mark = "."
    else:
        has_commas = np.nansum(np.abs(readings["."])) > np.nansum(np.abs(readings[","]))
        mark = next(iter(clear)) if len(clear) == 1 else likelier if has_commas else "."
        if has_commas or mark == "," or (likelier == "," and not clear):
            meaning = "a thousand and more" if has_commas == (mark == ".") else "one and a fraction"
            example = "1,234" if has_commas else "1.234"
            doubt = "" if len(clear) == 1 else "Warning: "
            steps[f"{doubt}{example} could be read in two ways, and is taken as {meaning} in"].append(name)
    return readings[mark]


def _categories(name: str, column: pd.Categorical, steps: dict[str, list[str]]) -> pd.Categorical:
    texts = column.categories.tolist()
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(texts))
    given = {text: count for text, count in zip(texts, counts, strict=True) if not is_missing(text)}
    is_yes_no = len(given) < FEW_VALUES and {text.lower() for text in given} in (
        {"yes", "no"},
        {"y", "n"},
        {"t", "f"},
    )
    is_id = len(given) > len(column) / 2 > FEW_VALUES
    usual = {text: text for text in given} if is_id else usual_spellings(given, 0 if is_yes_no else 3)
    if len(set(usual.values())) < len(usual):
        steps["Values that differ only in letter case or spacing are taken as one in"].append(name)
    codes, values = pd.factorize(np.array([*map(usual.get, texts), None], dtype=object))
    return pd.Categorical.from_codes(codes[column.codes], values)


def usual_spellings(counts: dict[str, int], shortest: int = 3) -> dict[str, str]:
    """Each text's commonest spelling. Short codes, such as Aa and AA, are left apart."""
    keys = {text: folded(text) if len(text) >= shortest else text for text in counts}
    commonest = {keys[text]: text for text in sorted(counts, key=lambda text: (counts[text], text))}
    return {text: commonest[key] for text, key in keys.items()}


def _check_finite(table: Table, frame: pd.DataFrame) -> None:
    for name, column in frame.items():
        if column.dtype == float and (huge := np.abs(column.to_numpy()) > MAX_MAGNITUDE).any():
            raise DataError(
                f"{table.place(int(huge.argmax()))}: column {quoted(name)} holds {column[huge].iloc[0]:g}, which "
                "is infinite or too large to compute with. Write a smaller number, or mark it as missing."
            )
