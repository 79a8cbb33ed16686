"""CSV, TSV and their kin."""

import re
from collections import Counter

from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import guarded, unguarded
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.cell_layout import Span
from trisjfsc.review.corrected.formats.grid import TextGrid, spliced


class DelimitedGrid(TextGrid):
    def __init__(self, part: Part, source: Source) -> None:
        super().__init__(part, source)
        separator = re.escape(part.separator)
        in_quotes = r'"(?:[^"]++|"")*+"|' * part.has_quotes
        self.field = re.compile(rf" *+({in_quotes}[^{separator}\r\n\0\x1a]*)" + " *" * (part.separator != " "))
        self.fields: tuple[int, list[Span], int] = (0, [], 0)  # of the row that was last asked for
        self.quoting: dict[str, dict[str, bool]] = {}

    def get(self, line: int, column: str) -> str:
        cell = self._raw(line, column)
        return unguarded((cell[1:-1].replace('""', '"') if self._is_quoted(cell) else cell).strip())

    def span(self, line: int) -> Span:
        self._spans(line)
        return self.starts[line - 1], self.fields[2]

    def written(self, line: int, cells: dict[str, str]) -> str:
        new = {self.positions[column]: self._cell(line, column, text) for column, text in cells.items()}
        spans, start = self._spans(line), self.starts[line - 1]
        return spliced(self.row(line), [((spans[at][0] - start, spans[at][1] - start), new[at]) for at in new])

    def _spans(self, line: int) -> list[Span]:
        """Each cell, without the spaces around it."""
        if self.fields[0] != line:
            spans, at = [], self.starts[line - 1]
            while match := self.field.match(self.text, at):
                spans.append((match.start(1), match.start(1) + len(match[1].rstrip(" "))))
                at = match.end()
                if not self.text.startswith(self.part.separator, at):
                    break
                at += 1
            self.fields = (line, spans, at)
        return self.fields[1]

    def _raw(self, line: int, column: str) -> str:
        return self.text[slice(*self._spans(line)[self.positions[column]])]

    def _is_quoted(self, cell: str) -> bool:
        return self.part.has_quotes and cell.startswith('"')

    def _kind(self, text: str) -> str:
        """Programs quote by what a cell holds."""
        if self.part.separator in text or re.search(r'^"|[\r\n]', text) or (not text and self.part.separator == " "):
            return "needs quotes"
        return "has quotes" if '"' in text else "number" if looks_numeric(text) else "text" if text else "blank"

    def _cell(self, line: int, column: str, text: str) -> str:
        if column not in self.quoting:
            lines = {*self.neighbours(column), *self.part.lines[:100].tolist()}
            votes = Counter((self._kind(self.get(at, column)), self._is_quoted(self._raw(at, column))) for at in lines)
            self.quoting[column] = {kind: votes[kind, True] > votes[kind, False] for kind, _ in votes}
        usual, kind = self.quoting[column], self._kind(text)
        quotes_all = all(self._is_quoted(self.text[start:end]) for start, end in self._spans(line))
        has_quotes = kind == "needs quotes" or usual.get(kind, kind == "has quotes" or quotes_all)
        text = text if looks_numeric(text) or text in "+-" else guarded(text)
        return '"' + text.replace('"', '""') + '"' if has_quotes and self.part.has_quotes else text
