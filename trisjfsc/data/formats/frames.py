"""Tables whose cells have types already: DataFrames, and the records of JSON and Parquet files."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import check_shape
from trisjfsc.data.spelling import column_names, stored_number_text
from trisjfsc.data.table import Part, Table

EXACT_WHOLE = 10**15  # longer whole numbers may lose digits as floats
_CONTROL = re.compile("[\0-\b]")  # a text file with these is refused, so a download must not have them
_NESTED = (list, tuple, set, frozenset, Mapping, np.ndarray)


def read_data_frame(frame: pd.DataFrame, part: Part | None = None) -> Table:
    """An index that has a name, or holds anything but whole numbers, is a column like the others."""
    name = part.name if part else "DataFrame"
    check_shape(name, *frame.shape)
    if frame.empty:
        raise DataError(f"{name} has no rows of data. Give a table with rows and columns.")
    index = frame.index
    levels = range(index.nlevels) if any(index.names) or not pd.api.types.is_integer_dtype(index) else []
    titles = [*(index.names[level] or "" for level in levels), *frame.columns]
    columns = [*(pd.Series(index.get_level_values(level)) for level in levels), *(cells for _, cells in frame.items())]
    names, notes = column_names([cell_text(" ".join(map(str, t if isinstance(t, tuple) else [t]))) for t in titles])
    try:
        typed = pd.DataFrame({title: _column(cells) for title, cells in zip(names, columns, strict=True)})
    except (RecursionError, TypeError, UnicodeError) as error:
        raise DataError(f"{name} has a cell that is nested too deeply, or is not valid text. Simplify it.") from error
    part = part or Part(name, np.arange(1, len(frame) + 1), "row")
    return Table(typed, (part.with_columns(names),), notes, untyped=True)


def cell_text(value: object) -> str:
    """A cell as a file would spell it, with lists and objects as JSON."""
    if isinstance(value, str):
        return _CONTROL.sub("\ufffd", value.strip())
    if isinstance(value, _NESTED):
        return json.dumps(value, ensure_ascii=False, default=_json_value)
    if value is None or pd.isna(value):
        return ""
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="replace"))
    return stored_number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def _json_value(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return dict(value) if isinstance(value, Mapping) else cell_text(value) or None


def _column(cells: pd.Series) -> np.ndarray | pd.Categorical:
    if cells.dtype == "category":
        return _texts([*cells.cat.categories, None], cells.array.codes)
    if _are_numbers(cells):
        numbers = cells.to_numpy(dtype=float, na_value=np.nan)
        # Marks of 1 among gaps stay text, so that the gaps are blanks, as in a file.
        are_marks = np.isnan(numbers).any() and (numbers[~np.isnan(numbers)] == 1).all()
        return _texts(["", "1"], (numbers == 1).astype(int)) if are_marks else numbers
    values = cells.tolist()
    return _texts(values, np.arange(len(values)))


def _are_numbers(cells: pd.Series) -> bool:
    if cells.dtype != object:
        return cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and not (cells.abs() >= EXACT_WHOLE).any())
    return all(
        isinstance(value, float) or (type(value) in (int, Decimal) and abs(value) < EXACT_WHOLE)
        for value in cells.dropna()
    )


def _texts(values: list[Any], places: np.ndarray) -> pd.Categorical:
    """Among lists and objects, a null is unknown. Elsewhere it is a blank."""
    texts = np.array([cell_text(value) for value in values], dtype=object)
    if any(isinstance(value, _NESTED) for value in values):
        texts[[not text and not isinstance(value, str) for text, value in zip(texts, values, strict=True)]] = None
    codes, distinct = pd.factorize(texts)
    return pd.Categorical.from_codes(codes[places], distinct).remove_unused_categories()
