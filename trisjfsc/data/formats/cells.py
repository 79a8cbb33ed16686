"""Rows of text as columns. In a large table, columns that can only be numbers are parsed at once."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from trisjfsc.data.arrays import Floats
from trisjfsc.data.formats.frames import EXACT_WHOLE
from trisjfsc.data.spelling import unguarded

BLOCK_CELLS = 1_000_000  # as Python strings, all cells would take four times the memory
MANY_CELLS, MANY_COLUMNS = 20_000, 200
_SURE_FRACTION = re.compile(r"^-?0?\.\d*[1-9]|\.(?!\d{3}$)\d*[1-9]")  # 1.234 may be a thousand, and 1.0 a code
_AS_FLOATS = partial(pc.cast, options=pc.CastOptions(pa.float64()))
_GAPS = pa.array(["", "NA", "N/A", "?", "null", "NULL"], pa.large_string())


class Uncut(NamedTuple):
    """A line of data, with no quotes and no spaces."""

    text: str
    separator: str
    width: int


AnyRow: TypeAlias = tuple[int, list[str] | Uncut]


def cut(row: list[str] | Uncut) -> list[str]:
    return row.text.split(row.separator) if isinstance(row, Uncut) else row


class Cells:
    """Collects rows of one width."""

    def __init__(self, width: int) -> None:
        self.width, self.n_rows = width, 0
        self.first: list[list[str]] = []
        self.waiting: list[list[str] | Uncut] = []
        self.blocks: list[pa.Array] = []  # each column by column

    def add(self, row: list[str] | Uncut) -> None:
        if self.n_rows < 20:
            self.first.append(cut(row))
        self.waiting.append(row)
        self.n_rows += 1
        if len(self.waiting) * self.width > BLOCK_CELLS:
            self._pack()

    def is_blank(self, place: int) -> bool:
        return not any(row[place] for row in self.first) and not pc.max(pc.binary_length(self._column(place))).as_py()

    def frame(self, names: dict[int, str], may_be_numbers: Sequence[bool]) -> tuple[pd.DataFrame, bool]:
        """The columns at these places; and whether any that became numbers has a decimal point."""
        self._pack()
        numbers, texts, has_points = {}, {}, False
        for (place, name), may_be in zip(names.items(), may_be_numbers, strict=True):
            cells, values = self._column(place), None
            if may_be and self.n_rows * self.width >= MANY_CELLS:
                if any(_SURE_FRACTION.search(row[place]) for row in self.first):
                    has_points |= (values := _fractions(cells)) is not None
                elif self.width >= MANY_COLUMNS:
                    values = _whole_numbers(cells)
            if values is None:
                texts[name] = _texts(cells)
            else:
                numbers[name] = values
        if not numbers:
            return pd.DataFrame(texts), False
        block = pd.DataFrame(np.array(list(numbers.values())).T, columns=list(numbers), copy=False)
        return pd.concat([block, pd.DataFrame(texts, block.index)], axis="columns")[list(names.values())], has_points

    def _pack(self) -> None:
        if self.waiting:
            cells = pa.concat_arrays([_flat(list(rows)) for _, rows in groupby(self.waiting, type)])
            self.blocks.append(cells.take(np.arange(len(cells)).reshape(-1, self.width).T.ravel()))
            self.waiting = []

    def _column(self, place: int) -> pa.Array:
        self._pack()
        pieces = [block.slice(place * (n := len(block) // self.width), n) for block in self.blocks]
        return pa.concat_arrays(pieces) if len(pieces) > 1 else pieces[0]


def _flat(rows: list[Any]) -> pa.Array:
    if isinstance(rows[0], Uncut):
        return pc.split_pattern(pa.array([row.text for row in rows], pa.large_string()), rows[0].separator).flatten()
    return pa.array(list(chain.from_iterable(rows)), pa.large_string())


def _fractions(cells: pa.Array) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        return _AS_FLOATS(cells).to_numpy()
    with suppress(pa.ArrowInvalid):
        return _AS_FLOATS(pc.if_else(pc.is_in(cells, _GAPS), None, cells)).to_numpy(zero_copy_only=False)
    return None


def _whole_numbers(cells: pa.Array) -> Floats | None:
    """Only if they would be written in the same way again, so that no code loses a zero."""
    with suppress(pa.ArrowInvalid):
        values = cells.cast(pa.int64())
        if (
            values.cast(cells.type).equals(cells)
            and np.abs(floats := values.to_numpy().astype(float)).max() < EXACT_WHOLE
        ):
            return np.asarray(floats)
    return None


def _texts(cells: pa.Array) -> pd.Categorical:
    encoded = cells.dictionary_encode()
    codes, texts = encoded.indices.to_numpy(), np.array(encoded.dictionary.to_pylist(), dtype=object)
    if pc.any(pc.starts_with(encoded.dictionary, "'")).as_py():
        merged, texts = pd.factorize(np.array([unguarded(text) for text in texts], dtype=object))
        codes = merged[codes]
    return pd.Categorical.from_codes(codes, texts)
