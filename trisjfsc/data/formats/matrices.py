"""Named matrices, as in MATLAB and NumPy files. Values and shapes tell features from labels; names break ties."""

import io
import json
import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.errors import DataError, Question, Remedy
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.formats.base import Input
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.limits import MAX_FILES, check_shape
from trisjfsc.data.spelling import distinct_names, listing, numbered, quoted
from trisjfsc.data.table import Part, Table, part_kind

_LABELS = re.compile(r"target|label|class|tag|truth|gnd|(^|[\W_])y|y$", re.IGNORECASE)
_NOISY = re.compile(r"partial|candidate|nois|miss|observed|pred|^p_?label", re.IGNORECASE)
_FEATURES = re.compile(r"data$|fea|input|(^|[\W_])x|x$", re.IGNORECASE)
_SELECTORS = re.compile(r"idx|ind(ex|ices)|mask|fold|split|perm", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Pair:
    """Features and labels, both turned so that they have a row for each example."""

    features: str
    labels: str
    X: Matrix
    Y: Matrix
    turned: tuple[bool, ...]


def tables_of_matrices(name: str, matrices: dict[str, Matrix], texts: dict[str, list[str]], file: Input) -> list[Table]:
    """One table for each part. ``texts`` may hold the names of the features and of the labels."""
    variable = file.wanted.matrix
    if not 0 < len(matrices) <= MAX_FILES:
        raise DataError(
            f"{name} holds {len(matrices)} matrices of numbers. Save one matrix of features and one of "
            "labels, outside any cell array, table or other object."
        )
    pairs = sorted(_pairs(matrices, file), key=_merit, reverse=True)
    chosen = next((pair for pair in pairs if pair.labels == variable), None) if variable else next(iter(pairs), None)
    if chosen is None:
        return [_unlabelled(name, matrices, variable)]
    parts = _parts(chosen, pairs)
    check_shape(name, sum(pair.X.shape[0] for pair in parts), chosen.X.shape[1] + chosen.Y.shape[1])
    options = list(dict.fromkeys(pair.labels for pair in [chosen, *pairs] if pair.features == chosen.features))
    options = [each for each in options if each == chosen.labels or each not in {pair.labels for pair in parts}]
    return [_table(name, pair, len(parts) > 1, texts, options, file) for pair in parts]


def _pairs(matrices: dict[str, Matrix], file: Input) -> list[_Pair]:
    binary = {name for name, matrix in matrices.items() if _is_binary(matrix) and not _SELECTORS.search(name)}
    if file.wanted.any_label_values:
        binary |= {name for name in matrices if name == file.wanted.matrix or _LABELS.search(name)}
    pairs = []
    for features, labels in permutations(matrices, 2):
        if labels in binary and part_kind(features) == part_kind(labels):
            for turned in product((False, True), repeat=2):
                X, Y = (
                    matrices[name].T if turn else matrices[name]
                    for name, turn in zip((features, labels), turned, strict=True)
                )
                if X.shape[0] == Y.shape[0] > 1:
                    pairs.append(_Pair(features, labels, X, Y, turned))
                    break
    return pairs


def _is_binary(matrix: Matrix) -> bool:
    values = matrix.data if sparse.issparse(matrix) else matrix
    return bool(((values == 0) | (values == 1) | (values == -1) | np.isnan(values)).all())


def _merit(pair: _Pair) -> tuple[int, ...]:
    """The signs that a pair is the features and the labels, the strongest first."""
    features, labels = (name.rpartition(".")[2] for name in (pair.features, pair.labels))
    return (
        not _SELECTORS.search(features),
        bool(_LABELS.search(labels)) + bool(_FEATURES.search(features)) - bool(_LABELS.search(features)),
        pair.Y.shape[1] > 1,
        not _NOISY.search(labels),
        not pair.turned[0],
        pair.X.shape[1] > 1 and not _is_binary(pair.X),
        pair.X.shape[1],
        re.findall(r"\d+", features) == re.findall(r"\d+", labels),
        -part_kind(pair.features),
        pair.X.shape[0],
    )


def _parts(chosen: _Pair, pairs: list[_Pair]) -> list[_Pair]:
    """The chosen pair, and those with the same columns and other rows."""
    parts = [chosen]
    is_noisy = bool(_NOISY.search(chosen.labels))
    for pair in sorted(pairs, key=lambda pair: bool(_NOISY.search(pair.labels)) != is_noisy):
        alike = len({(each.X.shape[1], each.Y.shape[1], each.turned) for each in (pair, chosen)}) == 1
        unused = not {pair.features, pair.labels} & {name for part in parts for name in (part.features, part.labels)}
        other_rows = all(
            part_kind(part.features) != part_kind(pair.features) or part.X.shape != pair.X.shape for part in parts
        )
        if alike and unused and other_rows:
            parts.append(pair)
    return parts


def _table(
    name: str, pair: _Pair, is_part: bool, texts: dict[str, list[str]], options: list[str], file: Input
) -> Table:
    X, Y = dense(pair.X), dense(pair.Y)
    features, labels = (
        f"{quoted(variable)} (transposed)" if turned else quoted(variable)
        for variable, turned in zip((pair.features, pair.labels), pair.turned, strict=True)
    )
    notes = [f"The features are read from {features}, and the labels from {labels}."]
    if others := options[1:]:
        notes.append(f"The file has other labels too, which can be chosen by name: {listing(others)}.")
    if (Y == -1).any() and (Y == 0).any() and not file.wanted.any_label_values:
        Y = np.where(Y == 0, np.nan, Y)
        notes.append(Question(f"{quoted(pair.labels)} holds -1, 0 and 1. -1 is taken as absent, and 0 as unknown."))
    names = distinct_names([*_names("feature", X.shape[1], texts), *_names("label", Y.shape[1], texts)])
    frame = pd.DataFrame(np.hstack([X, Y]), columns=names, copy=False)
    name = f"{name} [{pair.features}]" if is_part else name
    part = Part(name, np.arange(1, len(X) + 1), "row", variable=pair.labels, is_transposed=pair.turned[1])
    return Table(frame, (part,), notes, labels=names[X.shape[1] :], label_matrices=tuple(options))


def _names(noun: str, count: int, texts: dict[str, list[str]]) -> list[str]:
    hint = _LABELS if noun == "label" else re.compile("fea|attr|var|word|vocab|^x", re.IGNORECASE)
    fitting = (names for name, names in texts.items() if len(names) == count and all(names) and hint.search(name))
    return next(fitting, numbered(noun, count))


def _unlabelled(name: str, matrices: dict[str, Matrix], variable: str | None) -> Table:
    """The largest matrix, whose own columns may hold the labels. New rows to score come like this too."""
    largest = max(matrices, key=lambda each: np.prod(matrices[each].shape))
    n_rows, n_columns = matrices[largest].shape
    found = ", ".join(
        f"{quoted(each)} ({matrix.shape[0]}×{matrix.shape[1]})" for each, matrix in list(matrices.items())[:8]
    )
    columns = numbered("feature", min(n_columns, 100_000))
    if (variable and variable not in columns) or any(_LABELS.search(each) for each in matrices if each != largest):
        what = f"{quoted(variable)} is not a matrix" if variable else "there is no matrix"
        raise DataError(
            f"{name}: {what} of labels, with only 0/1 or -1/+1 and as many rows or columns as the features have. "
            f"The file holds {found}. Save the labels as such a matrix.",
            remedies=[Remedy("Take every number but 0 as present", "label_values", "nonzero")],
        )
    check_shape(name, n_rows, n_columns)
    frame = pd.DataFrame(dense(matrices[largest]), columns=columns, copy=False)
    notes = [f"No matrix of labels fits, so all columns are read from {quoted(largest)}. The file holds {found}."]
    return Table(frame, (Part(name, np.arange(1, n_rows + 1), "row", variable=largest),), notes)


class MatrixGrid(Grid):
    """The last columns of a part are those of one array. An array of records has them all, as its fields."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.stored = stored = self.stored_array()
        self.array = np.array(stored.toarray() if sparse.issparse(stored) else stored, order="K")

    @abstractmethod
    def stored_array(self) -> Matrix:
        """The array that the part names, as the file has it."""

    @abstractmethod
    def with_array(self, content: bytes, array: Matrix) -> bytes:
        """The file with this array stored anew, and all others copied."""

    def get(self, line: int, column: str) -> str:
        value = self._column(column)[line - 1]
        return cell_text(int(value) if isinstance(value, np.bool_) else value)

    def applied_to(self, content: bytes) -> bytes:
        if self.copies or self.deleted:
            raise DataError(f"{self.part.name}: no row can be added to or taken from its arrays. Save them as a table.")
        for line, cells in self.cells.items():
            for column, text in cells.items():
                self._put(line, column, text)
        array = type(self.stored)(self.array) if sparse.issparse(self.stored) else self.array
        return self.with_array(content, array)

    def _column(self, column: str) -> np.ndarray:
        if fields := self.array.dtype.names:
            return self.array[fields[self.positions[column]]]
        rows = self.array.T if self.part.is_transposed else self.array
        place = self.positions[column] - len(self.positions) + rows[0].size
        if place < 0:
            raise DataError(f"{self.part.name}: {quoted(column)} is not in the array of labels. Save it there.")
        return rows[(slice(None), *np.unravel_index(place, rows.shape[1:]))] if rows.ndim > 1 else rows

    def _put(self, line: int, column: str, text: str) -> None:
        values = self._column(column)
        kind, is_unknown = values.dtype.kind, text in ("", "?")
        if (kind in "biu" and is_unknown) or (kind in "SU" and np.array(text, kind).itemsize > values.itemsize):
            raise DataError(
                f"{self.place(line)}: an array of type {values.dtype} cannot hold "
                f"{'an unknown label' if is_unknown else quoted(text)}. Save it with a wider type."
            )
        values[line - 1] = text if kind in "SU" else np.nan if is_unknown else json.loads(text)


def saved(save: Callable[..., None], *arguments: Any, **options: Any) -> bytes:
    buffer = io.BytesIO()
    save(buffer, *arguments, **options)
    return buffer.getvalue()
