"""NumPy's .npy and .npz files, and SciPy's sparse .npz. Nothing is unpickled."""

import io
import math
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
from numpy.lib import format as npy
from scipy import sparse

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input, refused_if_damaged
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.formats.matrices import MatrixGrid, saved, tables_of_matrices
from trisjfsc.data.formats.zips import opened_zip, with_zip_members, zip_names
from trisjfsc.data.limits import MAX_FILES, check_array, check_bytes, check_shape
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part, Table


def _n_arrays(content: bytes) -> int:
    names = set(zip_names(content))
    if content.startswith(npy.MAGIC_PREFIX) or {"format.npy", "shape.npy", "data.npy"} <= names:
        return 1
    return len(names) if all(name.endswith(".npy") for name in names) else 0


def _read(file: Input) -> list[Table]:
    """Files of one array each, such as X.npy and Y.npy, are read with the first of them, as if one archive."""
    if _n_arrays(file.content) > 1:
        return _tables(file.name, _arrays(file.source), file)
    singles = [source for source in file.companions if _n_arrays(source.content) == 1]
    if file.source is not singles[0]:
        return []
    named = {PurePosixPath(source.name).stem: source for source in singles}
    if len(named) < len(singles):
        named = {source.name: source for source in singles}
    arrays = {key: array for key, source in named.items() for array in _arrays(source).values()}
    tables = _tables(" + ".join(source.name for source in singles), arrays, file)
    return [table.described(source=named[table.parts[0].variable]) for table in tables]


def _tables(name: str, arrays: dict[str, Matrix | None], file: Input) -> list[Table]:
    read = {key: array for key, array in arrays.items() if array is not None}
    pickled = [key for key in arrays if key not in read]
    records = [array for array in read.values() if array.dtype.names and array.ndim == 1]
    if len(records) == len(arrays) == 1:
        frame = pd.DataFrame({field: list(records[0][field]) for field in records[0].dtype.names})
        part = Part(name, np.arange(1, len(frame) + 1), "row", variable=next(iter(arrays)))
        return [read_data_frame(frame, part)]
    matrices = {
        key: array.reshape(array.shape[0], -1)
        for key, array in read.items()
        if array.dtype.kind in "biuf" and math.prod(array.shape) > 1
    }
    if pickled and len(matrices) < 2:
        raise DataError(
            f"{name}: the array {pickled[0]!r} holds Python objects, which are stored as a pickle, and that is never "
            "opened, as it could run code. Save arrays of numbers or of text, or a table as Parquet or JSON."
        )
    texts = {key: array.astype(str).ravel().tolist() for key, array in read.items() if array.dtype.kind == "U"}
    notes = [f"The array {key!r} is left out, as its Python objects are stored as a pickle." for key in pickled]
    return [table.described(notes) for table in tables_of_matrices(name, matrices, texts, file)]


def _arrays(source: Source) -> dict[str, Matrix | None]:
    """Each array by name, or None where it is a pickle."""
    with refused_if_damaged(f"{source.name} is a NumPy file that is cut short or damaged. Copy it again."):
        if source.content.startswith(npy.MAGIC_PREFIX):
            return {"": _array(source.name, source.content)}
        with opened_zip(source.name, source.content) as archive:
            if len(archive.namelist()) > MAX_FILES:
                raise DataError(f"{source.name} holds more than {MAX_FILES} arrays. Save the features and the labels.")
            arrays = {name.removesuffix(".npy"): _array(source.name, archive.read(name)) for name in archive.namelist()}
        if {"format", "shape", "data"} <= arrays.keys():
            check_shape(source.name, *map(int, np.asarray(arrays["shape"])))
            matrix = sparse.load_npz(io.BytesIO(source.content))
            if matrix.format in ("csr", "csc", "bsr"):
                matrix.check_format(full_check=True)
            return {"": matrix.tocsr()}
        return arrays


def _array(name: str, content: bytes) -> np.ndarray | None:
    stream = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return None
    check_array(name, shape)
    check_bytes(name, math.prod(shape) * dtype.itemsize)
    return np.load(io.BytesIO(content), allow_pickle=False)


class NumpyGrid(MatrixGrid):
    def stored_array(self) -> Matrix:
        arrays = _arrays(self.source)
        self.key = self.part.variable if len(arrays) > 1 else next(iter(arrays))
        return arrays[self.key]

    def with_array(self, content: bytes, array: Matrix) -> bytes:
        if sparse.issparse(array):
            return saved(sparse.save_npz, array.asformat(np.load(io.BytesIO(content))["format"].astype(str).item()))
        new = saved(np.save, array, allow_pickle=False)
        if content.startswith(npy.MAGIC_PREFIX):
            return new
        return with_zip_members(content, lambda member, old: new if member == f"{self.key}.npy" else old)


FORMAT = Format("numpy", lambda file: _n_arrays(file.content) > 0, _read, NumpyGrid)
