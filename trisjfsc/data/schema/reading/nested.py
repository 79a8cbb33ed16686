"""Feature columns whose cells hold a vector or an object. Each entry becomes a column."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError, leave_out
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.definition import Nested
from trisjfsc.data.schema.printed import Value, opens_like_structure, structure
from trisjfsc.data.spelling import distinct_names, is_missing, quoted
from trisjfsc.data.table import Table


def opened(table: Table, nested: Collection[Nested]) -> Table:
    """The objects in a column "meta" as "meta.id" and so on, and the vectors in "v" as "v 1" and so on."""
    frames, n_columns = {}, table.frame.shape[1]
    for each in nested:
        n_columns += len(each.keys) + each.size
        check_shape(f"{table.name}, with the entries of column {quoted(each.name)},", len(table.frame), n_columns)
        frames[each.name] = _fields(table, each) if each.keys else _vectors(table, each)
    are_untyped = any(each.keys for each in nested)
    return replace(_with_frames(table, frames), untyped=table.untyped or are_untyped)


def object_in(text: str) -> dict[str, Value] | None:
    """None if the cell holds something else. One that is missing has no keys."""
    value = [] if is_missing(text) else structure(text) if text.startswith("{") else None
    return value if isinstance(value, dict) else {} if value == [] else None


def vector_in(text: str) -> list[str] | None:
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


def _fields(table: Table, nested: Nested) -> pd.DataFrame:
    cells, objects = table.frame[nested.name].array, []
    for at, text in enumerate(cells.categories):
        if (found := object_in(text)) is None:
            raise _refusal(table, nested, at, "is not one")
        objects.append(found)
    columns = {}
    for name, key in zip(nested.columns, nested.keys, strict=True):
        if not any(key in each for each in objects):  # then the column is lacking, and not blank
            continue
        codes, texts = pd.factorize(np.array([*(cell_text(each.get(key)) for each in objects), ""], dtype=object))
        columns[name] = pd.Categorical.from_codes(codes[cells.codes], texts).remove_unused_categories()
    return pd.DataFrame(columns, table.frame.index)


def _vectors(table: Table, nested: Nested) -> pd.DataFrame:
    cells = table.frame[nested.name].array
    vectors = np.full((len(cells.categories) + 1, nested.size), np.nan)
    for at, text in enumerate(cells.categories):
        if is_missing(text) or text == "[]":
            continue
        if (entries := vector_in(text)) is None or "..." in entries:
            raise _refusal(table, nested, at, "is printed only in part" if entries else "is not one")
        if len(entries) != nested.size:
            raise _refusal(table, nested, at, f"has {len(entries):,} entries")
        vectors[at] = np.array(entries, dtype=float)
    return pd.DataFrame(vectors[cells.codes], columns=nested.columns, copy=False)


def _refusal(table: Table, nested: Nested, at: int, cause: str) -> DataError:
    name, cells = nested.name, table.frame[nested.name].array
    holds = "objects" if nested.keys else f"vectors of {nested.size:,} numbers"
    return DataError(
        f"{table.place(int((cells.codes == at).argmax()), name)}: column {quoted(name)} holds {holds}, but "
        f"{quoted(cells.categories[at])} {cause}. Write each in full.",
        remedies=[leave_out(name)],
    )


def _with_frames(table: Table, frames: Mapping[str, pd.DataFrame]) -> Table:
    if not frames:
        return table
    frame = pd.concat([frames.get(name, column) for name, column in table.frame.items()], axis="columns")
    if frame.columns.has_duplicates:
        frame.columns = distinct_names(frame.columns)
    return replace(table, frame=frame, partners=tuple(_with_frames(each, frames) for each in table.partners))
