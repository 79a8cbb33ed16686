"""Which formulas of a workbook depend on some cells. They are followed, and never computed."""

import io
import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile

import openpyxl
from defusedxml import ElementTree
from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW

_REFERENCE = re.compile(r"(?:'((?:[^']|'')+)'!|([^!'\[]+)!)?([^\[]*)(.*)", re.DOTALL)  # sheet, name, table's columns
_FINDS_ITS_CELLS = re.compile(r"INDIRECT\(|OFFSET\(|:", re.IGNORECASE)  # as does A1:INDEX(...)


class Area(NamedTuple):
    sheet: str = ""  # the path of its XML; "" for any
    left: int = 1
    top: int = 1
    right: int = MAX_COLUMN
    bottom: int = MAX_ROW


def table_paths(package: ZipFile, sheet_path: str) -> list[str]:
    if (path := get_rels_path(sheet_path)) not in package.namelist():
        return []
    return [each.target for each in get_dependents(package, path) if each.Type.endswith("/table")]


class Formulas:
    """The formulas of a workbook, each with the area that it fills and those that it reads."""

    def __init__(self, content: bytes) -> None:
        with ZipFile(io.BytesIO(content)) as package:
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
            self.paths = {sheet.title.lower(): sheet._worksheet_path for sheet in book.worksheets}
            self.names = defaultdict[str, list[str]](list)  # a sheet may give a name a meaning of its own
            for scope in (book, *book.worksheets):
                for name, defined in scope.defined_names.items():
                    self.names[name.lower()].append(f"={defined.value}")
            self.tables = {}
            for home in self.paths.values():
                for path in table_paths(package, home):
                    table = Table.from_tree(ElementTree.fromstring(package.read(path)))
                    self.tables[table.displayName.lower()] = home, table
            sheets = [each for each in book.worksheets if re.search(rb"[<:]f[ >]", package.read(each._worksheet_path))]
            self.formulas = [formula for sheet in sheets for formula in self._of_sheet(sheet)]

    def dependents(self, sheet: str, cells: Iterable[tuple[int, int]]) -> list[Area]:
        """The areas whose results depend on these (row, column) cells, directly or through other formulas."""
        changed = defaultdict[tuple[str, int], list[int]](list)  # the sorted rows of each sheet and column
        for row, column in sorted(cells):
            changed[sheet, column].append(row)

        def is_changed(area: Area) -> bool:
            return any(
                bisect_left(rows, area.top) < bisect_left(rows, area.bottom + 1)
                for (path, column), rows in changed.items()
                if area.sheet in (path, "") and area.left <= column <= area.right
            )

        found, waiting, n_waiting = [], self.formulas, 0
        while len(waiting) != n_waiting:
            formulas, waiting, n_waiting = waiting, [], len(waiting)
            for area, inputs in reversed(formulas):  # each pass runs the other way, as chains of formulas may
                if not any(map(is_changed, inputs)):
                    waiting.append((area, inputs))
                    continue
                found.append(area)
                for column in range(area.left, area.right + 1):
                    for row in range(area.top, area.bottom + 1):
                        insort(changed[area.sheet, column], row)
        return found

    def _of_sheet(self, sheet: Any) -> Iterator[tuple[Area, list[Area]]]:
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            # An array formula fills several cells. A what-if table has no text.
            area = _area(sheet._worksheet_path, getattr(cell.value, "ref", cell.coordinate))
            text = getattr(cell.value, "text", cell.value)
            yield area, list(self._inputs(text, area)) if isinstance(text, str) else [Area()]

    def _inputs(self, formula: str, at: Area, names: tuple[str, ...] = ()) -> Iterator[Area]:
        """What cannot be told without computing may be any cell."""
        try:
            for token in Tokenizer(formula).items:
                if token.type == Token.FUNC and _FINDS_ITS_CELLS.search(token.value):
                    yield Area()
                elif token.subtype == Token.RANGE or token.value[:-1].lower() in self.names:  # a named LAMBDA too
                    yield from self._referred(token.value.removesuffix("("), at, names)
        except (IndexError, TokenizerError, ValueError):
            yield Area()

    def _referred(self, reference: str, at: Area, names: tuple[str, ...]) -> Iterator[Area]:
        in_quotes, bare, name, columns = _REFERENCE.findall(reference.lower())[0]
        if name in self.names:
            for formula in self.names[name] if name not in names else ():
                yield from self._inputs(formula, at, (*names, name))
        elif name in self.tables:
            yield _table_area(*self.tables[name], columns, at)
        elif not (name.startswith("_xlpm.") or re.match(r"'?\[\d+\]", reference)):  # a variable, or another file
            title = in_quotes.replace("''", "'") or bare
            yield _area(self.paths.get(title, "") if title else at.sheet, name)


def _area(sheet: str, reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(sheet, left or 1, top or 1, right or MAX_COLUMN, bottom or MAX_ROW)


def _table_area(sheet: str, table: Table, columns: str, at: Area) -> Area:
    """For a reference such as Table1[[#This Row],[price]]."""
    area = _area(sheet, table.ref)
    titles = [column.name.lower() for column in table.tableColumns]
    named = [re.sub("'(.)", r"\1", name) for name in re.findall(r"\[((?![#@])(?:'.|[^\[\]'])+)\]", columns)]
    if named and set(named) <= set(titles):
        places = [area.left + titles.index(name) for name in named]
        area = area._replace(left=min(places), right=max(places))
    return area._replace(top=at.top, bottom=at.bottom) if "[#this row]" in columns else area
