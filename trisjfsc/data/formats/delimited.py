"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.cells import AnyRow, Uncut, cut
from trisjfsc.data.formats.declared import with_marked_roles
from trisjfsc.data.formats.grid import Span, TextGrid, spliced
from trisjfsc.data.formats.sheet import read_sheet
from trisjfsc.data.formats.text import check_lines, lines_of
from trisjfsc.data.limits import MAX_CELL_LETTERS, MAX_CELLS, MAX_ROWS, check_rough_shape
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.spelling import guarded, unguarded
from trisjfsc.data.table import Part, Table

SEPARATORS = "\t;|,"  # of two that fit equally, the one that is rarer inside cells comes first
WIDE_LINE = 2000  # characters. A few such lines show their separator.

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LETTERS))  # its default is too short for a long document


def _read(file: Input) -> list[Table]:
    name, text = file.name, file.text
    check_lines(name, text, SEPARATORS + " ")
    lines = list(islice(filter(str.strip, lines_of(text)), 60))
    lines = lines[:8] if min(map(len, lines[:8])) > WIDE_LINE and '"' not in "".join(lines) else lines
    separator = _separator(lines)
    if _is_prose(lines, separator):
        if len(lines[0].split()) > 1 or lines[0].rstrip().endswith((",", ".", "!", ":")):
            raise DataError(f"{name} is running text, not a table. Give a row for each example, as in a CSV file.")
        separator = "\t"  # one column of texts under its name
    _check_size(name, text, separator, lines)
    try:
        table, has_quotes = read_sheet(name, _rows(name, text, separator, has_quotes=True), file.wanted), True
    except _OpenQuote:
        # Many programs write tab-separated text as it is, with its quotation marks.
        if separator != "\t" or len({line.count("\t") for line in lines_of(text) if line.strip()}) > 1:
            raise
        table, has_quotes = read_sheet(name, _rows(name, text, separator, has_quotes=False), file.wanted), False
    table = table.described(separator=separator, has_quotes=has_quotes)
    return [with_marked_roles(replace(table, decimal_mark="," if separator == ";" else "."))]


class _OpenQuote(DataError):
    pass


def _widths(lines: list[str], separator: str) -> Counter[int]:
    try:
        return Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return Counter([1])


def _fit(lines: list[str], separator: str) -> float:
    """The share of the rows that a separator cuts into the same number of cells."""
    widths = _widths(lines, separator)
    return max((count for width, count in widths.items() if width > 1), default=0) / widths.total()


def _separator(lines: list[str]) -> str:
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return " " if fits[best] < 0.3 and _fit(lines, " ") > 0.9 else best if fits[best] else ","


def _is_prose(lines: list[str], separator: str) -> bool:
    """Sentences, in which commas stand as they do in writing, and cut no columns."""
    text = "".join(lines)
    n_words = len(re.findall(r"(?<!\S)[^\W\d_]{2,}[,.;:!?]?(?!\S)", text))
    is_cut = separator in "\t|" or re.search(r"[,;]\S", re.sub(r"\d,\d{3}\b", "", text)) or '"' in text[:1]
    has_columns = len(lines) > 3 and _fit(lines, separator) > 0.8
    return n_words >= max(2.5 * len(lines), 0.6 * len(text.split())) and not (is_cut or has_columns or '\n"' in text)


def _check_size(name: str, text: str, separator: str, lines: list[str]) -> None:
    """Count before cutting, which takes a hundred times as long."""
    n_lines, width = text.count("\n"), _widths(lines, separator).most_common(1)[0][0]
    if n_lines * width > MAX_CELLS or n_lines > MAX_ROWS:
        gap = re.escape(separator)
        row = rf'(?=[^\s{gap}])(?:[^"\n]++|(?<![^\n{gap}])"[^"]*+(?:""[^"]*+)*+"|")++'
        check_rough_shape(name, sum(1 for _ in islice(re.finditer(row, text), 2 * MAX_ROWS)), width)


def _rows(name: str, text: str, separator: str, has_quotes: bool) -> Iterator[AnyRow]:
    """A line that is plainly data is left uncut, as cutting many at once is five times as fast."""
    lines = (line.rstrip(" \n") + "\n" for line in lines_of(text))
    quote, start = '"' if has_quotes else None, 1
    starts_with_a_value = re.compile(rf"[\w.-]{{0,40}}\d[\w.-]{{0,40}}{re.escape(separator)}").match
    try:
        for line in lines:
            if '"' not in line and separator != " " and len(line) < MAX_CELL_LETTERS:
                is_bare = line.isascii() and " " not in line and ("\t" not in line or separator == "\t")
                is_data = is_bare and starts_with_a_value(line) and line[-2] != separator
                row = Uncut(line[:-1], separator, line.count(separator) + 1)
                yield start, row if is_data else cut(row)
                start += 1
                continue
            rest = chain([line], lines)
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True, quotechar=quote)
            yield start, next(reader)
            start += reader.line_num
    except csv.Error as error:
        raise _OpenQuote(
            f"{name}, line {start}: a quotation mark is not closed where its cell ends, or the cell has more than "
            f'{csv.field_size_limit():,} characters. Close it, and write a quotation mark inside a cell as "".'
        ) from error


class DelimitedGrid(TextGrid):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        separator = re.escape(part.separator)
        cell = rf"[^{separator}\r\n\0\x1a]*"
        if part.has_quotes:
            cell = rf'"(?:[^"]++|"")*+"|{cell}'
        self.field = re.compile(rf" *+({cell})" if part.separator == " " else rf" *+({cell}) *")
        self.fields: tuple[int, list[Span], int] = (0, [], 0)  # of the row that was last asked for
        self.quoting: dict[str, dict[str, bool]] = {}
        self.guarding: dict[str, bool] = {}

    def get(self, line: int, column: str) -> str:
        return unguarded(self._unquoted(line, column))

    def span(self, line: int) -> Span:
        self._spans(line)
        return self.starts[line - 1], self.fields[2]

    def width(self, line: int) -> int:
        return len(self._spans(line))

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

    def _unquoted(self, line: int, column: str) -> str:
        cell = self._raw(line, column)
        return (cell[1:-1].replace('""', '"') if self._is_quoted(cell) else cell).strip()

    def _is_quoted(self, cell: str) -> bool:
        return self.part.has_quotes and cell.startswith('"')

    def _kind(self, text: str) -> str:
        """Programs quote by what a cell holds."""
        if self.part.separator in text or re.search(r'^"|[\r\n]', text) or (not text and self.part.separator == " "):
            return "needs quotes"
        return "has quotes" if '"' in text else "number" if looks_numeric(text) else "text" if text else "blank"

    def _guards_formulas(self, column: str) -> bool:
        """Whether the column's own cells have an apostrophe before text such as @home, as our downloads do."""
        if column not in self.guarding:
            cells = (self._unquoted(line, column) for line in self.part.lines.tolist())
            self.guarding[column] = "'" in self.text and any(unguarded(cell) != cell for cell in cells)
        return self.guarding[column]

    def _cell(self, line: int, column: str, text: str) -> str:
        if column not in self.quoting:
            lines = {*self.filled_lines(column), *self.part.lines[:100].tolist()}
            votes = Counter((self._kind(self.get(at, column)), self._is_quoted(self._raw(at, column))) for at in lines)
            self.quoting[column] = {kind: votes[kind, True] > votes[kind, False] for kind, _ in votes}
        usual, kind = self.quoting[column], self._kind(text)
        quotes_all = all(self._is_quoted(self.text[start:end]) for start, end in self._spans(line))
        has_quotes = kind == "needs quotes" or usual.get(kind, kind == "has quotes" or quotes_all)
        if guarded(text) != text and (text.startswith("'") or self._guards_formulas(column)):
            text = text if looks_numeric(text) or text in "+-" else guarded(text)
        return '"' + text.replace('"', '""') + '"' if has_quotes and self.part.has_quotes else text


FORMAT = Format("csv", lambda file: True, _read, DelimitedGrid, is_text=True)
