"""NumPy and MATLAB files. The array of labels is stored anew, and all others are copied."""

import io
import json
import warnings
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, savemat
from scipy.io.matlab import varmats_from_mat

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.formats.matlab import COMPRESSED, matlab_variables
from trisjfsc.data.formats.numpy_arrays import numpy_arrays
from trisjfsc.data.formats.sources import is_numpy, unpacked
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import quoted
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.formats.grid import Grid
from trisjfsc.review.corrected.packing import with_zip_members

HEADER = 128  # bytes before the first variable of a MATLAB file


class MatrixGrid(Grid):
    """The last columns of a part are those of one array. An array of records has them all, as its fields."""

    def __init__(self, part: Part, source: Source, name: str, stored: Matrix) -> None:
        super().__init__(part, source)
        self.name, self.stored = name, stored
        self.array = np.array(stored.toarray() if sparse.issparse(stored) else stored, order="K")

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
        return (_in_matlab if self.part.format == "matlab" else _in_numpy)(content, self.name, array)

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


def matrix_grid(part: Part, provenance: Provenance) -> Grid:
    for source in [part.source] if part.source else unpacked(provenance.files):
        for name, array in _arrays(part, source):
            # A file of one array gives it its own name.
            if part.variable in (name, source.name, PurePosixPath(source.name).stem):
                return MatrixGrid(part, source, name, array)
    raise DataError(f"{part.name}: the array of labels cannot be found again. Save it beside the features.")


def _arrays(part: Part, source: Source) -> Iterator[tuple[str, Matrix]]:
    if part.format == "matlab":
        yield from matlab_variables(source)[0].items()
    elif is_numpy(source.content):
        arrays = numpy_arrays(source)
        found = {name: array for name, array in arrays.items() if array is not None}
        yield from ((name, array) for name, array in found.items() if len(arrays) == 1 or name == part.variable)


def _saved(save: Callable[..., None], *arguments: Any, **options: Any) -> bytes:
    buffer = io.BytesIO()
    save(buffer, *arguments, **options)
    return buffer.getvalue()


def _in_numpy(content: bytes, name: str, array: Matrix) -> bytes:
    if sparse.issparse(array):
        return _saved(sparse.save_npz, array.asformat(np.load(io.BytesIO(content))["format"].astype(str).item()))
    new = _saved(np.save, array, allow_pickle=False)
    if not content.startswith(b"PK"):
        return new
    return with_zip_members(content, lambda member, old: new if member == f"{name}.npy" else old)


def _in_matlab(content: bytes, name: str, array: Matrix) -> bytes:
    if content[126:128] != b"IM":  # version 4, or the other byte order: all is saved anew
        variables = {key: value for key, value in loadmat(io.BytesIO(content)).items() if not key.startswith("__")}
        return _saved(savemat, _replaced(variables, name, array), format="4" if b"\0" in content[:4] else "5")
    pieces = [content[:HEADER]]
    for variable, file in varmats_from_mat(io.BytesIO(content)):
        piece = file.getvalue()[HEADER:]
        if variable == name.partition(".")[0]:
            with warnings.catch_warnings(action="ignore"):
                variables = _replaced({variable: loadmat(file, mat_dtype=True)[variable]}, name, array)
            piece = _saved(savemat, variables, long_field_names=True, do_compression=piece[0] == COMPRESSED)[HEADER:]
        pieces.append(piece)
    return b"".join(pieces)


def _replaced(variables: dict[str, Any], name: str, array: Matrix) -> dict[str, Any]:
    """The variables with another matrix under a name such as "struct.field", in the class that it had."""
    *path, last = name.split(".")
    holder: Any = variables
    for field in path:
        holder = holder[field].flat[0]
    holder[last] = array.astype(holder[last].dtype)
    return variables
