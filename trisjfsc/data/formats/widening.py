"""A file with more columns at its right, and all else as it was: CSV and its kin, xlsx, JSON records and Parquet."""

import io
import json
import re
from collections.abc import Callable, Iterator
from xml.sax.saxutils import escape
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.delimited import DelimitedGrid
from trisjfsc.data.formats.grid import spliced
from trisjfsc.data.formats.json_records import JsonGrid
from trisjfsc.data.formats.parquet import ParquetGrid
from trisjfsc.data.formats.xlsx import SheetGrid
from trisjfsc.data.formats.xlsx_xml import SheetXml
from trisjfsc.data.formats.zips import with_zip_members
from trisjfsc.data.spelling import NOT_IN_XML, guarded
from trisjfsc.data.table import Part


def widened(part: Part, content: bytes, added: pd.DataFrame) -> bytes:
    """The part's file, with texts and numbers for each of its rows. ``content`` may have those of another sheet.

    Raises DataError if the file cannot take them.
    """
    if part.format not in _WRITERS:
        raise DataError(f"No columns can be added to {part.name} in its own format.")
    try:
        return _WRITERS[part.format](part, content, added)
    except UnicodeEncodeError:
        raise DataError(f"The encoding of {part.name} lacks a letter of the labels.") from None


def _rows(part: Part, added: pd.DataFrame) -> Iterator[tuple[int, list[str | float]]]:
    """The line and the new cells of the header, and of each row."""
    if part.header_line is not None:
        yield part.header_line, list(added)
    yield from zip(part.lines.tolist(), added.astype(object).to_numpy().tolist(), strict=True)


def _delimited(part: Part, content: bytes, added: pd.DataFrame) -> bytes:
    grid, separator = DelimitedGrid(part), part.separator
    commas, points = (len(re.findall(rf"\d[{mark}]\d", grid.text[:100_000])) for mark in ",.")
    mark = "," if separator != "," and (commas > points or (separator == ";" and not points)) else "."

    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return f"{value:.3f}".replace(".", mark)
        text = guarded(" ".join(value.split()))
        needs_quotes = part.has_quotes and (separator in text or '"' in text or (separator == " " and not text))
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    ends = {line: (grid.span(line)[1], grid.width(line)) for line, _ in _rows(part, added)}
    widest, edits = max(width for _, width in ends.values()), []
    for line, cells in _rows(part, added):
        end, width = ends[line]
        edits.append(((end, end), separator * (widest - width + 1) + separator.join(map(cell, cells))))
    return spliced(grid.text, edits).encode(grid.encoding)


def _workbook(part: Part, content: bytes, added: pd.DataFrame) -> bytes:
    path = SheetGrid(part).path
    sheet = SheetXml(ZipFile(io.BytesIO(content)).read(path).decode())
    widest = max(len(part.columns), *(max(sheet.cells(line), default=0) for line, _ in _rows(part, added)))
    cells = {}
    for line, values in _rows(part, added):
        for place, value in enumerate(values, start=widest + 1):
            typed = "", f"<v>{value}</v>"
            if isinstance(value, str):  # stored as text, and never as a formula
                typed = ' t="inlineStr"', f"<is><t>{escape(NOT_IN_XML.sub(' ', value))}</t></is>"
            cells[line, place] = sheet.restated((line, place), *typed)
    xml = re.sub(r"<(\w+:)?dimension\b[^>]*/>", "", sheet.holding(cells), count=1)
    return with_zip_members(content, lambda name, old: xml.encode() if name == path else old)


def _json(part: Part, content: bytes, added: pd.DataFrame) -> bytes:
    grid, edits = JsonGrid(part), []
    for line, record in zip(part.lines.tolist(), added.to_dict("records"), strict=True):
        if part.is_transposed or not (row := grid.row(line)).startswith("{"):
            raise DataError(f"{part.name} does not hold an object for each row.")
        inside = row[:-1].rstrip()
        end, comma = grid.span(line)[0] + len(inside), "" if inside == "{" else ", "
        edits.append(((end, end), comma + json.dumps(record)[1:-1]))
    return spliced(grid.text, edits).encode(grid.encoding)


def _parquet(part: Part, content: bytes, added: pd.DataFrame) -> bytes:
    table, buffer = ParquetGrid(part).exact_table(), io.BytesIO()
    for name, cells in added.set_axis(part.lines - 1).reindex(range(len(table))).items():
        table = table.append_column(name, pa.Array.from_pandas(cells))
    parquet.write_table(table, buffer)
    return buffer.getvalue()


_WRITERS: dict[str, Callable[[Part, bytes, pd.DataFrame], bytes]] = {
    "csv": _delimited,
    "xlsx": _workbook,
    "json": _json,
    "parquet": _parquet,
}
