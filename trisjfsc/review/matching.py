"""Finding the rows of decisions that were made on another version or reading of a file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from trisjfsc.data import DataError, Schema
from trisjfsc.data.migrations import as_released
from trisjfsc.review.decisions import Cell, Decision
from trisjfsc.review.identity import Identity


class Line(NamedTuple):
    """A decision, or a suggestion that waited for one, with all that tells its row. See `Identity` for the hashes."""

    cell: Cell  # in the data as it was then
    decision: Decision
    is_waiting: bool
    row: str  # as a person knows it: its number in the file, and its ID
    file: str
    values: str
    mark: str


@dataclass(frozen=True)
class Matched:
    """The lines of a list, in the cells of the present data."""

    decided: dict[Cell, Decision]
    waiting: dict[Cell, Decision]
    left_out: list[Line]  # the decisions whose rows are not there


def matched(lines: Sequence[Line], packed_schema: str, identity: Identity) -> Matched | None:
    """None if the lines belong to other data. ``packed_schema`` is that of the data as it was then, or ""."""
    rows = _rows(lines, identity)
    if None in rows and (then := _read_as_then(packed_schema, identity)):
        rows = [again if row is None else row for row, again in zip(rows, _rows(lines, then), strict=True)]
    # Without IDs, another table may well have a few rows with the same values.
    least = len(lines) / 2 if identity.data.ids is None else min(len(lines), 1)
    if len(rows) - rows.count(None) < least:
        return None
    found = Matched({}, {}, [])
    for line, row in zip(lines, rows, strict=True):
        if row is not None:
            (found.waiting if line.is_waiting else found.decided)[line.cell._replace(row=row)] = line.decision
        elif not line.is_waiting:
            found.left_out.append(line)
    return found


def _rows(lines: Sequence[Line], identity: Identity) -> list[int | None]:
    places = {mark: place for place, mark in enumerate(identity.marks)}

    def row(line: Line) -> int | None:
        if line.mark in places:
            return places[line.mark]
        is_same_table = line.file == identity.file or line.values == identity.values
        return line.cell.row if is_same_table and line.cell.row < len(identity.marks) else None

    return list(map(row, lines))


def _read_as_then(packed_schema: str, identity: Identity) -> Identity | None:
    if not packed_schema:
        return Identity(then) if (then := as_released(identity.data)) else None
    with suppress(DataError):
        schema = Schema.unpacked(packed_schema)
        if schema != identity.data.schema.outline():
            return identity.as_read_by(schema)
    return None
