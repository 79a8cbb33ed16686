"""From rows of text cells, as in a CSV file or a worksheet, to named columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Wanted
from trisjfsc.data.formats.cells import AnyRow, Cells, Uncut, cut
from trisjfsc.data.formats.heading import Heading, Row, find_heading
from trisjfsc.data.formats.stacked_headers import Stack
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.columns import is_yes_no
from trisjfsc.data.schema.roles import LABEL
from trisjfsc.data.spelling import column_names, counted, listing, unguarded
from trisjfsc.data.steps import ROWS_READ, counting
from trisjfsc.data.table import Part, Table

TOP_ROWS = 100  # in which the header is looked for
_RULE = re.compile(r"[-=_:+*]*[-=_]{3}[-=_:+*]*|```\w*|")
_HASHTAG = re.compile(r"#\w")
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean|count)\s*:?", re.IGNORECASE)


def read_sheet(name: str, rows: Iterable[AnyRow], wanted: Wanted, unit: str = "line") -> Table:
    """Find the header, and leave out what is not data."""
    blank: list[int] = []
    filled = _filled(name, counting(rows, ROWS_READ), blank)
    first = list(islice(filled, TOP_ROWS))
    top = [(line, cut(cells)) for line, cells in first]
    if not top:
        raise DataError(f"{name} is empty. Give a header row, and rows of data below it.")
    heading = find_heading(top, wanted.columns, wanted.shapes)
    above = top[: heading.n_rows - (heading.stack.n_rows if heading.stack else 0)]
    skipped = [row for row in above if row[0] != heading.line]
    width, lines = len(heading.names), []
    columns = Cells(width)
    for line, cells in _data_rows(chain(first[heading.n_rows :], filled), heading, unit, skipped, wanted.shapes):
        if (cells.width if isinstance(cells, Uncut) else len(cells)) != width:
            cells = _fitted(f"{name}, {unit} {line}", cut(cells), heading, ragged=unit == "row")
        lines.append(line)
        check_shape(name, len(lines), width)
        columns.add(cells)
    if not lines:
        raise DataError(f"{name} has a header but no rows of data. Check that the file is complete.")
    retained = [place for place, title in enumerate(heading.names) if title or not columns.is_blank(place)]
    names, notes = column_names([unguarded(heading.names[place]) for place in retained])
    if skipped:
        where = [f"{unit} {line}: {' '.join(cells)}" for line, cells in skipped]
        notes.append(f"{counted(len(skipped), unit)} of {name} left out as not data: {listing(where, 3)}.")
    if empty := [f"{unit} {line}" for line in blank if lines[0] < line < lines[-1]]:
        notes.append(f"{counted(len(empty), unit)} of {name} left out, with every cell empty: {listing(empty, 3)}.")
    by_place = dict(zip(retained, names, strict=True))
    is_unmarked = heading.stack is None and not any(title.endswith("]") for title in names)
    frame, has_points = columns.frame(by_place, [is_unmarked and wanted.may_be_numbers(title) for title in names])
    part = Part(name, np.array(lines), unit, header_line=heading.line)
    part = part.with_columns(by_place.get(place, "") for place in range(width))
    table = Table(frame, (part,), [*heading.notes, *notes], untyped=True, has_points=has_points)
    return _as_stated(table, heading.stack) if heading.stack else table


def _as_stated(table: Table, stack: Stack) -> Table:
    names = table.parts[0].columns
    roles = {name: role for name, role in zip(names, stack.roles, strict=False) if name and role}
    labels = [name for name, role in roles.items() if role == LABEL]
    codes = {code: name for code, name in zip(stack.codes, names, strict=False) if name}
    tag_column = labels[0] if len(labels) == 1 and not is_yes_no(table.frame[labels[0]]) else None
    roles = {name: role for name, role in roles.items() if role != LABEL}
    return replace(table, labels=labels or None, tag_column=tag_column, roles=roles, codes=codes)


def _filled(name: str, rows: Iterable[AnyRow], blank: list[int]) -> Iterator[AnyRow]:
    """Adds to ``blank`` the rows that have cells, all empty: one may be an example that nobody filled in."""
    for line, cells in rows:
        if isinstance(cells, Uncut):
            check_shape(name, 1, cells.width)
            yield line, cells
            continue
        check_shape(name, 1, len(cells))
        cells = list(map(str.strip, cells))
        if any(cells) and not all(map(_RULE.fullmatch, cells)):
            yield line, cells
        elif len(cells) > 1 and not any(cells):
            blank.append(line)


def _data_rows(
    rows: Iterator[AnyRow], heading: Heading, unit: str, skipped: list[Row], shapes: bool
) -> Iterator[AnyRow]:
    """Add comments, repeats of the header, and totals and footnotes at the end to ``skipped``."""
    closing: list[Row] = []
    previous: Row = (0, [])
    starts_with_text = sum(" " in cell for cell in heading.first_cells) > len(heading.first_cells) / 2
    n_hashed = sum(bool(_HASHTAG.match(cell)) for cell in heading.first_cells)
    for line, cells in rows:
        if isinstance(cells, Uncut) and cells.text.startswith(heading.names[0] + cells.separator):
            cells = cut(cells)  # it may be the header again
        if isinstance(cells, Uncut):
            yield from closing
            yield line, cells
            closing, previous = [], (line, [])
            continue
        first = cells[0] or next(filter(None, cells))
        is_alone = len(heading.names) > 2 and not any(islice(cells, 1, None))
        is_footnote = (
            is_alone
            and (closing or line > _last_line(previous, unit) + 1 or 0 in heading.numeric)
            and (" " in first and re.search(r"[^\W\d]{3}", first) and len(closing) < 20)
        )
        # A worksheet's rows end at their last filled cell, so there a short row is no sign of a comment.
        is_short = len(cells) < len(heading.names) and (unit == "line" or not shapes)
        is_value = starts_with_text or (shapes and n_hashed > 1)
        is_comment = first.startswith("#") and (is_short or (is_alone and not (is_value and _HASHTAG.match(first))))
        is_comment |= len(heading.names) == 2 and first.startswith("# ") and len(cells) == 1
        previous = line, cells
        if is_comment or cells == heading.names:
            skipped.append((line, cells))
        elif is_footnote or (_SUMMARY.fullmatch(first) and heading.is_new(first)):
            closing.append((line, cells))
        else:
            yield from closing  # they were not the end after all
            closing = []
            yield line, cells
    skipped += closing


def _last_line(row: Row, unit: str) -> int:
    """In a text file, a cell may run over several lines."""
    return row[0] + (sum(cell.count("\n") for cell in row[1]) if unit == "line" else 0)


def _fitted(place: str, cells: list[str], heading: Heading, ragged: bool) -> list[str]:
    """The cells at the header's width. A worksheet's rows are ``ragged``: they end before their blank cells."""
    width = len(heading.names)
    if any(cells[width:]) or (not ragged and any(heading.names[len(cells) :])):
        remedy = "Put a value that holds the separator in quotes" if len(cells) > width else "Complete the row"
        raise DataError(
            f"{place}: the row has {counted(len(cells), 'value')}, but the header has "
            f"{counted(width, 'column')}. {'Give every column a name' if ragged else remedy}, or remove the row."
        )
    return cells[:width] + [""] * (width - len(cells))
