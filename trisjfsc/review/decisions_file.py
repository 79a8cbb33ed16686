"""The list of decisions as a CSV file, which docs/review.md describes."""

import csv
import io
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from trisjfsc.data import DataError, Dataset, Edits, Schema, Source, load
from trisjfsc.data.dataset import digest
from trisjfsc.data.export import csv_bytes
from trisjfsc.data.migrations import migrated_decision
from trisjfsc.data.spelling import as_text, quoted, unguarded
from trisjfsc.review.decisions import Cell, Decision, Decisions, outcomes
from trisjfsc.review.label_audit import row_names

FORMAT, VERSION = "trisjfsc decisions", 2
_NEEDED = ("row", "label", "decided", "chance", "position", "belongs_to", "format")
_DIGITS = 16
_LONGEST_CELL = 32_767  # that a spreadsheet keeps whole


class Owner(NamedTuple):
    """Tells which data a list belongs to."""

    file: str  # equal for readings of the same bytes that have the same rows, whatever the labels and roles
    values: str  # of all that is not a label, and so equal for a file and its corrected copy

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(_file_identity(data), _values_identity(data))


def decisions_table(decisions: Decisions, data: Dataset) -> pd.DataFrame:
    """The decisions as a person reads them. Those on injected noise are left out. The index holds the rows' places."""
    table = decisions.table(data)
    return (
        row_names(data)
        .iloc[table["row"]]
        .assign(
            label=np.array(data.label_names, dtype=object)[table["label"]],
            decision=outcomes(table).to_numpy(),
            given=table["given"].to_numpy(),
            decided=table["value"].to_numpy(),
            chance=table["chance"].to_numpy().round(3),
        )
    )


def decisions_bytes(decisions: Decisions, data: Dataset, owner: Owner | None = None) -> bytes:
    """The content of the list's file. The data's ``owner``, if it is known, saves hashing the data again."""
    table, belongs_to = decisions_table(decisions, data), "-".join(owner or Owner.of(data))
    table = table.assign(position=table.index + 1, belongs_to=belongs_to, format=f"{FORMAT} {VERSION}", schema="")
    if len(data.schema.packed) <= _LONGEST_CELL:
        table.iloc[:1, -1] = data.schema.packed
    return csv_bytes(table)


def read_decisions(file: Source, data: Dataset) -> dict[Cell, Decision]:
    """The decisions in a list, as a step for `Decisions.after`.

    Raises
    ------
    DataError
        If the list is damaged or too new, or was made neither for this data's files nor for the files of which
        they are a corrected copy.
    """
    records = _records(file)
    same_file, same_values = owner = Owner.of(data)
    if not any(set(owner) & set(record["belongs_to"].strip().split("-")) for _, record in records):
        packed = max((record["schema"].strip() for _, record in records), default="")
        same_values = _values_by_schema(data, packed) or same_values
    numbers, step = row_names(data)["row"].tolist(), dict[Cell, Decision]()
    for line, record in records:
        _check_format(file.name, record["format"].strip(), line)
        its_file, _, its_values = record["belongs_to"].strip().partition("-")
        if its_file != same_file and its_values != same_values:
            raise DataError(
                f"{file.name} belongs to other data than {data.name}, or to another sheet, key or meaning of its "
                "labels. Upload the file that it was made for, or the corrected copy, and read it as you did then."
            )
        try:
            row, value = _whole(record["position"]) - 1, [0, 1].index(_whole(record["decided"]))
            chance = float(record["chance"].replace(",", ".") or 0)
            fits = 0 <= row < len(numbers) and 0 <= chance <= 1
            fits = fits and (its_file != same_file or _whole(record["row"]) == numbers[row])
        except ValueError:
            fits = False
        if not fits:
            raise DataError(
                f"{file.name}, line {line}: decided must be 0 or 1, and row, position and chance must stay as they "
                "were written. Mend that line, or delete it."
            )
        name = unguarded(record["label"])
        cell = Cell(row, name if name in data.label_names else unguarded(record["label"].strip()))
        if cell in step and step[cell].value != value:
            raise DataError(f"{file.name}, line {line}: an earlier line decides this cell the other way. Delete one.")
        step[cell] = Decision(value, chance)
    return step


def _records(file: Source) -> list[tuple[int, dict[str, str]]]:
    """Each line that is not blank, with its number. A spreadsheet may have saved them with another separator."""
    refusal = DataError(f"{file.name} is not a list of decisions. Give the one that Suspect rows downloaded.")
    try:
        text = file.text()
        separator = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.DictReader(io.StringIO(text), delimiter=separator, restval="")
        reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
        if not set(_NEEDED) <= set(reader.fieldnames):
            raise refusal
        return [
            (reader.line_num, migrated_decision(record))
            for record in reader
            if any(str(cell).strip() for cell in record.values())
        ]
    except (csv.Error, DataError):
        raise refusal from None


def _whole(text: str) -> int:
    return int(text.strip().removesuffix(".0"))


def _check_format(name: str, text: str, line: int) -> None:
    version = text.removeprefix(f"{FORMAT} ")
    if version == text or not version.isdecimal():
        raise DataError(f"{name}, line {line} is cut short or damaged: its format is {quoted(text)}. Delete that line.")
    if version not in map(str, range(1, VERSION + 1)):
        raise DataError(
            f"{name} has format version {quoted(version)}, and this release reads {VERSION}. Upgrade trisjfsc."
        )


def _file_identity(data: Dataset) -> str:
    provenance = data.provenance
    if provenance is None or not provenance.files:
        return data.fingerprint[:_DIGITS]
    contents = sorted(digest(file.content) for file in provenance.files)
    sheets = [part.sheet for part in provenance.parts]
    rows = row_names(data)["row"].to_numpy(dtype="<i8")
    # Parts of one size can change places when their files are renamed.
    order = [digest(part.source.content) for part in provenance.parts if part.source]
    return digest(*contents, *sheets, *order, rows, _meanings(data))[:_DIGITS]


def _values_identity(data: Dataset) -> str:
    hashes = [
        digest(column.to_numpy("<f8", na_value=np.inf) if column.dtype.kind == "f" else "\0".join(as_text(column)))
        for _, column in data.features.items()
    ]
    return digest(*hashes, _meanings(data))[:_DIGITS]


def _values_by_schema(data: Dataset, packed: str) -> str | None:
    """A corrected copy may be read with other roles. By the list's own schema, it has the values that it had."""
    with suppress(DataError):
        schema = replace(Schema.unpacked(packed), edits=data.choices)
        if data.provenance and schema.labels:
            again = load(*data.provenance.files, schema=schema)
            is_alike = schema.labels.meanings == data.label_format.meanings
            return _values_identity(again) if is_alike and np.array_equal(again.row_numbers, data.row_numbers) else None
    return None


def _meanings(data: Dataset) -> str:
    return Edits(label_values=data.choices.label_values).to_json()
