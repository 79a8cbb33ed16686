"""CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.heading import Row
from trisjfsc.data.formats.sheet import read_sheet
from trisjfsc.data.formats.text import check_lines, lines_of
from trisjfsc.data.limits import MAX_CELL_LETTERS, MAX_CELLS, MAX_ROWS, check_rough_shape
from trisjfsc.data.source import FORMATS
from trisjfsc.data.table import Table

SEPARATORS = "\t;|,"  # of two that fit equally, the one that is rarer inside cells comes first

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LETTERS))  # its default is too short for a long document


def read_delimited(name: str, text: str) -> Table:
    check_lines(name, text, SEPARATORS + " ")
    lines = list(islice(filter(str.strip, lines_of(text)), 60))
    separator = _separator(lines)
    if _is_prose(lines, separator):
        if len(lines[0].split()) > 1 or lines[0].rstrip().endswith((",", ".", "!", ":")):
            raise DataError(f"{name} is running text, not a table. Give a row for each example, as {FORMATS}.")
        separator = "\t"  # one column of texts under its name
    _check_size(name, text, separator, lines)
    try:
        table = read_sheet(name, _rows(name, text, separator, has_quotes=True))
        has_quotes = True
    except _OpenQuote:
        # Many programs write tab-separated text as it is, with its quotation marks.
        if separator != "\t" or len({line.count("\t") for line in lines_of(text) if line.strip()}) > 1:
            raise
        table, has_quotes = read_sheet(name, _rows(name, text, separator, has_quotes=False)), False
    table = table.described(format="csv", separator=separator, has_quotes=has_quotes)
    return replace(table, decimal_mark="," if separator == ";" else ".")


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
        cut = re.escape(separator)
        row = rf'(?=[^\s{cut}])(?:[^"\n]++|(?<![^\n{cut}])"[^"]*+(?:""[^"]*+)*+"|")++'
        check_rough_shape(name, sum(1 for _ in islice(re.finditer(row, text), 2 * MAX_ROWS)), width)


def _rows(name: str, text: str, separator: str, has_quotes: bool) -> Iterator[Row]:
    lines = (line.rstrip(" \n") + "\n" for line in lines_of(text))
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=True, quotechar='"' if has_quotes else None
    )
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise _OpenQuote(
            f"{name}, line {start}: a quotation mark is not closed where its cell ends, or the cell has more than "
            f'{csv.field_size_limit():,} characters. Close it, and write a quotation mark inside a cell as "".'
        ) from error
