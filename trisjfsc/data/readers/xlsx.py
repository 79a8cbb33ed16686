"""Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl

from trisjfsc.data.errors import DataError
from trisjfsc.data.limits import MAX_FILES, check_bytes
from trisjfsc.data.readers.sheet import Row, read_sheet
from trisjfsc.data.readers.sources import Source
from trisjfsc.data.spelling import listing, number_text
from trisjfsc.data.table import TEST, TRAIN, UNMARKED, Table, part_kind

LAST_ROW = 1_048_576  # Excel's own limit
_UNCOMPUTED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")


def read_xlsx(source: Source) -> list[Table]:
    """The sheets that are named as train and test parts, or else the fullest sheet."""
    try:
        _check_package(source)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            book = openpyxl.load_workbook(io.BytesIO(source.content), read_only=True, data_only=True)
            return _tables(source.name, book.worksheets[:MAX_FILES])
    except DataError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise DataError(f"{source.name} is a damaged workbook. Save it again, as xlsx or CSV.") from error


def _check_package(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.content)) as package:
        check_bytes(source.name, sum(entry.file_size for entry in package.infolist()))
        for name in package.namelist():
            xml = package.read(name) if name.startswith("xl/worksheets/") else b""
            # A formula whose result is empty text is marked t="str", and is a true blank.
            starts = (xml[xml.rfind(b"<c ", 0, match.start()) : match.start()] for match in _UNCOMPUTED.finditer(xml))
            if cell := next((start for start in starts if b't="str"' not in start), None):
                where = b"".join(re.findall(rb' r="(\w+)"', cell)).decode()
                raise DataError(
                    f"{source.name}, cell {where}: the formula has no stored result. "
                    "Open the workbook in a spreadsheet program and save it, so that it is computed."
                )


def _tables(name: str, sheets: list[Any]) -> list[Table]:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write them wrongly
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if {TRAIN, TEST} <= {part_kind(sheet.title) for sheet in visible}:
        chosen = [sheet for sheet in visible if part_kind(sheet.title) != UNMARKED]
    else:
        chosen = [max(visible, key=lambda sheet: sum(any(row) * len(row) for _, row in islice(_rows(sheet), 200)))]
    tables = [
        read_sheet(f"{name} [{sheet.title}]" if len(sheets) > 1 else name, _rows(sheet), "row", ragged=True)
        for sheet in chosen
    ]
    if others := [sheet.title for sheet in sheets if sheet not in chosen]:
        read = listing([sheet.title for sheet in chosen])
        note = f"Of the sheets of {name}, only {read} is read, and not {listing(others)}."
        tables[0] = replace(tables[0], notes=[note, *tables[0].notes])
    return tables


def _rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), LAST_ROW), start=1):
        yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    return "" if value is None else number_text(value) if isinstance(value, float) else str(value)
