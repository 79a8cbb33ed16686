"""The matrices and the lists of names in a MATLAB file."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, savemat, whosmat
from scipy.io.matlab import MatlabOpaque, varmats_from_mat

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input, refused_if_damaged
from trisjfsc.data.formats.matrices import MatrixGrid, saved, tables_of_matrices
from trisjfsc.data.limits import check_array, check_bytes
from trisjfsc.data.source import Source
from trisjfsc.data.table import Table

HEADER = 128  # bytes before the first variable
COMPRESSED = 15  # the tag of a compressed variable


def _recognises(file: Input) -> bool:
    is_old = file.is_named(".mat") and b"\0" in file.content[:4]
    return is_old or file.content[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM")


def _read(file: Input) -> list[Table]:
    return tables_of_matrices(file.name, *_variables(file.source), file)


def _variables(source: Source) -> tuple[dict[str, Matrix], dict[str, list[str]]]:
    """Matrices of numbers, and lists of text, by name. A struct's fields are named "struct.field"."""
    if source.content[124:128] == b"\0\2IM":
        raise DataError(f"{source.name} is in MATLAB's format 7.3, which is not read. Save it with the option -v7.")
    with refused_if_damaged(f"{source.name} is cut short or damaged. Save it again, with the option -v7."):
        check_bytes(source.name, sum(_unpacked_sizes(source.content)))
        with suppress(TypeError):  # SciPy cannot list a file with a string object or a table, but can load the rest
            for _, shape, _ in whosmat(io.BytesIO(source.content)):
                check_array(source.name, shape)
        variables = dict(_flattened(loadmat(io.BytesIO(source.content))))
        matrices = {name: value for name, value in variables.items() if _is_matrix(value)}
        for matrix in matrices.values():
            check_array(source.name, matrix.shape)
            if sparse.issparse(matrix) and matrix.format == "csc":
                matrix.check_format(full_check=True)
        return matrices, {name: texts for name, value in variables.items() if (texts := _texts(value))}


def _unpacked_sizes(content: bytes) -> Iterator[int]:
    """Each variable's size in bytes, from its tag alone."""
    order = {b"IM": "<II", b"MI": ">II"}.get(content[126:128])
    start = HEADER
    while order and start + 8 <= len(content):
        kind, size = struct.unpack_from(order, content, start)
        head = content[start + 8 : start + 8 + min(size, 4096)]
        yield (struct.unpack(order, zlib.decompressobj().decompress(head, 8))[1] if kind == COMPRESSED else size)
        start += 8 + size


def _flattened(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, MatlabOpaque):
            continue
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            yield from _flattened({f"{name}.{field}": value[field].item() for field in value.dtype.names})
        elif not name.startswith("__"):
            yield name, value


def _is_matrix(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray) or sparse.issparse(value)
    return is_array and value.dtype.kind in "biuf" and value.ndim == 2 and math.prod(value.shape) > 1


def _texts(value: Any) -> list[str]:
    """The rows of a char array, or the cells of a cell array of strings."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "OU":
        return []
    cells = [np.asarray(cell) for cell in value.ravel()]
    are_texts = all(cell.dtype.kind == "U" and cell.size == 1 for cell in cells)
    return [str(cell.item()).strip() for cell in cells] if are_texts else []


class MatlabGrid(MatrixGrid):
    def stored_array(self) -> Matrix:
        return _variables(self.source)[0][self.part.variable]

    def with_array(self, content: bytes, array: Matrix) -> bytes:
        name = self.part.variable
        if content[126:128] != b"IM":  # version 4, or the other byte order: all is saved anew
            variables = {key: value for key, value in loadmat(io.BytesIO(content)).items() if not key.startswith("__")}
            return saved(savemat, _replaced(variables, name, array), format="4" if b"\0" in content[:4] else "5")
        pieces = [content[:HEADER]]
        for variable, file in varmats_from_mat(io.BytesIO(content)):
            piece = file.getvalue()[HEADER:]
            if variable == name.partition(".")[0]:
                with warnings.catch_warnings(action="ignore"):
                    variables = _replaced({variable: loadmat(file, mat_dtype=True)[variable]}, name, array)
                piece = saved(savemat, variables, long_field_names=True, do_compression=piece[0] == COMPRESSED)[HEADER:]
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


FORMAT = Format("matlab", _recognises, _read, MatlabGrid)
