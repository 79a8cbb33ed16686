"""fastText's lines: "__label__bus __label__car late again" is a text with two labels."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.grid import TextGrid
from trisjfsc.data.formats.text import LONG_LINE, check_lines, lines_of
from trisjfsc.data.limits import check_rough_shape, check_shape
from trisjfsc.data.table import Part, Table

_MARK = "__label__"
_LABEL = re.compile(rf"(?<!\S){_MARK}\S+")
_IN_A_CELL = re.compile(rf"""[,;"'|]{_MARK}|{_MARK}[^\s,;"]*[,;"]\S""")


def _recognises(file: Input) -> bool:
    """A table may have such labels in a column, but then it has separators, and a header without any."""
    if _MARK not in file.text[:LONG_LINE]:
        return False
    lines = list(islice(filter(str.strip, lines_of(file.text[:LONG_LINE])), 50))
    has_header = not _LABEL.search(lines[0] if lines else "") and all("\t" in line for line in lines)
    n_labelled = sum(bool(_LABEL.search(line)) for line in lines)
    return (
        n_labelled > len(lines) / 4
        and not has_header
        and sum(bool(_IN_A_CELL.search(t)) for t in lines) < n_labelled / 2
    )


def _read(file: Input) -> list[Table]:
    check_lines(file.name, file.text, " ")
    check_rough_shape(file.name, file.text.count("\n"), 2)
    lines = {number: line for number, line in enumerate(lines_of(file.text), start=1) if line.strip()}
    check_shape(file.name, len(lines), 2)
    columns = {
        "labels": [" ".join(_LABEL.findall(line)) for line in lines.values()],
        "text": [_LABEL.sub("", line).strip() for line in lines.values()],
    }
    frame = pd.DataFrame(columns, dtype="category")
    part = Part(file.name, np.array(list(lines)))
    return [Table(frame, (part,), labels=["labels"], tag_column="labels", roles={"text": "words"}, untyped=True)]


class FastTextGrid(TextGrid):
    def get(self, line: int, column: str) -> str:
        return " ".join(_LABEL.findall(self.row(line)))

    def written(self, line: int, cells: dict[str, str]) -> str:
        """The new labels stand where the first one stood."""
        row, labels = self.row(line), cells["labels"]
        start = first.start() if (first := _LABEL.search(row)) else 0
        before, after = row[:start], re.sub(rf"\s*{_LABEL.pattern}", "", row[start:])
        if not labels:
            return (before.rstrip() + after).lstrip()
        return before + labels + (after if first else f" {after}")


FORMAT = Format("fasttext", _recognises, _read, FastTextGrid, is_text=True)
