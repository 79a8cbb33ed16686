"""Labels that are written as one column of tags, such as "cat;dog"."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import check_shape
from trisjfsc.data.spelling import UNKNOWN, as_text, counted, quoted
from trisjfsc.data.table import Table
from trisjfsc.data.tables.column_types import usual_spellings
from trisjfsc.data.tables.tag_cells import split_tags


@dataclass(frozen=True, eq=False)
class Tags:
    Y: Floats
    names: list[str]
    separator: str
    notes: list[str]


def read_tags(table: Table, column: str) -> Tags:
    """A blank cell has no labels. In a cell with "?", all are unknown."""
    codes, texts = pd.factorize(as_text(table.frame[column], missing="?"))
    is_unknown = np.array([text.lower() in UNKNOWN for text in texts])
    separator, lists = split_tags(
        [text if not unknown else "" for text, unknown in zip(texts, is_unknown, strict=True)]
    )
    counts = Counter[str]()
    for tags, count in zip(lists, np.bincount(codes), strict=True):
        counts.update(dict.fromkeys(tags, count))
    if not counts or (
        all(re.fullmatch(r"[-+]?\d*\.?\d+", tag) for tag in counts) and any("." in tag for tag in counts)
    ):
        raise DataError(
            f"{table.name}: column {quoted(column)} holds {'measurements' if counts else 'nothing'}, and no labels. "
            "Choose yes/no columns, or one column of tags such as cat;dog."
        )
    usual = usual_spellings(counts)
    names = sorted(set(usual.values()), key=lambda name: (name.zfill(20) if name.isdigit() else name.casefold(), name))
    check_shape(table.name, len(codes), len(names) + table.frame.shape[1])
    places = {name: place for place, name in enumerate(names)}
    sets = np.zeros((len(texts), len(names)))
    for row, tags in zip(sets, lists, strict=True):
        row[[places[usual[tag]] for tag in tags]] = 1
    sets[is_unknown] = np.nan
    how = f"split at {separator!r}" if separator else "one to a row"
    notes = [f"The labels are the {counted(len(names), 'tag')} in column {quoted(column)}, {how}."]
    if len(names) < len(usual):
        notes.append("Tags that differ only in letter case or spacing are taken as one.")
    return Tags(sets[codes], names, separator or ";", notes)
