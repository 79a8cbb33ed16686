"""NumPy's .npy and .npz files, and SciPy's sparse .npz. Nothing is unpickled."""

import io
import math
import zipfile
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
from numpy.lib import format as npy
from scipy import sparse

from trisjfsc.data.arrays import Matrix
from trisjfsc.data.choices import Choices
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.formats.matrices import tables_of_matrices
from trisjfsc.data.limits import MAX_CELLS, MAX_FILES, check_bytes, check_shape
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part, Table


def read_numpy(sources: list[Source], choices: Choices) -> list[Table]:
    """Files of one array each, such as X.npy and Y.npy, are read as if they were one archive."""
    found = [(source, numpy_arrays(source)) for source in sources]
    single = [(source, arrays) for source, arrays in found if len(arrays) == 1]
    tables = [
        table for source, arrays in found if len(arrays) != 1 for table in _tables(source.name, arrays, choices, source)
    ]
    if single:
        named = {PurePosixPath(source.name).stem: array for source, arrays in single for array in arrays.values()}
        if len(named) < len(single):
            named = {source.name: array for source, arrays in single for array in arrays.values()}
        name = " + ".join(source.name for source, _ in single)
        tables += _tables(name, named, choices, single[0][0] if len(single) == 1 else None)
    return tables


def _tables(name: str, arrays: dict[str, Matrix | None], choices: Choices, source: Source | None) -> list[Table]:
    read = {key: array for key, array in arrays.items() if array is not None}
    pickled = [key for key in arrays if key not in read]
    records = [array for array in read.values() if array.dtype.names and array.ndim == 1]
    if len(records) == len(arrays) == 1:
        frame = pd.DataFrame({field: list(records[0][field]) for field in records[0].dtype.names})
        part = Part(name, np.arange(1, len(frame) + 1), "row", source, "numpy", variable=next(iter(arrays)))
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
    return [
        table.described(notes, source=source, format="numpy")
        for table in tables_of_matrices(name, matrices, texts, choices)
    ]


def numpy_arrays(source: Source) -> dict[str, Matrix | None]:
    """Each array by name, or None where it is a pickle."""
    try:
        if source.content.startswith(npy.MAGIC_PREFIX):
            return {"": _array(source.name, source.content)}
        with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
            check_bytes(source.name, sum(entry.file_size for entry in archive.infolist()))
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
    except DataError:
        raise
    except Exception as error:  # the header's parser and the archive's raise a dozen kinds on damaged files
        raise DataError(f"{source.name} is a NumPy file that is cut short or damaged. Copy it again.") from error


def _array(name: str, content: bytes) -> np.ndarray | None:
    stream = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return None
    if math.prod(shape) > MAX_CELLS:
        check_shape(name, shape[0], math.prod(shape[1:]))
    check_bytes(name, math.prod(shape) * dtype.itemsize)
    return np.load(io.BytesIO(content), allow_pickle=False)
