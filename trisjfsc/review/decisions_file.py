"""The list of decisions: a CSV file with a line for each cell. It may be sorted, or saved by a spreadsheet.

| Column | Holds |
|---|---|
| `part`, `row`, `id` | The row, as its file numbers it. `part` and `id` are there if the data has them. |
| `label` | Its name. A decision on a name that is not now a label waits until it is. |
| `decision` | `added`, `removed`, `filled in`, `confirmed`; or `waiting`, with `decided` empty, for an open flag. |
| `given`, `decided` | The cell before and after. To change a decision, set `decided` to 0 or 1. |
| `chance` | That the cell was wrong, as the audit had it then. |
| `checked` | 1 for an answer to a suggestion, from which the audit learns. |
| `position` | The row's place in the data, from 1. |
| `mark` | A hash of the row's cells but for its labels. |
| `belongs_to` | Two hashes: of the files, and of all that is not a label. |
| `format` | `trisjfsc decisions 2`. Newer versions are refused. Version 1 has no `checked`, `mark` or `schema`. |
| `schema` | On one line, the packed `Schema`. |

Each line finds its own row, also after rows were added, sorted or mended, or roles changed: by its `mark`, or by its
`position` if one of the hashes in `belongs_to` matches. Rows that are not found are sought again in the files as the
`schema` reads them. A decision whose row has changed, is gone or cannot be told from its twins is left out, and named.
On a corrected file the decisions hold, but the checks begin anew.

A list is refused whole if a line is damaged, or if it belongs to other data: none of its lines match or, without IDs,
fewer than half.
"""

import csv
import io
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data import DataError, Dataset, Source
from trisjfsc.data.export import csv_bytes
from trisjfsc.data.migrations import migrated_decision
from trisjfsc.data.spelling import quoted, unguarded
from trisjfsc.review.decisions import Cell, Decision, Decisions, outcomes
from trisjfsc.review.identity import Identity
from trisjfsc.review.label_audit import row_names
from trisjfsc.review.matching import Line, Matched, matched

FORMAT, VERSION = "trisjfsc decisions", 2
WAITING = "waiting"
_NEEDED = ("row", "label", "decided", "chance", "position", "belongs_to", "format")
_LONGEST_CELL = 32_767  # that a spreadsheet keeps whole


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
            checked=table["checked"].to_numpy(int),
        )
    )


def decisions_bytes(
    decisions: Decisions, identity: Identity, suggested: Mapping[Cell, Decision] | None = None
) -> bytes:
    """The content of the list's file: the decisions, and then those of the ``suggested`` changes that still wait."""
    data = identity.data
    table = decisions_table(decisions, data)
    if waiting := {cell: each for cell, each in (suggested or {}).items() if cell not in decisions.cells}:
        table = pd.concat([table, decisions_table(Decisions(waiting), data).assign(decision=WAITING, decided=np.nan)])
    table = table.assign(
        position=table.index + 1,
        mark=[identity.marks[row] for row in table.index],
        belongs_to=f"{identity.file}-{identity.values}",
        format=f"{FORMAT} {VERSION}",
        schema="",
    )
    if len(data.schema.packed) <= _LONGEST_CELL:
        table.iloc[:1, -1] = data.schema.packed
    return csv_bytes(table)


def read_decisions(file: Source, identity: Identity) -> Matched:
    """The lines of a list, matched to the rows of this data one by one.

    Raises:
        DataError: If the list is damaged or too new, or belongs to other data.
    """
    records, lines = _records(file), dict[tuple[str, Cell], Line]()
    for number, record in records:
        _check_format(file.name, record["format"].strip(), number)
        try:
            line = _line(record, identity)
        except ValueError:
            raise DataError(
                f"{file.name}, line {number}: decided must be 0 or 1, and row, position and chance must stay as "
                "they were written. Mend that line, or delete it."
            ) from None
        earlier = lines.get((line.file, line.cell))
        if earlier is None or earlier.is_waiting:
            lines[line.file, line.cell] = line
        elif not line.is_waiting and earlier.decision.value != line.decision.value:
            raise DataError(f"{file.name}, line {number}: an earlier line decides this cell the other way. Delete one.")
    packed = max((record["schema"].strip() for _, record in records), default="")
    if found := matched(list(lines.values()), packed, identity):
        return replace(found, decided=Decisions.taken_up(found.decided, identity.data))
    raise DataError(
        f"{file.name} belongs to other data than {identity.data.name}, or to another sheet, key or meaning of its "
        "labels. Upload the file that it was made for, or the corrected copy, and read it as you did then."
    )


def _line(record: Mapping[str, str], identity: Identity) -> Line:
    """Raises ValueError."""
    file, _, values = record["belongs_to"].strip().partition("-")
    row, number, mark = _whole(record["position"]) - 1, _whole(record["row"]), record["mark"].strip()
    is_waiting = record.get("decision", "").strip() == WAITING and not record["decided"].strip()
    value = 1 - _whole(record.get("given", "").strip() or "0") if is_waiting else _whole(record["decided"])
    chance = float(record["chance"].replace(",", ".") or 0)
    is_in_place = file != identity.file or identity.numbers[row : row + 1] == [number]
    if not (row >= 0 and value in (0, 1) and 0 <= chance <= 1 and is_in_place):
        raise ValueError
    label = unguarded(record["label"])
    if label not in identity.data.label_names:
        label = unguarded(record["label"].strip())
    known_as = [str(number), *(unguarded(record.get(key, "").strip()) for key in ("id", "part"))]
    title = " · ".join(filter(None, known_as))
    is_check = _whole(record.get("checked", "").strip() or "0") == 1 and record.get("given", "").strip()
    questioned = int(_whole(record["given"]) == 1) if is_check else None
    return Line(Cell(row, label), Decision(value, chance, questioned), is_waiting, title, file, values, mark)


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
