"""CSV, TSV and their kin."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from trisjfsc.data.errors import DataError
from trisjfsc.data.readers.sheet import Row, read_sheet
from trisjfsc.data.readers.text import lines_of
from trisjfsc.data.table import Table

SEPARATORS = "\t;|,"  # of two that fit equally, the one that is rarer inside cells comes first


def read_delimited(name: str, text: str) -> Table:
    separator = _separator(text)
    table = read_sheet(name, _rows(name, text, separator))
    return replace(table, decimal_mark="," if separator == ";" else ".")


def _separator(text: str) -> str:
    """The one that cuts most of the first rows into the same number of cells."""
    lines = list(islice(filter(str.strip, lines_of(text)), 60))

    def fit(separator: str) -> float:
        try:
            widths = Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return 0
        return max((count for width, count in widths.items() if width > 1), default=0) / widths.total()

    best = max(SEPARATORS, key=fit)
    return " " if fit(best) < 0.3 and fit(" ") > 0.9 else best if fit(best) else ","


def _rows(name: str, text: str, separator: str) -> Iterator[Row]:
    lines = (line.rstrip(" \n") + "\n" for line in lines_of(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {start}: a quotation mark is not closed where its cell ends, or the cell is longer than "
            f'{csv.field_size_limit():,} characters. Close it, and write a quotation mark inside a cell as "".'
        ) from error
