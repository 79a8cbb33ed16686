"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple, range_boundaries

from trisjfsc.data.errors import DataError, Notes, Remedy, another_sheet
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.formats.heading import Row
from trisjfsc.data.formats.sheet import read_sheet
from trisjfsc.data.limits import MAX_CELLS, MAX_FILES, MAX_ROWS, check_bytes, check_rough_shape
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import folded, listing, quoted, truth
from trisjfsc.data.table import TEST, TRAIN, UNMARKED, Table, part_kind

LAST_ROW = 1_048_576  # Excel's own limit
_FORMULA = re.compile(rb'<c r="(\w+)"([^>]*)><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*)</v>)?')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^<>]*><(?:v|is|f)')
_FILLED_ROW = re.compile(rb"</(?:v|is)>.*?(?:</row>|\Z)", re.DOTALL)
_COMPUTE = "Open the workbook in a spreadsheet program, have it recalculate, and save it."


def read_xlsx(source: Source, title: str | None = None) -> list[Table]:
    """The sheet with this title; or those that are named as train and test parts; or else the fullest."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.content)) as package, warnings.catch_warnings(action="ignore"):
            check_bytes(source.name, sum(entry.file_size for entry in package.infolist()))
            if b"purl.oclc.org/ooxml" in package.read("xl/workbook.xml"):
                raise DataError(
                    f"{source.name} is in the Strict Open XML format, which is not read. "
                    "Save it as an ordinary Excel Workbook, or as CSV."
                )
            sheets = [path for path in package.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", path)]
            if len(sheets) == 1:  # openpyxl goes through every sheet that does not state its size
                _check_size(source.name, package.read(sheets[0]))
            book = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)
            return _tables(source, package, book.worksheets, title)
    except DataError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise DataError(f"{source.name} is a damaged workbook. Copy it again, or save it anew as xlsx.") from error


def _tables(source: Source, package: zipfile.ZipFile, sheets: list[Any], title: str | None) -> list[Table]:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write them wrongly
    titles = tuple(sheet.title for sheet in sheets)
    chosen = _likeliest(sheets[:MAX_FILES]) if title is None else [sheets[_place(source.name, titles, title)]]
    tables = []
    for sheet in chosen:
        xml = package.read(sheet._worksheet_path)  # openpyxl's streaming reader tells neither formulas nor merges
        name = f"{source.name} [{sheet.title}]" if len(sheets) > 1 else source.name
        try:
            _check_size(name, xml)
            table = read_sheet(name, _unmerged(_rows(sheet), xml), "row", ragged=True)
        except DataError as error:
            if len(titles) == 1:
                raise
            raise DataError(f"{error} To read another sheet, give sheet=.", remedies=[another_sheet(titles)]) from None
        table = table.described(source=source, format="xlsx", sheet=sheet.title)
        is_stale = b'fullCalcOnLoad="1"' in package.read("xl/workbook.xml")
        tables.append(replace(_with_formula_faults(table, xml, is_stale), sheets=titles * (len(titles) > 1)))
    if others := [sheet.title for sheet in sheets if sheet not in chosen]:
        read = listing([sheet.title for sheet in chosen])
        note = f"Of the sheets of {source.name}, only {read} is read, and not {listing(others)}. Another can be chosen."
        remedies: Notes = {note: another_sheet(titles)}
        tables[0] = replace(tables[0], notes=[note, *tables[0].notes], remedies=remedies)
    return tables


def _check_size(name: str, xml: bytes) -> None:
    """Count the rows that hold a value, and take their width from the first ones."""
    letters = set(_FILLED_CELL.findall(xml, 0, 1_000_000))
    width = max((column_index_from_string(each.decode()) for each in letters), default=1)
    if xml.count(b"</row>") > min(MAX_ROWS, MAX_CELLS / width):
        check_rough_shape(name, sum(1 for _ in _FILLED_ROW.finditer(xml)), width)


def _place(name: str, titles: tuple[str, ...], title: str) -> int:
    if folded(title) not in (similar := list(map(folded, titles))):
        raise DataError(
            f"{name} has no sheet called {quoted(title)}. Give one of {listing(titles, 12)} as sheet=.",
            remedies=[Remedy("Choose the sheet", "sheet", found=titles)],
        )
    return titles.index(title) if title in titles else similar.index(folded(title))


def _likeliest(sheets: list[Any]) -> list[Any]:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if {TRAIN, TEST} <= {part_kind(sheet.title) for sheet in visible}:
        return [sheet for sheet in visible if part_kind(sheet.title) != UNMARKED]
    return [max(visible, key=lambda sheet: sum(any(row) * len(row) for _, row in islice(_rows(sheet), 200)))]


def _with_formula_faults(table: Table, xml: bytes, is_stale: bool) -> Table:
    """Programs that write workbooks compute nothing. They store no result, or 0, and ask for a recalculation."""
    [part] = table.parts
    formulas = _FORMULA.findall(xml) if b"<f" in xml else []
    are_zeros = all(result == b"0" for _, _, result in formulas)
    lines, faults, doubts = {*part.lines.tolist(), part.header_line}, {}, []
    for cell, attributes, result in reversed(formulas):
        row, column = coordinate_to_tuple(cell.decode())
        if row not in lines or column > len(part.columns):
            continue
        place, name = f"{part.name}, cell {cell.decode()}", part.columns[column - 1]
        # A formula whose result is empty text is marked t="str", and is a true blank.
        if (not result and b't="str"' not in attributes) or (are_zeros and is_stale):
            faults[name] = f"{place}: the formula was never computed, and has no stored result. {_COMPUTE}"
        elif are_zeros:
            doubts = [
                f"Warning: every formula gives 0, as in {place}, so they may never have been computed. {_COMPUTE}"
            ]
    if "" in faults:  # a column with neither a name nor a value
        doubts.append(f"Warning: {faults.pop('')}")
    return replace(table, faults=faults, notes=[*table.notes, *doubts])


def _rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), LAST_ROW), start=1):
        yield number, ["" if value is None else cell_text(value) for value in values]


def _unmerged(rows: Iterator[Row], xml: bytes) -> Iterator[Row]:
    """A merged cell counts for each of its rows. A yes or a no counts for each of its columns too; a title does not."""
    starting = defaultdict[int, list[tuple[int, int, int]]](list)
    for area in _MERGED.findall(xml, max(xml.rfind(b"sheetData>"), 0)):
        left, top, right, bottom = range_boundaries(area.decode())
        starting[top].append((left - 1, right, bottom))
    filling: dict[int, tuple[str, int]] = {}  # by column: the text, and its last row
    for number, cells in rows:
        for left, right, bottom in starting.pop(number, []):
            if left < len(cells) and (text := cells[left]):
                filling |= dict.fromkeys(range(left, left + 1 if truth(text) is None else right), (text, bottom))
        filling = {place: fill for place, fill in filling.items() if fill[1] >= number}
        if filling and any(cells):
            cells += [""] * (max(filling) + 1 - len(cells))
            for place, (text, _) in filling.items():
                cells[place] = text
        yield number, cells
