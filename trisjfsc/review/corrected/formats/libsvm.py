"""Multi-label LIBSVM files, whose rows start with the numbers of their labels."""

import re

from trisjfsc.data.errors import DataError
from trisjfsc.review.corrected.formats.grid import TextGrid

_ROW = re.compile(r"\s*((?:[-+\d.]+(?:,\s*[-+\d.]+)*(?![^\s#]))?)(\s*)(.*)")


class LibsvmGrid(TextGrid):
    def get(self, line: int, column: str) -> str:
        return "1" if _number(column) in self._pieces(line)[0] else "0"

    def written(self, line: int, cells: dict[str, str]) -> str:
        labels, gap, rest = self._pieces(line)
        if not set(cells.values()) <= {"0", "1"}:
            raise DataError(f"{self.place(line)}: LIBSVM cannot say that a label is unknown. Decide it, or use ARFF.")
        labels |= {_number(column): str(_number(column)) * int(text) for column, text in cells.items()}
        separator = ", " if re.search(r"^[\d.]+, \d", self.text[:10_000], re.MULTILINE) else ","
        return separator.join(text for _, text in sorted(labels.items()) if text) + (gap or " " * bool(rest)) + rest

    def _pieces(self, line: int) -> tuple[dict[int, str], str, str]:
        labels, gap, rest = _ROW.findall(self.row(line))[0]
        return {int(float(text)): text for text in re.findall(r"[^,\s]+", labels)}, gap, rest


def _number(column: str) -> int:
    return int(column.split()[-1])
