"""Edits to a workbook's XML that leave all the rest of it as it is."""

import html
import io
import re
from collections import defaultdict
from zipfile import ZipFile

from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import ARC_WORKBOOK

from trisjfsc.data.formats.grid import spliced
from trisjfsc.data.formats.xlsx_formulas import Area, table_paths
from trisjfsc.data.formats.zips import with_zip_members

Cell = tuple[int, int]  # row and column, from 1

AWAITS_RESULTS = b'calcCompleted="0"'  # in the workbook's settings: it was saved before its formulas were computed
FORMULA = re.compile(r"<(?:\w+:)?f\b[^>]*?(?:/>|>.*?</(?:\w+:)?f>)", re.DOTALL)
_VALUE = re.compile(r"<((?:\w+:)?(?:v|is))>(?!</).+?</\1>", re.DOTALL)
_ROW = re.compile(r"(<(\w+:)?row\b[^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.DOTALL)
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_MERGE = re.compile(r'<((?:\w+:)?mergeCell) ref="([A-Z]+\d+:[A-Z]+\d+)"\s*(?:/>|></\1>)')
_RANGE = re.compile(r"((?:(?:'|&apos;)(?:[^'!<>]|'')+(?:'|&apos;)|[\w.]+)!)?(\$?[A-Z]+\$?(\d+):\$?[A-Z]+\$?)(\d+)")
# Ranges stand in formulas and names, and in the tags of tables, filters, formats and the like.
_HOLDS_RANGES = re.compile(
    r"<(?:\w+:)?(?:f|formula\d?|definedName|sqref)\b[^<>]*(?<!/)>([^<]+)"
    r'|<(?!(?:\w+:)?(?:f|mergeCell)\b)[^<>]*?\s(?:sq)?ref="([^"]*)"[^<>]*'
)
# The elements that come before calcPr, the settings for computing, by the file format's order.
_BEFORE_SETTINGS = re.compile(rb"</?(\w+:)?(?:sheets|functionGroups|externalReferences|definedNames)\s*/?>")


class SheetXml:
    def __init__(self, xml: str) -> None:
        self.xml, self.rows, number = xml, dict[int, re.Match[str]](), 0
        for row in _ROW.finditer(xml):
            self.rows[number := int(_attribute(row[1], "r") or number + 1)] = row
        self.prefix = next((row[2] or "" for row in self.rows.values()), "")

    def cells(self, row: int) -> dict[int, str]:
        """The XML of a row's cells, by column."""
        cells, place = {}, 0
        for cell in _CELL.finditer(self.rows[row][3] or "" if row in self.rows else ""):
            letters = _attribute(cell[1], "r").rstrip("0123456789")
            cells[place := column_index_from_string(letters) if letters else place + 1] = cell[0]
        return cells

    def has_values_below(self, last: int) -> bool:
        return any(_VALUE.search(row[0]) for number, row in self.rows.items() if number > last)

    def restated(self, cell: Cell, kind: str, inner: str) -> str:
        """A cell's XML with another type and content, and its old style."""
        number = _attribute(self.cells(cell[0]).get(cell[1], "").partition(">")[0], "s")
        style = f' s="{number}"' if number else ""
        xml = f'<c r="{get_column_letter(cell[1])}{cell[0]}"{style}{kind}>{inner}</c>'
        return re.sub("<(/?)", rf"<\1{self.prefix}", xml)

    def holding(self, cells: dict[Cell, str]) -> str:
        """The sheet with the XML of some cells replaced. A row that it lacks follows the one before."""
        by_row = defaultdict[int, dict[int, str]](dict)
        for (row, column), xml in sorted(cells.items()):
            by_row[row][column] = xml
        edits, end = [], 0
        for row in sorted({*self.rows, *by_row}):
            old = self.rows.get(row)
            start, end = old.span() if old else (end, end)
            if row in by_row:
                inner = "".join(xml for _, xml in sorted((self.cells(row) | by_row[row]).items()))
                opening = old[1] if old else f'<{self.prefix}row r="{row}"'
                edits.append(((start, end), f"{opening}>{inner}</{self.prefix}row>"))
        return spliced(self.xml, edits)


def _attribute(tag: str, name: str) -> str:
    return match[1] if (match := re.search(rf"""\s{name}=["'](\w+)""", tag)) else ""


def merged_areas(xml: bytes) -> list[CellRange]:
    return [CellRange(area) for _, area in _MERGE.findall(xml[max(xml.rfind(b"sheetData>"), 0) :].decode())]


def with_merges(xml: str, merges: dict[str, list[str]]) -> str:
    """The sheet with some merged areas replaced by others."""
    if not merges:
        return xml
    xml = _MERGE.sub(lambda old: "".join(f'<{old[1]} ref="{area}"/>' for area in merges.get(old[2], [old[2]])), xml)
    if count := len(_MERGE.findall(xml)):
        return re.sub(r'(mergeCells count=")\d+', rf"\g<1>{count}", xml)
    return re.sub(r"<((?:\w+:)?mergeCells)\b[^>]*>\s*</\1>", "", xml)


def with_longer_ranges(content: bytes, title: str, path: str, rows: range, last: int) -> bytes:
    """The workbook in which each range that spans these rows of a sheet goes on to row ``last``."""
    own_parts = {path, *table_paths(ZipFile(io.BytesIO(content)), path)}

    def member(name: str, old: bytes) -> bytes:
        def lengthened(holder: re.Match[str]) -> str:
            is_own = name in own_parts or f' sheet="{title}"' in html.unescape(holder[0])  # as a pivot table's source
            # In the last row, SUM(B$2:B9) is a running sum.
            tag = holder.string[holder.string.rfind("<", 0, holder.start()) : holder.start()]
            is_running = name == path and holder[1] and re.search(rf' r="[A-Z]+{rows[-1]}"', tag)

            def longer(found: re.Match[str]) -> str:
                sheet = re.sub(r"^'|'?!$|'(')", r"\1", html.unescape(found[1] or ""))
                spans_rows = int(found[3]) <= rows[0] and rows[-1] <= int(found[4]) < last
                if (sheet == title if sheet else is_own) and spans_rows and not (is_running and found[2][-1] != "$"):
                    return f"{found[1] or ''}{found[2]}{last}"
                return found[0]

            start, end = (at - holder.start() for at in holder.span(holder.lastindex or 0))
            return holder[0][:start] + _RANGE.sub(longer, holder[0][start:end]) + holder[0][end:]

        if re.fullmatch(r"xl/(workbook|(worksheets|tables|charts)/[^/]+|pivotCache/\w+Definition\d*)\.xml", name):
            return _HOLDS_RANGES.sub(lengthened, old.decode()).encode()
        return old

    return with_zip_members(content, member)


def without_results(content: bytes, areas: list[Area]) -> bytes:
    """The workbook without the stored results in these areas. A spreadsheet computes them, and its pivots, anew."""
    new = {}
    with ZipFile(io.BytesIO(content)) as package:
        for path in {area.sheet for area in areas}:
            sheet = SheetXml(package.read(path).decode())
            emptied = {
                (row, column): re.sub(r'^([^>]*)\st="\w+"', r"\1", _VALUE.sub("", xml))
                for area in areas
                if area.sheet == path
                for row in range(area.top, area.bottom + 1)
                for column, xml in sheet.cells(row).items()
                if area.left <= column <= area.right and (_VALUE.search(xml) or 't="str"' in xml)
            }
            if emptied:
                new[path] = sheet.holding(emptied).encode()
        if new:
            new[ARC_WORKBOOK] = _awaiting_results(package.read(ARC_WORKBOOK))
        for path in package.namelist():
            if "/pivotCacheDefinition" in path and path.endswith(".xml"):
                xml = re.sub(rb'\srefreshOnLoad="\w+"', b"", package.read(path))
                new[path] = re.sub(rb"<(\w+:)?pivotCacheDefinition\b", rb'\g<0> refreshOnLoad="1"', xml)
    return with_zip_members(content, lambda name, old: new.get(name, old))


def _awaiting_results(workbook: bytes) -> bytes:
    if not re.search(rb"<(\w+:)?calcPr\b", workbook):
        *_, before = _BEFORE_SETTINGS.finditer(workbook)
        workbook = workbook[: before.end()] + b"<%bcalcPr/>" % (before[1] or b"") + workbook[before.end() :]
    workbook = re.sub(rb'\s(fullCalcOnLoad|calcCompleted)="\w+"', b"", workbook)
    return re.sub(rb"<(\w+:)?calcPr\b", rb'\g<0> fullCalcOnLoad="1" ' + AWAITS_RESULTS, workbook)
