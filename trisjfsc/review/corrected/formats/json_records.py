"""JSON and JSON Lines. Only the text of a changed value is replaced."""

import json
import re
from collections import Counter
from functools import cached_property

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.formats.json_records import BETWEEN_RECORDS
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.cell_layout import Span
from trisjfsc.review.corrected.formats.grid import TextGrid, spliced

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?")


class JsonGrid(TextGrid):
    def __init__(self, part: Part, source: Source) -> None:
        super().__init__(part, source)
        self.columns: dict[str, list[Span]] = {}  # if the document is laid out by column
        self.records = self._lines() if part.format == "jsonl" else self._document()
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
                space = " " * ('": ' in self.row(line))
                comma = f",{space}" if edits or end > start + 1 else ""
                span, value = (end, end), f"{comma}{json.dumps(column, ensure_ascii=self._is_ascii)}:{space}{value}"
            edits.append(((span[0] - start, span[1] - start), value))
        return spliced(self.row(line), edits)

    def edits(self) -> list[tuple[Span, str]]:
        if not self.columns:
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

    def _lines(self) -> list[Span]:
        spans, end = [], self.starts[0]
        for _ in self.part.lines:
            spans.append((start := self._next(end, BETWEEN_RECORDS), end := self._end(start)))
        return spans

    def _document(self) -> list[Span]:
        """The records, in the layouts that the reader knows."""
        top = self._members(self._next(self.starts[0], BETWEEN_RECORDS))
        members = {
            key: self._members(at) for key, (at, _) in top.items() if isinstance(key, str) and self.text[at] in "[{"
        }
        inner = {key: [*spans.values()] for key, spans in members.items()}
        tables = {key: spans for key, spans in inner.items() if len(spans) == len(self.part.lines)}
        if "columns" in top and "data" in tables:
            return tables["data"]
        if len(inner) > 1 and inner.keys() == top.keys() <= set(self.part.columns):
            if len({tuple(spans) for spans in members.values()}) > 1:
                raise DataError(f"The columns of {self.part.name} do not list the same rows. Save it as records.")
            self.columns = tables
            return []
        if len(top) == len(self.part.lines) and all(self.text[at] == "{" or 0 in top for at, _ in top.values()):
            return list(top.values())
        return next((spans for spans in tables.values() if self.text[spans[0][0]] == "{"), list(top.values()))

    def _span(self, line: int, column: str) -> Span | None:
        if self.columns:
            return self.columns[column][line - 1]
        members = self._members(self.span(line)[0])
        return members.get(self.positions[column] if 0 in members else column)

    def _raw(self, line: int, column: str) -> str:
        return self.text[slice(*span)] if (span := self._span(line, column)) else "null"

    def _value(self, column: str, text: str) -> str:
        """As a string among strings, and otherwise as it is."""
        if column not in self.openings:
            openings = Counter(self._raw(line, column)[0] for line in self.neighbours(column))
            self.openings[column] = max(openings, key=openings.__getitem__, default="")
        is_string = self.openings[column] == '"'
        if not is_string and text in ("", "?"):
            return "null"
        is_value = not is_string and (text[0] in "[{" or _LITERAL.fullmatch(text))
        return text if is_value else json.dumps(text, ensure_ascii=self._is_ascii)
