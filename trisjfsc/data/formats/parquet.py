"""Parquet files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.limits import MAX_CELLS, check_bytes, check_shape
from trisjfsc.data.source import Source
from trisjfsc.data.table import Part, Table


def read_parquet(source: Source) -> Table:
    try:
        metadata = parquet.read_metadata(pa.BufferReader(source.content))
        _check_size(source.name, metadata)
        # As dictionaries, a long text that many rows repeat is held once, as it is in the file.
        texts = [
            column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY" and "." not in column.path
        ]
        table = parquet.ParquetFile(pa.BufferReader(source.content), read_dictionary=texts).read()
        columns = [
            (name, cells)
            for name, cells in zip(table.column_names, table.columns, strict=True)
            if not _is_row_number(name, cells)
        ]
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        order = np.argsort([name not in index for name, _ in columns], kind="stable")  # pandas stores its index last
        frame = pd.DataFrame({place: _series(cells) for place, (_, cells) in enumerate(columns)})
    except DataError:
        raise
    except (pa.ArrowException, AttributeError, OSError, OverflowError, TypeError, ValueError) as error:
        raise DataError(f"{source.name} is a Parquet file that is cut short or damaged. Copy it again.") from error
    frame.columns = ["index" if name == "__index_level_0__" else name for name, _ in columns]
    read = read_data_frame(frame, Part(source.name, np.arange(1, len(frame) + 1), "row", format="parquet"))
    return replace(read, frame=read.frame.iloc[:, order])


def _check_size(name: str, metadata: parquet.FileMetaData) -> None:
    check_shape(name, metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    check_bytes(name, sum(chunk.total_uncompressed_size for chunk in chunks))
    if (n_values := sum(chunk.num_values for chunk in chunks)) > MAX_CELLS:  # the entries of lists count too
        check_shape(name, metadata.num_rows, -(-n_values // max(metadata.num_rows, 1)))


def _is_row_number(name: str, cells: pa.ChunkedArray) -> bool:
    """pandas stores its index under this name when rows were dropped or shuffled."""
    return name == "__index_level_0__" and pa.types.is_integer(cells.type)


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_nested(cells.type) or (pa.types.is_integer(cells.type) and cells.null_count):
        return pd.Series(cells.to_pylist(maps_as_pydicts="strict"), dtype=object)
    return cells.to_pandas()
