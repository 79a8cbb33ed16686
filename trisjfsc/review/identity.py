"""Knowing a table and its rows again, after its file was corrected, mended, extended, sorted or read in another way."""

import hashlib
from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from trisjfsc.data import DataError, Dataset, Edits, Schema, load
from trisjfsc.data.dataset import digest
from trisjfsc.data.schema.definition import NAMES
from trisjfsc.data.spelling import as_text
from trisjfsc.review.label_audit import row_names

_DIGITS = 16


class Identity:
    """The hashes by which a data set is known. They stand in users' lists of decisions, so they must not change."""

    def __init__(self, data: Dataset) -> None:
        self.data = data.with_all_labels()  # decisions hold whichever of them are in use

    @cached_property
    def file(self) -> str:
        """Equal for readings of the same bytes that have the same rows, whatever the labels and roles."""
        provenance = self.data.provenance
        if provenance is None or not provenance.files:
            return self.data.fingerprint[:_DIGITS]
        contents = sorted(digest(file.content) for file in provenance.files)
        sheets = [part.sheet for part in provenance.parts]
        # Parts of one size can change places when their files are renamed.
        order = [digest(part.source.content) for part in provenance.parts if part.source]
        return digest(*contents, *sheets, *order, np.array(self.numbers, dtype="<i8"), self._meanings)[:_DIGITS]

    @cached_property
    def values(self) -> str:
        """Of all that is not a label, and so equal for a file and its corrected copy."""
        hashes = [
            digest(column.to_numpy("<f8", na_value=np.inf) if column.dtype.kind == "f" else "\0".join(as_text(column)))
            for _, column in self.data.frame[self._columns].items()
        ]
        return digest(*hashes, self._meanings)[:_DIGITS]

    @cached_property
    def numbers(self) -> list[int]:
        """Of the rows, as their file shows them."""
        return row_names(self.data)["row"].tolist()

    @cached_property
    def marks(self) -> list[str]:
        """A hash of each row's cells, wherever the row stands.

        Twins differ only in their labels and their order. So a twin's mark also holds its tags, its place among its
        twins and their number: if any of those changes, it is better lost than taken for another.
        """
        data = self.data
        cells = data.frame[sorted(self._columns)]
        is_number = np.array([kind.kind == "f" for kind in cells.dtypes], dtype=bool)
        numbers = cells.loc[:, is_number].to_numpy("<f8", na_value=np.inf)
        # A category's usual spelling may change with the other rows.
        texts = [[text.casefold() for text in as_text(column)] for _, column in cells.loc[:, ~is_number].items()]
        start = repr((list(cells), data.label_format.meanings))
        first = hashlib.sha256(start.encode()).digest()
        rows = [
            hashlib.sha256(first + values.tobytes() + "\0".join(words).encode()).hexdigest()
            for values, *words in zip(numbers, *texts, strict=True)
        ]
        counts, seen, names = Counter(rows), Counter[str](), np.array(data.label_names)
        for place, row in enumerate(rows):
            if counts[row] > 1:
                seen[row] += 1
                rows[place] = digest(row, f"{seen[row]} of {counts[row]}", *sorted(names[data.Y[place] == 1]))
        return [f"r{row[:_DIGITS]}" for row in rows]  # the letter keeps a spreadsheet from reading a number

    def as_read_by(self, schema: Schema) -> Self | None:
        """The same rows as an earlier schema reads them. None if it cannot, or turns the meaning of a label round."""
        data, labels = self.data, schema.labels
        if not (labels and data.provenance and data.provenance.files):
            return None
        if labels.form == NAMES:  # new rows may have new tags
            labels = replace(labels, tags=tuple(dict.fromkeys([*labels.tags, *data.label_format.tags])))
        try:
            then = load(*data.provenance.files, schema=replace(schema, labels=labels, edits=data.choices), embed=False)
        except DataError:
            return None
        if not np.array_equal(then.row_numbers, data.row_numbers):
            return None
        _, now, before = np.intersect1d(data.label_names, then.label_names, return_indices=True)
        if (data.Y[:, now] == 1 - then.Y[:, before]).any():
            return None
        return type(self)(then)

    @property
    def _columns(self) -> list[str]:
        """Those that no correction changes."""
        joined = self.data.label_format.joined
        changing = (self.data.label_format.verdict, *(joined.columns if joined else ()))
        return [name for name in self.data.input_columns if name not in changing]

    @property
    def _meanings(self) -> str:
        return Edits(label_values=self.data.choices.label_values).to_json()
