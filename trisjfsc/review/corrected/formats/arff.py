"""ARFF files with dense or sparse rows."""

import re

from trisjfsc.data.export import arff_quoted
from trisjfsc.data.formats.arff_header import QUOTED, read_header, split_values
from trisjfsc.data.formats.text import numbered_lines
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.cell_layout import CellLayout
from trisjfsc.review.corrected.formats.grid import TextGrid, spliced

_VALUE = re.compile(rf"(?:{QUOTED})(?![^\s,}}%])|[^\s,{{}}%]+")
_BETWEEN_COMMAS = re.compile(rf"(?:{QUOTED})(?![^\s,%])|[^\s,](?:[^,]*[^\s,])?")
_ENTRY = re.compile(rf"(\d+)(\s+)({QUOTED}|[^\s,}}]+)")
# A row up to its comment, its weight or its closing brace.
_BODY = re.compile(rf"\s*\{{?(?:{QUOTED}|(?!\s%|(?<=[\d?])%\s*[^\W\d]|[,\s]*\{{[\d.eE+\s-]+\}})[^}}])*")


class ArffGrid(TextGrid):
    def __init__(self, part: Part, source: Source) -> None:
        super().__init__(part, source)
        attributes = read_header(part.name, numbered_lines(source.text(), comment="%")).attributes
        self.omitted = [
            each.values[0] if each.values else "0" if each.kind == "numeric" else "?" for each in attributes
        ]

    def get(self, line: int, column: str) -> str:
        cell = self._raw(line, column)
        if cell is None:
            return self.omitted[self.positions[column]]
        return (split_values(cell)[0] or "") if cell[0] in "'\"" else cell

    def written(self, line: int, cells: dict[str, str]) -> str:
        row = self.row(line)
        if not row.lstrip().startswith("{"):
            values = self._values(row)
            return spliced(
                row, [(values[self.positions[name]].span(), self._cell(name, cells[name])) for name in cells]
            )
        found = list(_ENTRY.finditer(_body(row)))
        entries = {int(match[1]): match[0] for match in found}
        for column, text in cells.items():
            place = self.positions[column]
            entries[place] = "" if text == self.omitted[place] else f"{place} {self._cell(column, text)}"
        spans = [match.span() for match in found] or [(row.index("{") + 1,) * 2]
        gap = ", " if re.search(r", \d+ ", self.text[self.starts[self.part.lines[0] - 1] :][:2000]) else ","
        return CellLayout(row, spans).holding([entry for _, entry in sorted(entries.items()) if entry], gap)

    def _values(self, row: str) -> list[re.Match[str]]:
        values = list(_VALUE.finditer(_body(row)))
        return values if len(values) == len(self.omitted) else list(_BETWEEN_COMMAS.finditer(_body(row)))

    def _raw(self, line: int, column: str) -> str | None:
        row, place = self.row(line), self.positions[column]
        if row.lstrip().startswith("{"):
            return next((match[3] for match in _ENTRY.finditer(_body(row)) if int(match[1]) == place), None)
        return self._values(row)[place][0]

    def _cell(self, column: str, text: str) -> str:
        quote = (self._raw(int(self.part.lines[0]), column) or " ")[0]
        if text == "?" or (quote not in "'\"" and re.fullmatch(r"[^\s,{}%'\"\\]+", text)):
            return text
        return f'"{arff_quoted(text)[1:-1]}"' if quote == '"' else arff_quoted(text)


def _body(row: str) -> str:
    return match[0] if (match := _BODY.match(row)) else row
