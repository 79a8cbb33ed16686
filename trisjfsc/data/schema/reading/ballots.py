"""Labels that several raters gave: in a row, a file, a column or an entry of a list each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.schema.definition import BY_BLOCK, BY_COLUMN, BY_ENTRY, BY_FILE, Labels
from trisjfsc.data.schema.keys import merged_labels
from trisjfsc.data.schema.printed import Value, structure
from trisjfsc.data.schema.roles import NUMBERED_RATER
from trisjfsc.data.schema.tag_cells import LIST_KEYS
from trisjfsc.data.spelling import as_text, by_text, plain, truth
from trisjfsc.data.table import Table
from trisjfsc.data.votes import Votes

UNNAMED = "(unnamed)"


@dataclass(frozen=True, eq=False)
class Ballots:
    """A table with one rater's labels in each row. Without raters, it is the table itself."""

    table: Table
    labels: Labels  # as they stand in that table
    rows: Ints  # each one's row in the raw table
    slots: Ints  # and its place there, among the raters' columns or the entries of the list
    raters: np.ndarray


def ballots_of(table: Table, labels: Labels) -> Ballots:
    rows, first = np.arange(len(table.frame)), labels.columns[0]
    if labels.votes not in (BY_COLUMN, BY_ENTRY, BY_BLOCK):
        return Ballots(table, labels, rows, np.zeros_like(rows), _raters_of_rows(table, labels))
    found = _in_entries(table, labels) if labels.votes == BY_ENTRY else _in_columns(table, labels)
    rows, slots, raters, *cells = (np.array(each, dtype=object) for each in zip(*found, strict=True))
    long, own = replace(table.holder(first), frame=table.frame[[]]).take(rows.astype(int)), labels.of_one_rater
    long = replace(long, frame=pd.DataFrame(dict(zip(own.columns, cells, strict=True)), dtype="category"), partners=())
    return Ballots(long, own, rows.astype(int), slots.astype(int), raters)


def counted_votes(ballots: Ballots, Y: Floats, items: Ints) -> tuple[Votes, Ints]:
    """The votes, and the ballot of each row of ``Y``. A rater who has several rows for an item gave all their tags."""
    codes, names = pd.factorize(np.where(ballots.raters == "", UNNAMED, ballots.raters))
    numbers, pairs = pd.factorize(items[ballots.rows] * len(names) + codes)
    rows, raters = np.divmod(pairs, len(names))
    Y = merged_labels(Y, numbers)
    voters = np.unique(raters[~np.isnan(Y).all(axis=1)])  # an empty ballot counts for nothing, whoever is named on it
    places = np.minimum(np.searchsorted(voters, raters), max(len(voters) - 1, 0))
    return Votes(tuple(names[voters]) or (UNNAMED,), rows, places, Y, int(items.max()) + 1), numbers


def verdict_of(text: str) -> float | None:
    return {"accept": 1.0, "reject": 0.0}.get(text, truth(text))


def with_verdicts(Y: Floats, column: pd.Series) -> Floats:
    """Each row then says yes or no to its own tag, and nothing of the others."""
    return np.where(Y == 1, by_text(column, verdict_of, float)[:, None], np.nan)


def void_rows(table: Table, labels: Labels) -> Bools:
    """Those that were skipped or rejected, so that their labels say nothing."""
    is_void = np.zeros(len(table.frame), dtype=bool)
    for column, value in labels.void:
        if column in table.frame:
            is_void |= by_text(table.frame[column], plain) == plain(value)
    return is_void


def entries_in(text: str) -> list[dict[str, Value]]:
    """The objects of a list that holds nothing else."""
    value = structure(text)
    entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
    return entries if len(entries) == len(value or ()) else []


def labels_key(entry: dict[str, Value]) -> str:
    """Under which an entry holds its rater's labels; "" if it has none."""
    lists = (key for key in LIST_KEYS if isinstance(entry.get(key), list | dict))
    return next(lists, "") or next((key for key in ("label", "tag") if key in entry), "")


def _raters_of_rows(table: Table, labels: Labels) -> np.ndarray:
    if labels.votes == BY_FILE:
        holder = table.holder(labels.columns[0])
        return np.array([part.name for part in holder.parts], dtype=object)[holder.places()[0]]
    return as_text(table.frame[labels.rater]) if labels.votes else np.array([])


def _in_columns(table: Table, labels: Labels) -> Iterator[tuple[object, ...]]:
    width = len(labels.of_one_rater.columns)
    for slot in range(len(labels.columns) // width):
        names = labels.columns[slot * width : (slot + 1) * width]
        rater = found[0] if labels.votes == BY_BLOCK and (found := NUMBERED_RATER.search(names[0])) else names[0]
        cells = zip(*(as_text(table.frame[name], missing="?") for name in names), strict=True)
        yield from ((row, slot, rater, *texts) for row, texts in enumerate(cells))


def _in_entries(table: Table, labels: Labels) -> Iterator[tuple[object, ...]]:
    for row, text in enumerate(as_text(table.frame[labels.columns[0]])):
        for slot, entry in enumerate(entries_in(text) or [{}]):
            rater, key = entry.get(labels.rater), labels_key(entry)
            if isinstance(rater, dict):
                rater = next((rater[name] for name in ("email", "username", "name", "id") if rater.get(name)), "")
            is_void = any(plain(cell_text(entry.get(name))) == plain(value) for name, value in labels.void)
            yield row, slot, cell_text(rater), cell_text(entry[key]) if key and not is_void else "?"
