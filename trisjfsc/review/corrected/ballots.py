"""One rater's labels, of several in a row: columns of their own, or an entry of a list."""

from collections.abc import Sequence

from trisjfsc.data.formats.grid import Grid, GridView, spliced
from trisjfsc.data.schema.reading.ballots import entries_in, labels_key
from trisjfsc.review.corrected.cell_layout import CellLayout, bracketed
from trisjfsc.review.corrected.nested import field_span, field_text


class ColumnsGrid(GridView):
    """Each column that is asked for stands for one of this rater's ``columns``."""

    def __init__(self, outer: Grid, columns: dict[str, str]) -> None:
        super().__init__(outer)
        self.columns = columns

    def get(self, line: int, column: str) -> str:
        return self.outer.get(line, self.columns[column])

    def set(self, line: int, column: str, text: str) -> None:
        self.outer.set(line, self.columns[column], text)


class EntryGrid(GridView):
    """The labels of the entry at one ``place`` of each list. To copy or delete its row is to do so with the entry."""

    def __init__(self, outer: Grid, place: int) -> None:
        super().__init__(outer)
        self.place_in_list = place

    def get(self, line: int, column: str) -> str:
        text = self.outer.get(line, column)
        if not (entries := entries_in(text)) or not (key := labels_key(entries[self.place_in_list])):
            return "?"
        return field_text(_entries(text).entries[self.place_in_list], key, lacking="?")


def write_entries(grids: Sequence[EntryGrid], column: str) -> None:
    """Put the changes to all entries of one part into their lists."""
    outer, by_place = grids[0].outer, {grid.place_in_list: grid for grid in grids}
    for line in sorted({line for grid in grids for line in grid.changed_lines}):
        layout, entries = _entries(text := outer.get(line, column)), []
        for place, (entry, fields) in enumerate(zip(layout.entries, entries_in(text), strict=True)):
            span = field_span(entry, labels_key(fields))
            for cells in by_place[place].versions(line):
                if span and column in cells:
                    is_bare = entry[span[0] - 1] not in "'\""
                    entries.append(spliced(entry, [(span, cells[column] or ("null" if is_bare else ""))]))
                else:
                    entries.append(entry)
        outer.set(line, column, layout.holding(entries, ", "))


def _entries(text: str) -> CellLayout:
    return next(each for each in bracketed(text) if each.depth == 1)
