"""Excel workbooks. A corrected one has its XML patched, as saving through openpyxl would drop charts and much else."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import ARC_WORKBOOK, MAX_ROW

from trisjfsc.data.errors import DataError, Note, Question, Remedy, another_sheet
from trisjfsc.data.formats.base import Format, Input, refused_if_damaged
from trisjfsc.data.formats.declared import with_marked_roles
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.formats.heading import Row, names_found
from trisjfsc.data.formats.sheet import read_sheet
from trisjfsc.data.formats.xlsx_formulas import Formulas
from trisjfsc.data.formats.xlsx_xml import (
    AWAITS_RESULTS,
    FORMULA,
    Cell,
    SheetXml,
    merged_areas,
    with_longer_ranges,
    with_merges,
    without_results,
)
from trisjfsc.data.formats.zips import opened_zip, with_zip_members, zip_names
from trisjfsc.data.limits import MAX_CELLS, MAX_FILES, MAX_ROWS, check_rough_shape
from trisjfsc.data.spelling import folded, listing, quoted, truth, unguarded
from trisjfsc.data.table import TEST, TRAIN, UNMARKED, Part, Table, part_kind

_RESULT = re.compile(rb'<c r="(\w+)"([^>]*)><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*)</v>)?')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^<>]*><(?:v|is|f)')
_FILLED_ROW = re.compile(rb"</(?:v|is)>.*?(?:</row>|\Z)", re.DOTALL)
_RETURN = re.compile(r"_x000D_(\n|_x000A_)?|_x000A_", re.IGNORECASE)
_COMPUTE = "Open the workbook in a spreadsheet program, have it recalculate, and save it."


def _recognises(file: Input) -> bool:
    return ARC_WORKBOOK in zip_names(file.content)


def _sheets(content: bytes) -> dict[str, Any]:
    sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write them wrongly
    return {sheet.title: sheet for sheet in sheets}


def _read(file: Input) -> list[Table]:
    refusal = f"{file.name} is a damaged workbook. Copy it again, or save it anew as xlsx."
    with refused_if_damaged(refusal), opened_zip(file.name, file.content) as package:
        if b"purl.oclc.org/ooxml" in package.read(ARC_WORKBOOK):
            raise DataError(
                f"{file.name} is in the Strict Open XML format, which is not read. "
                "Save it as an ordinary Excel Workbook, or as CSV."
            )
        paths = [path for path in package.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", path)]
        if len(paths) == 1:  # openpyxl goes through every sheet that does not state its size
            _check_size(file.name, package.read(paths[0]))
        return _tables(file, package, _sheets(file.content))


def _tables(file: Input, package: ZipFile, sheets: dict[str, Any]) -> list[Table]:
    chosen = (
        _likeliest(sheets, file) if file.wanted.sheet is None else [_title(file.name, list(sheets), file.wanted.sheet)]
    )
    if len(sheets) == 1:
        return [_table(file.name, file, package, sheets[chosen[0]])]
    try:
        tables = [_table(f"{file.name} [{title}]", file, package, sheets[title]) for title in chosen]
    except DataError as error:
        raise DataError(error.text, remedies=[another_sheet(sheets)]) from None
    if others := [title for title in sheets if title not in chosen]:
        text = f"Of the sheets of {file.name}, only {listing(chosen)} is read, and not {listing(others)}."
        tables[0].notes.insert(0, Note(text, another_sheet(sheets)))
    return [replace(table, sheets=tuple(sheets)) for table in tables]


def _table(name: str, file: Input, package: ZipFile, sheet: Any) -> Table:
    xml = package.read(sheet._worksheet_path)  # openpyxl's streaming reader tells neither formulas nor merges
    _check_size(name, xml)
    settings, results = package.read(ARC_WORKBOOK), _results(xml)
    awaited = {cell for cell, result in results.items() if result is None and AWAITS_RESULTS in settings}
    wanted = replace(file.wanted, may_be_numbers=lambda _: False)
    table = read_sheet(name, _unmerged(_with_unknown(_rows(sheet), awaited), merged_areas(xml)), wanted, "row")
    stored = {cell: result for cell, result in results.items() if cell not in awaited}
    is_uncomputed = b'fullCalcOnLoad="1"' in settings and AWAITS_RESULTS not in settings
    table = _with_formula_faults(table, stored, is_uncomputed).described(sheet=sheet.title)
    if cells := [cell for cell in sorted(awaited) if cell[0] <= table.parts[0].lines[-1]]:
        text = f"{_place(name, cells[0])}: formulas that await their results after a correction are read as missing."
        table.notes.append(Question(f"{text} {_COMPUTE}"))
    return with_marked_roles(table)


def _check_size(name: str, xml: bytes) -> None:
    """Count the rows that hold a value, and take their width from the first ones."""
    letters = set(_FILLED_CELL.findall(xml, 0, 1_000_000))
    width = max((column_index_from_string(each.decode()) for each in letters), default=1)
    if xml.count(b"</row>") > min(MAX_ROWS, MAX_CELLS / width):
        check_rough_shape(name, sum(1 for _ in _FILLED_ROW.finditer(xml)), width)


def _title(name: str, titles: list[str], wanted: str) -> str:
    if not (similar := [title for title in titles if folded(title) == folded(wanted)]):
        raise DataError(
            f"{name} has no sheet called {quoted(wanted)}.",
            remedies=[Remedy("Choose the sheet", "sheet", found=tuple(titles))],
        )
    return wanted if wanted in similar else similar[0]


def _likeliest(sheets: dict[str, Any], file: Input) -> list[str]:
    """Those that are named as train and test parts; or else the usual one, the best match or the fullest."""
    titles = list(sheets)[:MAX_FILES]
    visible = [title for title in titles if sheets[title].sheet_state == "visible"] or titles
    if {TRAIN, TEST} <= set(map(part_kind, visible)):
        return [title for title in visible if part_kind(title) != UNMARKED]
    if file.wanted.usual_sheet in sheets:
        return [str(file.wanted.usual_sheet)]

    def merit(title: str) -> tuple[int, int]:
        rows = [cells for _, cells in islice(_rows(sheets[title]), 200) if any(cells)]
        return max(names_found(rows, file.wanted.columns), default=0), sum(map(len, rows))

    return [max(visible, key=merit)]


def _results(xml: bytes) -> dict[Cell, bytes | None]:
    """The stored result of each formula, or None. One that is empty text is marked t="str"."""
    return {
        coordinate_to_tuple(cell.decode()): result if result or b't="str"' in attributes else None
        for cell, attributes, result in (_RESULT.findall(xml) if b"<f" in xml else [])
    }


def _with_formula_faults(table: Table, results: dict[Cell, bytes | None], is_uncomputed: bool) -> Table:
    """Programs that write workbooks compute nothing. They store no result, or 0, and ask for a recalculation."""
    [part] = table.parts
    are_zeros = all(result == b"0" for result in results.values())
    lines, faults, doubts = {*part.lines.tolist(), part.header_line}, {}, []
    for (row, column), result in reversed(results.items()):
        if row not in lines or column > len(part.columns):
            continue
        place, name = _place(part.name, (row, column)), part.columns[column - 1]
        if result is None or (are_zeros and is_uncomputed):
            faults[name] = f"{place}: the formula was never computed, and has no stored result. {_COMPUTE}"
        elif are_zeros:
            doubts = [f"Every formula gives 0, as in {place}, so they may never have been computed. {_COMPUTE}"]
    if "" in faults:  # a column with neither a name nor a value
        doubts.append(faults.pop(""))
    return replace(table, faults=faults, notes=[*table.notes, *map(Question, doubts)])


def _place(name: str, cell: Cell) -> str:
    return f"{name}, cell {get_column_letter(cell[1])}{cell[0]}"


def _rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROW), start=1):
        yield number, ["" if value is None else _text_of(value) for value in values]


def _text_of(value: object) -> str:
    """Excel writes the carriage return of a line break as _x000D_."""
    return cell_text(_RETURN.sub("\n", value) if isinstance(value, str) and "_x000" in value else value)


def _with_unknown(rows: Iterator[Row], unknown: set[Cell]) -> Iterator[Row]:
    """A blank could mean no, so these cells get a question mark. An empty row stays empty."""
    for number, cells in rows:
        if unknown and any(cells):
            cells = ["?" if (number, place) in unknown else text for place, text in enumerate(cells, start=1)]
        yield number, cells


def _unmerged(rows: Iterator[Row], areas: list[CellRange]) -> Iterator[Row]:
    """A merged cell counts for each of its rows. A yes or a no counts for each of its columns too; a title does not."""
    starting = defaultdict[int, list[tuple[int, int, int]]](list)
    for area in areas:
        starting[area.min_row].append((area.min_col - 1, area.max_col, area.max_row))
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


class SheetGrid(Grid):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.last, self.kinds = int(part.lines[-1]), dict[int, set[type]]()
        self.refusal = f"{part.name} is damaged in a part that a correction touches. Save it anew as xlsx."
        with refused_if_damaged(self.refusal):
            sheet = _sheets(self.source.content)[part.sheet]
            self.values = list(islice(sheet.iter_rows(values_only=True, max_col=len(part.columns)), self.last))
        self.path = sheet._worksheet_path
        areas = merged_areas(ZipFile(io.BytesIO(self.source.content)).read(self.path))
        self.areas = [area for area in areas if area.max_row <= self.last and area.max_col <= len(part.columns)]
        self.corners = {cell: (area.min_row, area.min_col) for area in self.areas for cell in area.cells}

    def get(self, line: int, column: str) -> str:
        return unguarded(self._text((line, self.positions[column] + 1)))

    def delete_row(self, line: int, column: str, blank: str) -> None:
        self.set(line, column, blank)

    def applied_to(self, content: bytes) -> bytes:
        sheet = SheetXml(ZipFile(io.BytesIO(content)).read(self.path).decode())
        changes = {cell: text for line, row in self.cells.items() for cell, text in self._placed(line, row).items()}
        merges = {area.coord: self._parted(area, changes) for area in self.areas if changes.keys() & set(area.cells)}
        added = self._added_cells(sheet, self._formulas(content)) if self.copies else {}
        xml = with_merges(sheet.holding(self._written(sheet, changes) | added), merges)
        content = with_zip_members(content, lambda name, old: xml.encode() if name == self.path else old)
        if added:
            rows = range(int(self.part.lines[0]), self.last + 1)
            content = with_longer_ranges(content, self.part.sheet, self.path, rows, max(added)[0])
        return without_results(content, self._formulas(content).dependents(self.path, [*changes, *added]))

    def _text(self, cell: Cell) -> str:
        row, column = self.corners.get(cell, cell)
        return _text_of(self.values[row - 1][column - 1])

    def _formulas(self, content: bytes) -> Formulas:
        with refused_if_damaged(self.refusal):
            return Formulas(content)

    def _placed(self, line: int, texts: dict[str, str]) -> dict[Cell, str]:
        return {(line, self.positions[name] + 1): text for name, text in texts.items()}

    def _parted(self, area: CellRange, changes: dict[Cell, str]) -> list[str]:
        """Merged cells stay so as far as they still agree. Returns the new areas, and fills in their changes."""
        texts = {cell: changes.get(cell, self._text(cell)) for cell in area.cells}
        runs = [list(texts)]
        if len(set(texts.values())) > 1:
            runs = [list(run) for column in area.cols for _, run in groupby(column, texts.__getitem__)]
        for first, *others in runs:
            changes |= {first: texts[first]} | dict.fromkeys(others, "")
        return [CellRange(None, run[0][1], run[0][0], run[-1][1], run[-1][0]).coord for run in runs if len(run) > 1]

    def _added_cells(self, sheet: SheetXml, formulas: Formulas) -> dict[Cell, str]:
        """New rows go below the table, so that no cell moves. They take the results that their tag does not affect."""
        if sheet.has_values_below(self.last):
            raise DataError(
                f"{self.part.name}: an added tag needs a new row, but something stands below the table. Move that to "
                "another sheet."
            )
        copies = [(line, self._placed(line, texts)) for line, rows in self.copies.items() for texts in rows]
        stale = formulas.dependents(self.path, [cell for _, texts in copies for cell in texts])
        blanks = {(area.top, area.left) for area in stale if area.sheet == self.path}
        added = {}
        for number, (line, texts) in enumerate(copies, start=self.last + 1):
            row = ((line, place + 1) for place in range(len(self.part.columns)))
            texts = {cell: self._text(cell) for cell in row if self.corners.get(cell, cell)[0] < line} | texts
            cells = {(line, place): xml for place, xml in sheet.cells(line).items()} | self._written(sheet, texts)
            for (_, place), xml in cells.items():
                if (line, place) not in blanks:
                    added[number, place] = re.sub(r'(<[^<>]*\sr="[A-Z]*)\d+"', rf'\g<1>{number}"', FORMULA.sub("", xml))
        return added

    def _written(self, sheet: SheetXml, texts: dict[Cell, str]) -> dict[Cell, str]:
        """The XML of cells with these texts, in the style that they had."""
        for row, column in texts:
            if FORMULA.search(sheet.cells(row).get(column, "")):
                raise DataError(
                    f"{_place(self.part.name, (row, column))}: the label comes from a formula, which a correction "
                    "would destroy. Correct what it is computed from, or paste the column as values."
                )
        return {cell: sheet.restated(cell, *self._typed(cell[1], text)) for cell, text in texts.items()}

    def _typed(self, place: int, text: str) -> tuple[str, str]:
        """A cell's type and content, like those of its column. Text is stored as such, and never as a formula."""
        if place not in self.kinds:
            values = (self.values[line - 1][place - 1] for line in self.part.lines)
            self.kinds[place] = {type(value) for value in values if value is not None}
        kinds = self.kinds[place]
        if not text:
            return "", ""
        if text in ("True", "False") and (bool in kinds or not kinds):
            return ' t="b"', f"<v>{truth(text):.0f}</v>"
        if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text) and kinds != {str}:
            return "", f"<v>{text}</v>"
        return ' t="inlineStr"', f"<is><t>{escape(text)}</t></is>"


FORMAT = Format("xlsx", _recognises, _read, SheetGrid)
