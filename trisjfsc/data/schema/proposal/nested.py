"""Which columns hold objects or vectors."""

from collections import Counter
from collections.abc import Callable, Collection

import pandas as pd

from trisjfsc.data.schema.definition import Nested
from trisjfsc.data.schema.printed import opens_like_structure
from trisjfsc.data.schema.reading.nested import object_in, opened, vector_in
from trisjfsc.data.spelling import is_missing
from trisjfsc.data.table import Table


def with_objects_opened(table: Table, keeps: Callable[[str, pd.Series], bool]) -> tuple[Table, list[Nested]]:
    """All objects are opened, and those inside them, but for the columns that it ``keeps``."""
    found = []
    for name, column in table.frame.select_dtypes("category").items():
        texts = column.cat.categories.tolist()
        if not texts or not all(text.startswith("{") or is_missing(text) for text in texts) or keeps(name, column):
            continue
        objects = list(map(object_in, texts))
        if None not in objects and (keys := tuple(dict.fromkeys(key for each in objects for key in each or ()))):
            found.append(Nested(name, keys))
    if not found:
        return table, []
    table, inner = with_objects_opened(opened(table, found), keeps)
    return table, found + inner


def proposed_vectors(table: Table, leave: Collection[str] = (), as_numbers: Collection[str] = ()) -> list[Nested]:
    return [
        Nested(name, size=size)
        for name, column in table.frame.select_dtypes("category").items()
        if name not in leave and (size := _vector_size(column.cat.categories.tolist(), name in as_numbers))
    ]


def _vector_size(texts: list[str], are_numbers: bool) -> int:
    """0 if the cells are not vectors."""
    if not any(opens_like_structure(text) or text.count(".") > 2 for text in texts[:5]):
        return 0
    given = [text for text in texts if not is_missing(text) and text != "[]"][:50]
    sample = list(filter(None, map(vector_in, given)))
    if len(sample) <= 0.8 * len(given):
        return 0
    [(size, count)] = Counter(map(len, sample)).most_common(1)
    are_whole = all(entry == "..." or float(entry) % 1 == 0 for entries in sample for entry in entries)
    are_answers = not are_numbers and are_whole and (count < 0.8 * len(sample) or size == 1)  # as in [2, 7] and [3]
    return 0 if are_answers else size
