"""Excel workbooks. The sheet's XML is patched, as saving through openpyxl would drop charts and much else."""

import io
import re
import warnings
import zipfile
from itertools import groupby, islice
from xml.sax.saxutils import escape

import openpyxl
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import truth, unguarded
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.formats.grid import Grid, spliced
from trisjfsc.review.corrected.packing import with_zip_members

_ROW = re.compile(r"(<(\w+:)?row\b[^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.DOTALL)
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_MERGE = re.compile(r'<((?:\w+:)?mergeCell) ref="([A-Z]+\d+:[A-Z]+\d+)"\s*(?:/>|></\1>)')
_FORMULA = re.compile(r"<(?:\w+:)?f\b[^>]*?(?:/>|>.*?</(?:\w+:)?f>)", re.DOTALL)


class SheetGrid(Grid):
    def __init__(self, part: Part, source: Source) -> None:
        super().__init__(part, source)
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)[part.sheet]
            sheet.reset_dimensions()
            rows = sheet.iter_rows(values_only=True, max_col=len(part.columns))
            self.values = [list(row) for row in islice(rows, int(part.lines[-1]))]
        self.path = sheet._worksheet_path
        with zipfile.ZipFile(io.BytesIO(source.content)) as package:
            self.xml = package.read(self.path).decode()
            sheets = (package.read(name) for name in package.namelist() if name.startswith("xl/worksheets/"))
            self.has_formulas = any(re.search(rb"<(\w+:)?f[ >]", xml) for xml in sheets)
        areas = (CellRange(match[2]) for match in _MERGE.finditer(self.xml))
        self.areas = [area for area in areas if area.max_row <= len(self.values) and area.max_col <= len(part.columns)]
        for area in self.areas:
            for line, place in area.cells:
                self.values[line - 1][place - 1] = self.values[area.min_row - 1][area.min_col - 1]
        self.kinds: dict[int, set[type]] = {}

    def get(self, line: int, column: str) -> str:
        return unguarded(cell_text(self.values[line - 1][self.positions[column]]))

    def delete_row(self, line: int, column: str, blank: str) -> None:
        self.set(line, column, blank)

    def applied_to(self, content: bytes) -> bytes:
        changes = {
            (line, self.positions[name] + 1): text for line, row in self.cells.items() for name, text in row.items()
        }
        merges = {area.coord: self._parted(area, changes) for area in self.areas if changes.keys() & set(area.cells)}
        by_line = {
            line: {at[1]: changes[at] for at in cells} for line, cells in groupby(sorted(changes), lambda at: at[0])
        }
        rows, number = {}, 0
        for row in _ROW.finditer(self.xml):
            rows[number := int(_attribute(row[1], "r") or number + 1)] = row
        edits = [
            (rows[line].span(), self._row(rows[line], line, cells)) for line, cells in by_line.items() if line in rows
        ]
        xml = _with_merges(spliced(self.xml, edits + self._added_rows(rows)), merges)

        def member(name: str, old: bytes) -> bytes:
            is_stale = name == "xl/workbook.xml" and self.has_formulas
            return xml.encode() if name == self.path else _recalculated(old) if is_stale else old

        return with_zip_members(content, member)

    def _parted(self, area: CellRange, changes: dict[tuple[int, int], str]) -> list[str]:
        """Merged cells stay so as far as they still agree. Returns the new areas, and fills in their changes."""
        old = cell_text(self.values[area.min_row - 1][area.min_col - 1])
        texts = {cell: changes.get(cell, old) for cell in area.cells}
        runs = [list(texts)]
        if len(set(texts.values())) > 1:
            runs = [list(run) for column in area.cols for _, run in groupby(column, texts.__getitem__)]
        for first, *others in runs:
            changes |= {first: texts[first]} | dict.fromkeys(others, "")
        return [CellRange(None, run[0][1], run[0][0], run[-1][1], run[-1][0]).coord for run in runs if len(run) > 1]

    def _added_rows(self, rows: dict[int, re.Match[str]]) -> list[tuple[tuple[int, int], str]]:
        """New rows go below the table, so that no formula or chart has to follow."""
        copies = [(line, cells) for line, added in self.copies.items() for cells in added]
        last = int(self.part.lines[-1])
        below = {line: row for line, row in rows.items() if last < line <= last + len(copies)}
        if copies and any(re.search(r"<(\w+:)?(v|is)>", row[0]) for line, row in rows.items() if line > last):
            raise DataError(
                f"{self.part.name}: an added tag needs a new row, but something stands below the table. Move that to "
                "another sheet."
            )
        added = ""
        for number, (line, cells) in enumerate(copies, start=last + 1):
            merged = {place for area in self.areas if area.min_row < line <= area.max_row for _, place in area.top}
            texts = {place: cell_text(self.values[line - 1][place - 1]) for place in merged}
            texts |= {self.positions[name] + 1: text for name, text in cells.items()}
            row = self._row(rows[line], line, texts)
            added += re.sub(r'(<[^<>]*\sr="[A-Z]*)\d+"', rf'\g<1>{number}"', _FORMULA.sub("", row))
        return [((rows[last].end(),) * 2, added), *((row.span(), "") for row in below.values())]

    def _row(self, row: re.Match[str], line: int, texts: dict[int, str]) -> str:
        prefix, cells, place = row[2] or "", {}, 0
        for cell in _CELL.finditer(row[3] or ""):
            letters = _attribute(cell[1], "r").rstrip("0123456789")
            cells[place := column_index_from_string(letters) if letters else place + 1] = cell[0]
        for place, text in texts.items():
            name, old = f"{get_column_letter(place)}{line}", cells.get(place, "")
            if _FORMULA.search(old):
                raise DataError(
                    f"{self.part.name}, cell {name}: the label comes from a formula, which a correction would "
                    "destroy. Correct what it is computed from, or paste the column as values."
                )
            style = f' s="{number}"' if (number := _attribute(old.partition(">")[0], "s")) else ""
            kind, inner = self._typed(place, text)
            cells[place] = re.sub("<(/?)", rf"<\1{prefix}", f'<c r="{name}"{style}{kind}>{inner}</c>')
        return f"{row[1]}>{''.join(cells[place] for place in sorted(cells))}</{prefix}row>"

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


def _attribute(tag: str, name: str) -> str:
    return match[1] if (match := re.search(rf"""\s{name}=["'](\w+)""", tag)) else ""


def _with_merges(xml: str, merges: dict[str, list[str]]) -> str:
    if not merges:
        return xml
    xml = _MERGE.sub(lambda old: "".join(f'<{old[1]} ref="{area}"/>' for area in merges.get(old[2], [old[2]])), xml)
    if count := len(_MERGE.findall(xml)):
        return re.sub(r'(mergeCells count=")\d+', rf"\g<1>{count}", xml)
    return re.sub(r"<((?:\w+:)?mergeCells)\b[^>]*>\s*</\1>", "", xml)


def _recalculated(workbook: bytes) -> bytes:
    """Formulas that count the labels hold their old results until the spreadsheet is told to compute them."""
    return (
        workbook
        if b"fullCalcOnLoad" in workbook
        else re.sub(rb"<(\w+:)?calcPr\b", rb'\g<0> fullCalcOnLoad="1"', workbook)
    )
