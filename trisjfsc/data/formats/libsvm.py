"""Multi-label LIBSVM files: "2,3 1:0.5 7:1" is a row with two labels and two features that are not 0."""

import io
import re
from itertools import islice

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input
from trisjfsc.data.formats.grid import TextGrid
from trisjfsc.data.formats.text import LONG_LINE, check_lines, numbered_lines
from trisjfsc.data.limits import MAX_CELLS, check_shape
from trisjfsc.data.spelling import quoted
from trisjfsc.data.table import Part, Table

_ROW = re.compile(r"([-+\d.]+(, ?[-+\d.]+)*+\s+)?(qid:\d+\s+)?\d+:[-+\d.eE]+(\s+\d+:\S*)*+\s*(#.*)?")
_LABELS_AND_REST = re.compile(r"\s*((?:[-+\d.]+(?:,\s*[-+\d.]+)*(?![^\s#]))?)(\s*)(.*)")
_SIZES = re.compile(r"(\d{1,12}) (\d{1,12}) (\d{1,12})")  # the Extreme Classification Repository's first line


def _recognises(file: Input) -> bool:
    lines = [line for _, line in islice(numbered_lines(file.text[:LONG_LINE], comment="#"), 20)]
    n_rows = sum(":" in line and bool(_ROW.fullmatch(line)) for line in lines)
    return file.is_named(".svm", ".libsvm", ".svmlight") or n_rows > len(lines) / 2


def _read(file: Input) -> list[Table]:
    """Columns keep the file's own numbers, so that parts and new rows line up however they count."""
    name, text = file.name, file.text
    check_lines(name, text, ",:")
    rows = []
    for number, line in numbered_lines(text, comment="#"):
        rows.append((number, re.sub(r",\s+", ",", line)))
        check_shape(name, len(rows), 0)
    sizes = _SIZES.fullmatch(rows[0][1]) if rows else None
    n_rows, n_features, n_labels = map(int, sizes.groups()) if sizes else (len(rows), 0, 0)
    rows = rows[bool(sizes) :]
    check_shape(name, n_rows, max([n_features + n_labels, *(_last_index(line) for _, line in rows)]))
    if not rows or len(rows) != n_rows:
        promised = f", but its first line promises {n_rows:,}" if sizes else ""
        raise DataError(f"{name} has {len(rows):,} rows{promised}. Check that the file is complete.")
    X, label_lists = _parsed(name, rows)
    for (number, _), labels in zip(rows, label_lists, strict=True):
        if odd := [label for label in labels if not (0 <= label < MAX_CELLS and label % 1 == 0)]:
            raise DataError(
                f"{name}, line {number}: the row starts with {odd[0]:g}, a continuous or signed target as in "
                "regression or binary data. A multi-label row starts with label numbers, such as 0,3."
            )
    used = {int(label) for labels in label_lists for label in labels}
    first_label, last_label = (0 if sizes or 0 in used else 1), max(max(used, default=-1), n_labels - 1)
    # Gaps are labels that no row has, unless the numbers are codes from a much larger list.
    are_codes = not sizes and last_label > 2 * len(used) + 10
    label_numbers = sorted(used) if are_codes else range(first_label, last_label + 1)
    first_feature = 0 if sizes or (X.indices == 0).any() else 1
    features = range(first_feature, max(X.shape[1], n_features))
    check_shape(name, len(rows), len(features) + len(label_numbers))
    X.resize(len(rows), features.stop + len(label_numbers))
    matrix = X[:, first_feature:].toarray()
    places: dict[float, int] = {label: len(features) + place for place, label in enumerate(label_numbers)}
    for row, labels in zip(matrix, label_lists, strict=True):
        row[[places[label] for label in labels]] = 1
    label_names = [f"label {label}" for label in label_numbers]
    columns = [*(f"feature {feature}" for feature in features), *label_names]
    part = Part(name, np.array([number for number, _ in rows]))
    return [Table(pd.DataFrame(matrix, columns=columns, copy=False), (part,), labels=label_names, omits_zeros=True)]


def _last_index(line: str) -> int:
    index = line.partition("#")[0].rpartition(":")[0].rpartition(" ")[2]
    return int(index) if index.isdecimal() and len(index) < 20 else 0


def _parsed(name: str, rows: list[tuple[int, str]]) -> tuple[Matrix, list[tuple[float, ...]]]:
    content = io.BytesIO("\n".join(line for _, line in rows).encode())
    try:
        return load_svmlight_file(content, multilabel=True, zero_based=True)
    except (OverflowError, ValueError):
        if len(rows) > 1:  # the parser names no line, so halving finds it
            _parsed(name, rows[: len(rows) // 2])
            _parsed(name, rows[len(rows) // 2 :])
    raise DataError(
        f"{name}, line {rows[0][0]}: {quoted(rows[0][1])} is not a LIBSVM row. Write label numbers with commas "
        "between them, and then index:value pairs in rising order, as in 0,3 1:0.5 7:1."
    )


class LibsvmGrid(TextGrid):
    def has_column(self, column: str) -> bool:
        return True  # also a label that only another part names

    def get(self, line: int, column: str) -> str:
        return "1" if _number(column) in self._pieces(line)[0] else "0"

    def written(self, line: int, cells: dict[str, str]) -> str:
        labels, gap, rest = self._pieces(line)
        if not set(cells.values()) <= {"0", "1"}:
            raise DataError(f"{self.place(line)}: LIBSVM cannot say that a label is unknown. Decide it, or use ARFF.")
        labels |= {_number(column): str(_number(column)) if text == "1" else "" for column, text in cells.items()}
        separator = ", " if re.search(r"^[\d.]+, \d", self.text[:10_000], re.MULTILINE) else ","
        start = separator.join(text for _, text in sorted(labels.items()) if text)
        return start + (gap or " ") + rest if rest else start + gap

    def _pieces(self, line: int) -> tuple[dict[int, str], str, str]:
        labels, gap, rest = _LABELS_AND_REST.findall(self.row(line))[0]
        return {int(float(text)): text for text in re.findall(r"[^,\s]+", labels)}, gap, rest


def _number(column: str) -> int:
    return int(column.split()[-1])


FORMAT = Format("libsvm", _recognises, _read, LibsvmGrid, is_text=True)
