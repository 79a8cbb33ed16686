"""Which cells change, and to what."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats import grid_of
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.schema.definition import BY_BLOCK, BY_COLUMN, BY_ENTRY, COLUMNS, NAMES, Labels
from trisjfsc.data.schema.reading.ballots import verdict_of
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.answers import new_answer
from trisjfsc.review.corrected.ballots import ColumnsGrid, EntryGrid, write_entries
from trisjfsc.review.corrected.nested import NestedGrid
from trisjfsc.review.corrected.spread import SpreadGrid
from trisjfsc.review.corrected.tag_styles import AnswerStyle, NameStyle

Place: TypeAlias = tuple[Grid, int]  # a part, and a line of it
N_EXAMPLES = 15  # cells that vote on a spelling


def differs(one: Floats, two: Floats) -> Bools:
    return (one != two) & ~(np.isnan(one) & np.isnan(two))


def rewritten(data: Dataset, wanted: Floats, provenance: Provenance) -> dict[Source, bytes]:
    """The new content of each unpacked file that changes. ``data`` has all the rows of the files."""
    grids = [_grid(part, data, provenance) for part in provenance.parts]
    rows = [(grid, line) for grid in grids for line in grid.part.lines.tolist()]
    if (votes := data.votes) is None:
        cells: Iterator[tuple[int, Place]] = zip(provenance.row_items.tolist(), rows, strict=True)
    else:  # each ballot takes the place of an item
        cells = _ballot_cells(data.label_format, provenance, rows)
        is_changed = differs(wanted, data.Y)[votes.rows] & ~np.isnan(votes.Y).all(axis=1, keepdims=True)
        data, wanted = replace(data, Y=votes.Y), np.where(is_changed, wanted[votes.rows], votes.Y)
        if data.label_format.votes == BY_BLOCK:
            provenance = replace(provenance, label_columns=data.label_format.tags)
            data = replace(data, schema=replace(data.schema, labels=data.label_format.of_one_rater))
    places = defaultdict[int, list[Place]](list)
    for item, place in cells:
        places[item].append(place)
    places.pop(-1, None)
    write = {COLUMNS: _write_columns, NAMES: _write_names}.get(data.label_format.form, _write_answers_in_one_cell)
    (_write_verdicts if data.label_format.verdict else write)(data, wanted, provenance, places)
    views = dict.fromkeys(grid for found in places.values() for grid, _ in found)
    for grid in grids if data.label_format.votes == BY_ENTRY else ():
        own = [view for view in views if isinstance(view, EntryGrid) and view.outer is grid]
        write_entries(own, provenance.label_columns[0])
    joined = data.label_format.joined
    if joined and all(grid.has_column(joined.columns[0]) for grid in grids):
        listed = replace(
            data, Y=np.nan_to_num(data.Y), schema=replace(data.schema, labels=joined), label_names=[*joined.tags]
        )
        _write_names(listed, np.nan_to_num(wanted), replace(provenance, label_columns=joined.columns), places)
    contents: dict[Source, bytes] = {}
    for grid in grids:
        if grid.is_changed:
            contents[grid.source] = grid.applied_to(contents.get(grid.source, grid.source.content))
    return contents


def _grid(part: Part, data: Dataset, provenance: Provenance) -> Grid:
    grid = grid_of(part)
    if not all(map(grid.has_column, provenance.label_columns)):
        grid = NestedGrid(grid)
    if len(data.tag_columns) > 1 and data.label_format.votes not in (BY_COLUMN, BY_BLOCK):
        return SpreadGrid(grid, provenance.label_columns, dict(data.label_format.meanings))
    return grid


def _ballot_cells(labels: Labels, provenance: Provenance, rows: list[Place]) -> Iterator[tuple[int, Place]]:
    @cache
    def view(grid: Grid, slot: int) -> Grid:
        names = labels.tags if labels.votes == BY_BLOCK else provenance.label_columns[:1]
        if labels.votes in (BY_COLUMN, BY_BLOCK):
            return ColumnsGrid(grid, dict(zip(names, provenance.label_columns[slot * len(names) :], strict=False)))
        return EntryGrid(grid, slot) if labels.votes == BY_ENTRY else grid

    for row, slot, ballot in [] if provenance.ballots is None else provenance.ballots.tolist():
        yield ballot, (view(rows[row][0], slot), rows[row][1])


def _write_columns(data: Dataset, wanted: Floats, provenance: Provenance, places: dict[int, list[Place]]) -> None:
    columns = provenance.label_columns
    # The part that holds each item; 0 for one that was merged from several rows.
    homes = np.array([id(places[item][0][0]) if len(places[item]) == 1 else 0 for item in range(len(wanted))])

    def spellings(grid: Grid, label: int, value: float) -> Iterator[Counter[str]]:
        """How the value is spelled in this column, then in the others; in this part, then in all."""
        for rows in (homes == id(grid), homes != 0):
            for other in (label, *range(len(columns))):
                items = np.flatnonzero(rows & ~differs(data.Y[:, other], np.array(value)))[:N_EXAMPLES]
                yield Counter(part.get(line, columns[other]) for item in items for part, line in places[item])

    @cache
    def spelling(grid: Grid, label: int, code: float) -> str | None:
        if code == 1 and data.label_format.are_counts:
            return "1"  # any other count would be made up
        return next(
            (votes.most_common(1)[0][0] for votes in spellings(grid, label, code if code >= 0 else np.nan) if votes),
            None,
        )

    for item, label in np.argwhere(differs(wanted, data.Y)).tolist():
        value = wanted[item, label]
        for grid, line in places[item][: 1 if value == 1 else None]:
            old, text = grid.get(line, columns[label]), spelling(grid, label, np.nan_to_num(value, nan=-1))
            if (text := new_answer(old, value, data.label_format) if text is None else text) != old:
                grid.set(line, columns[label], text)


def _write_verdicts(data: Dataset, wanted: Floats, provenance: Provenance, places: dict[int, list[Place]]) -> None:
    """A tag that has no row yet gets a copy of the item's last."""
    tags, verdicts = provenance.label_columns[0], data.label_format.verdict
    words = {
        verdict_of(text): text
        for found in places.values()
        for grid, line in found
        if (text := grid.get(line, verdicts))
    }
    for item, label in np.argwhere(differs(wanted, data.Y)).tolist():
        name, value = data.label_names[label], wanted[item, label]
        word = "?" if np.isnan(value) else words.get(value, str(int(value)))
        own = [(grid, line) for grid, line in places[item] if provenance.spellings.get(grid.get(line, tags)) == name]
        for grid, line in own:
            grid.set(line, verdicts, word)
        if not own:
            grid, line = places[item][-1]
            grid.copies[line].append({tags: name, verdicts: word})


def _cells(column: str, places: dict[int, list[Place]]) -> dict[int, list[str]]:
    return {item: [grid.get(line, column) for grid, line in found] for item, found in places.items()}


def _write_answers_in_one_cell(
    data: Dataset, wanted: Floats, provenance: Provenance, places: dict[int, list[Place]]
) -> None:
    column = provenance.label_columns[0]
    cells, changes = _cells(column, places), differs(wanted, data.Y)
    style = AnswerStyle(data, provenance, cells)
    for item in np.flatnonzero(changes.any(axis=1)).tolist():
        for (grid, line), text in zip(places[item], cells[item], strict=True):
            grid.set(line, column, style.written(text, wanted[item], changes[item]))


def _write_names(data: Dataset, wanted: Floats, provenance: Provenance, places: dict[int, list[Place]]) -> None:
    column = provenance.label_columns[0]
    cells = _cells(column, places)
    style = NameStyle(data, provenance.spellings, cells)
    has_a_row_a_tag = style.has_one_tag_a_cell and any(len(found) > 1 for found in places.values())
    for item in np.flatnonzero(differs(wanted, data.Y).any(axis=1)).tolist():
        unknown, (grid, line) = np.isnan(wanted[item]), places[item][0]
        if unknown.any() and not unknown.all():
            raise DataError(
                f"{grid.place(line)}: a list of tags cannot say that only some labels are unknown. Decide each of "
                "them, or give each label a column."
            )
        if unknown.all():
            for grid, line in places[item]:
                grid.set(line, column, style.unknown)
            continue
        tags = [data.label_names[label] for label in np.flatnonzero(wanted[item])]
        held = {tag for text in cells[item] for tag in style.labels(text)}
        write = _write_a_row_a_tag if has_a_row_a_tag else _write_lists
        write(
            style, column, dict(zip(places[item], cells[item], strict=True)), tags, [t for t in tags if t not in held]
        )


def _write_lists(style: NameStyle, column: str, cells: dict[Place, str], tags: list[str], added: list[str]) -> None:
    """Of an item's rows, each loses the tags that are removed, and the first takes those that are added."""
    for (grid, line), text in cells.items():
        new = [tag for tag in style.labels(text) if tag in tags] + added
        if new != style.labels(text) or not new:
            grid.set(line, column, style.written(text, new))
        added = []


def _write_a_row_a_tag(
    style: NameStyle, column: str, cells: dict[Place, str], tags: list[str], added: list[str]
) -> None:
    """Rows that lose their tag take a new one, or go. An item without tags keeps one row, with a blank."""
    spare = [place for place, text in cells.items() if not set(style.labels(text)) & set(tags)]
    model, n_rows = next((place for place in reversed(cells) if place not in spare), next(iter(cells))), len(cells)
    for grid, line in reversed(spare[len(added) :]):
        blank = style.written(cells[grid, line], [])
        if (n_rows := n_rows - 1) > 0:
            grid.delete_row(line, column, blank)
        else:
            grid.set(line, column, blank)
    for (grid, line), tag in zip(spare, added, strict=False):
        grid.set(line, column, style.written(cells[grid, line], [tag]))
    for tag in added[len(spare) :]:
        model[0].copy_row(model[1], column, style.written(cells[model], [tag]))
