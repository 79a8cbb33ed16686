"""JSON and JSON Lines: a record a row, or a table in one of the layouts that pandas writes."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.frames import cell_text, read_data_frame
from trisjfsc.data.formats.grid import Span, TextGrid, spliced
from trisjfsc.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from trisjfsc.data.spelling import numbered, without_half_letters
from trisjfsc.data.steps import ROWS_READ, counting
from trisjfsc.data.table import Part, Table

_BETWEEN_RECORDS = re.compile(r"(?:[\s,]+|(?://|#|```)[^\r\n]*)*+")  # comments too
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
_BLOCK = 1 << 22
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")


def _recognises(file: Input) -> bool:
    """A table whose first cell prints a list starts in the same way, so the name has a say."""
    if file.is_named(".json", ".jsonl", ".ndjson"):
        return bool(re.match(rf"{_BETWEEN_RECORDS.pattern}[\[{{]", file.text))
    return bool(re.match(r'\s*(\[\s*[\[{]|\{\s*")', file.text))


def _read(file: Input) -> list[Table]:
    name, text = file.name, file.text
    _check_size(name, text)
    values, lines = [], []
    for line, value in counting(_values(name, without_half_letters(text)), ROWS_READ):
        values.append(value)
        lines.append(line)
        check_shape(name, len(values), 0)
    if len(values) > 1:
        return [read_data_frame(_frame(name, values), Part(name, np.array(lines)))]
    frame, key, by_column = _document(name, values[0] if values else [])
    part = Part(name, np.arange(1, len(frame) + 1), "record", variable=key, is_transposed=by_column)
    return [read_data_frame(frame, part)]


def _check_size(name: str, text: str) -> None:
    """From the brackets and commas alone, as the parsed values would take twenty times the memory."""
    if text.count(",") + text.count("\n") < MAX_ROWS:
        return
    text = text.replace("\\\\", "").replace('\\"', "") if '\\"' in text else text
    blocks = (text[start : start + _BLOCK].encode() for start in range(0, len(text), _BLOCK))
    marks = b"".join(block.translate(None, _NOT_STRUCTURE).replace(b'""', b"") for block in blocks)
    marks = re.sub(rb'"[^"]*"', b"", marks)
    if (n_cells := marks.count(b",") + 1) > MAX_CELLS:
        raise DataError(
            f"{name} is too large: it has {n_cells:,} values, and the limit is {MAX_CELLS:,} cells. Give a part of it."
        )
    steps = np.frombuffer(marks.translate(bytes.maketrans(b"[{,]}", b"\1\1\0\xff\xff")), dtype=np.int8)
    depths = np.cumsum(steps, dtype=np.int8)
    check_shape(name, n_records := int(np.count_nonzero(depths == 0)), 0)
    if n_records == 1:  # a list of rows, or else a document with lists or objects of them
        check_shape(name, int(np.count_nonzero((depths == 1) & (steps == 0))) + 1, 0)
        if commas := re.search(rb"(?<!\0)\0{%d,}" % MAX_ROWS, steps[depths == 2].tobytes()):
            check_shape(name, commas.end() - commas.start() + 1, 0)


def _values(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each value at the top of the file, with the line on which it starts."""
    start, end, line = 0, 0, 1
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            at = line if start else getattr(error, "lineno", line)
            raise DataError(
                f"{name}, line {at}: this is not valid JSON; it may be cut short, or nested too deeply. Close every "
                "bracket and quotation mark, and put names and text in double quotes."
            ) from None
        yield line, value


def _document(name: str, document: Any) -> tuple[pd.DataFrame, str, bool]:
    """The table; the key under which its records stand, if any; and whether it is laid out by column."""
    if isinstance(document, list):
        return _frame(name, document), "", False
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _frame(name, document["data"], document["columns"]), "data", False
    values = list(document.values())
    if len(values) > 1 and all(isinstance(value, list) and len(value) == len(values[0]) > 1 for value in values):
        return _frame(name, [list(row) for row in zip(*values, strict=True)], list(document)), "", True
    keys = [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(keys) > 1:
        raise DataError(f"{name} holds {len(keys)} lists of records. Save each as a file of its own.")
    if keys:
        return _frame(name, document[keys[0]]), keys[0].strip(), False
    if not values or not all(isinstance(value, dict) for value in values):
        return _frame(name, [document]), "", False
    frame = _frame(name, values).set_axis(list(document))
    # An object of objects is by row or by column. The cells of a column are of one type.
    n_types = [frame.iloc[:50, :50].map(type).nunique(axis=axis).mean() for axis in (0, 1)]
    by_column = (n_types[1], frame.shape[0]) < (n_types[0], frame.shape[1])
    frame = frame.T if by_column else frame
    is_counted = list(frame.index) == [str(n) for n in range(len(frame))]
    return frame.reset_index(drop=True) if is_counted else frame, "", by_column


def _frame(name: str, records: list[Any], titles: list[Any] | None = None) -> pd.DataFrame:
    """A field that a record lacks is blank."""
    if records and all(isinstance(record, list) and len(record) == len(titles or records[0]) for record in records):
        check_shape(name, len(records), len(records[0]))
        titles = titles or numbered("column", len(records[0]))
        return pd.DataFrame(records, columns=list(map(str, titles)), dtype=object)
    fields: dict[str, None] = {}
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise DataError(
                f'{name}, record {number}: this is not an object. Write each row as {{"x": 1.5, "tags": ["a"]}}.'
            )
        fields |= dict.fromkeys(record)
        check_shape(name, len(records), len(fields))
    return pd.DataFrame({field: pd.Series([each.get(field) for each in records], dtype=object) for field in fields})


class JsonGrid(TextGrid):
    """Only the text of a changed value is replaced."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.columns: dict[str | int, list[Span]] = {}  # if the document is laid out by column
        self.records = self._records()
        self.numbers = {line: place for place, line in enumerate(part.lines.tolist())}
        self.openings: dict[str, str] = {}

    def get(self, line: int, column: str) -> str:
        raw = self._raw(line, column)
        return cell_text(_DECODER.decode(raw)) if raw.startswith('"') else "" if raw == "null" else raw

    def span(self, line: int) -> Span:
        return self.records[self.numbers[line]]

    def gap(self, line: int) -> Span:
        place = max(self.numbers[line], 1)
        return self.records[place - 1][1], self.records[place][0]

    def written(self, line: int, cells: dict[str, str]) -> str:
        (start, _), edits = self.span(line), list[tuple[Span, str]]()
        for column, text in cells.items():
            value = self._value(column, text)
            if (span := self._span(line, column)) is None:
                end = max((end for _, end in self._members(start).values()), default=start + 1)
                space = " " if '": ' in self.row(line) else ""
                comma = f",{space}" if edits or end > start + 1 else ""
                span, value = (end, end), f"{comma}{json.dumps(column, ensure_ascii=self._is_ascii)}:{space}{value}"
            edits.append(((span[0] - start, span[1] - start), value))
        return spliced(self.row(line), edits)

    def edits(self) -> list[tuple[Span, str]]:
        if not self.part.is_transposed:
            return super().edits()
        if self.copies or self.deleted:
            raise DataError(f"{self.part.name} is laid out by column, so no row can be added. Save it as records.")
        return [
            (self.columns[column][line - 1], self._value(column, text))
            for line, cells in self.cells.items()
            for column, text in cells.items()
        ]

    @cached_property
    def _is_ascii(self) -> bool:
        return self.text.isascii()

    def _end(self, start: int) -> int:
        return _DECODER.raw_decode(self.text, start)[1]

    def _next(self, at: int, between: re.Pattern[str] = _GAP) -> int:
        return gap.end() if (gap := between.match(self.text, at)) else at

    def _members(self, start: int) -> dict[str | int, Span]:
        """The values of an object by key, or those of a list by place."""
        members, at = dict[str | int, Span](), self._next(start + 1)
        while self.text[at] not in "]}":
            key: str | int = len(members)
            if self.text[start] == "{":
                name, end = _DECODER.raw_decode(self.text, at)
                key, at = name.strip(), self._next(end)
            members[key] = (at, end := self._end(at))
            at = self._next(end)
        return members

    def _records(self) -> list[Span]:
        spans, end = [], self.starts[0]
        if self.part.unit == "line":
            for _ in self.part.lines:
                spans.append((start := self._next(end, _BETWEEN_RECORDS), end := self._end(start)))
            return spans
        top = self._members(start := self._next(end, _BETWEEN_RECORDS))
        if self.part.is_transposed:
            members = {key: self._members(at) for key, (at, _) in top.items()}
            if len({tuple(cells) for cells in members.values()}) > 1:
                raise DataError(f"The columns of {self.part.name} do not list the same rows. Save it as records.")
            self.columns = {key: list(cells.values()) for key, cells in members.items()}
        elif self.part.variable in top:
            top = self._members(top[self.part.variable][0])
        elif len(top) != len(self.part.lines):  # the document is itself the only record
            return [(start, self._end(start))]
        return list(top.values())

    def _span(self, line: int, column: str) -> Span | None:
        if self.part.is_transposed:
            return self.columns[column][line - 1]
        members = self._members(self.span(line)[0])
        return members.get(self.positions[column] if 0 in members else column)

    def _raw(self, line: int, column: str) -> str:
        return self.text[slice(*span)] if (span := self._span(line, column)) else "null"

    def _value(self, column: str, text: str) -> str:
        """As a string among strings, and otherwise as it is."""
        if column not in self.openings:
            openings = Counter(self._raw(line, column)[0] for line in self.filled_lines(column))
            self.openings[column] = max(openings, key=openings.__getitem__, default="")
        is_string = self.openings[column] == '"'
        if not is_string and text in ("", "?"):
            return "null"
        is_value = not is_string and (text[0] in "[{" or _LITERAL.fullmatch(text))
        return text if is_value else json.dumps(text, ensure_ascii=self._is_ascii)


FORMAT = Format("json", _recognises, _read, JsonGrid, is_text=True)
