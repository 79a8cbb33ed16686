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
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatlabOpaque

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.choices import Choices
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.matrices import tables_of_matrices
from trisjfsc.data.limits import MAX_CELLS, check_bytes, check_shape
from trisjfsc.data.source import Source
from trisjfsc.data.table import Table

COMPRESSED = 15  # the tag of a compressed variable


def is_matlab(source: Source) -> bool:
    is_old = source.name.lower().endswith(".mat") and b"\0" in source.content[:4]
    return is_old or source.content[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM")


def read_matlab(source: Source, choices: Choices) -> list[Table]:
    return tables_of_matrices(source.name, *matlab_variables(source), choices)


def matlab_variables(source: Source) -> tuple[dict[str, Matrix], dict[str, list[str]]]:
    """Matrices of numbers, and lists of text, by name. A struct's fields are named "struct.field"."""
    if source.content[124:128] == b"\0\2IM":
        raise DataError(f"{source.name} is in MATLAB's format 7.3, which is not read. Save it with the option -v7.")
    try:
        check_bytes(source.name, sum(_unpacked_sizes(source.content)))
        with suppress(TypeError):  # SciPy cannot list a file with a string object or a table, but can load the rest
            for _, shape, _ in whosmat(io.BytesIO(source.content)):
                _check_size(source.name, shape)
        with warnings.catch_warnings(action="ignore"):  # about variables that hold no matrix
            variables = dict(_flattened(loadmat(io.BytesIO(source.content))))
        matrices = {name: value for name, value in variables.items() if _is_matrix(value)}
        for matrix in matrices.values():
            _check_size(source.name, matrix.shape)
            if sparse.issparse(matrix) and matrix.format == "csc":
                matrix.check_format(full_check=True)
        return matrices, {name: texts for name, value in variables.items() if (texts := _texts(value))}
    except DataError:
        raise
    except Exception as error:  # SciPy raises a dozen kinds on damaged files
        raise DataError(f"{source.name} is cut short or damaged. Save it again, with the option -v7.") from error


def _check_size(name: str, shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_CELLS:
        check_shape(name, shape[0], math.prod(shape[1:]))


def _unpacked_sizes(content: bytes) -> Iterator[int]:
    """Each variable's size in bytes, from its tag alone."""
    order = {b"IM": "<II", b"MI": ">II"}.get(content[126:128])
    start = 128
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
