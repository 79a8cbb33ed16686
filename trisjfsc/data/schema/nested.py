"""Feature columns whose cells hold a vector or an object. Each entry becomes a column."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError, leave_out
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.printed import Value, opens_like_structure, structure
from trisjfsc.data.spelling import distinct_names, is_missing, quoted
from trisjfsc.data.table import Table


def with_objects_opened(table: Table, keeps: Callable[[str, pd.Series], bool]) -> Table:
    """The objects in a column "meta" as columns "meta.id" and so on, but for the columns that it ``keeps``."""
    opened, n_columns = {}, table.frame.shape[1]
    for name, column in _text_columns(table):
        texts = column.cat.categories.tolist()
        if not texts or not all(text.startswith("{") or is_missing(text) for text in texts) or keeps(name, column):
            continue
        values = [[] if is_missing(text) else structure(text) for text in texts]
        objects = [value if isinstance(value, dict) else {} for value in values]
        keys = list(dict.fromkeys(key for each in objects for key in each))
        if keys and all(value == [] or isinstance(value, dict) for value in values):
            n_columns += len(keys)
            check_shape(table.name, len(column), n_columns)
            opened[name] = pd.DataFrame({f"{name}.{key}": _field(objects, key, column) for key in keys})
    return with_objects_opened(replace(_with_opened(table, opened), untyped=True), keeps) if opened else table


def with_vectors_opened(
    table: Table, leave: Collection[str], as_numbers: Collection[str] = (), is_strict: bool = True
) -> tuple[Table, dict[str, int]]:
    """The vectors in a column "embedding" as columns "embedding 1" and so on; and the size of each vector.

    A column with a broken vector is refused if ``is_strict``, and otherwise left as it is.
    """
    opened, n_columns = {}, table.frame.shape[1]
    for name, column in _text_columns(table):
        vectors = None
        with suppress(*[] if is_strict else [DataError]):
            vectors = None if name in leave else _vectors(table, name, n_columns, name in as_numbers)
        if vectors is not None:
            n_columns += vectors.shape[1]
            names = [f"{name} {place + 1}" for place in range(vectors.shape[1])]
            opened[name] = pd.DataFrame(vectors[column.array.codes], columns=names, copy=False)
    return _with_opened(table, opened), {name: frame.shape[1] for name, frame in opened.items()}


def _text_columns(table: Table) -> list[tuple[str, pd.Series]]:
    return [(name, table.frame[name]) for name, dtype in table.frame.dtypes.items() if dtype == "category"]


def _field(objects: list[dict[str, Value]], key: str, column: pd.Series) -> pd.Categorical:
    codes, texts = pd.factorize(np.array([*(cell_text(each.get(key)) for each in objects), ""], dtype=object))
    return pd.Categorical.from_codes(codes[column.array.codes], texts).remove_unused_categories()


def _vectors(table: Table, name: str, n_columns: int, are_numbers: bool) -> np.ndarray | None:
    """A row for each distinct cell, and a last one of NaN. None if the cells are not vectors."""
    column = table.frame[name]
    texts = column.cat.categories.tolist()
    if not any(opens_like_structure(text) or text.count(".") > 2 for text in texts[:5]):
        return None
    given = [at for at, text in enumerate(texts) if not is_missing(text) and text != "[]"]
    sample = [entries for at in given[:50] if (entries := _entries(texts[at]))]
    if len(sample) <= 0.8 * len(given[:50]):
        return None
    [(size, count)] = Counter(map(len, sample)).most_common(1)
    are_whole = all(entry == "..." or float(entry) % 1 == 0 for entries in sample for entry in entries)
    if not are_numbers and are_whole and (count < 0.8 * len(sample) or size == 1):
        return None  # whole numbers in lists of many lengths are several answers
    check_shape(f"{table.name}, with the vectors in column {quoted(name)},", len(column), n_columns + size)
    vectors = np.full((len(texts) + 1, size), np.nan)
    for at in given:
        entries = _entries(texts[at])
        if entries is None or len(entries) != size or "..." in entries:
            cause = "is printed only in part" if entries and "..." in entries else f"is not {size:,} numbers"
            raise DataError(
                f"{table.place(int((column.array.codes == at).argmax()), name)}: column {quoted(name)} holds vectors, "
                f"but {quoted(texts[at])} {cause}. Write every vector in full, or leave the column out with "
                f"roles={{{name!r}: 'ignore'}}.",
                remedies=[leave_out(name)],
            )
        vectors[at] = np.array(entries, dtype=float)
    return vectors


def _entries(text: str) -> list[str] | None:
    """The numbers of a printed vector, or of one with no brackets and at least three fractions."""
    if opens_like_structure(text):
        value = structure(text)
        value = value[0] if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list) else value
    else:
        value = [*text.replace(",", " ").replace(";", " ").split()] if text.count(".") > 2 else None
    if not isinstance(value, list) or any(isinstance(entry, list | dict) for entry in value):
        return None
    entries = ["nan" if entry in (None, "NA") else str(entry) for entry in value]
    try:
        np.array([entry for entry in entries if entry != "..."], dtype=float)
    except ValueError:
        return None
    return entries


def _with_opened(table: Table, opened: dict[str, pd.DataFrame]) -> Table:
    if not opened:
        return table
    frame = pd.concat([opened.get(name, column) for name, column in table.frame.items()], axis="columns")
    if frame.columns.has_duplicates:
        frame.columns = distinct_names(frame.columns)
    partners = tuple(replace(each, frame=_with_opened(each, opened).frame) for each in table.partners)
    return replace(table, frame=frame, partners=partners)
