"""Parquet files. A corrected one is written anew, with its types, metadata and compression."""

import io
import json
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, parquet

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Format, Input, refused_if_damaged
from trisjfsc.data.formats.frames import cell_text, read_data_frame
from trisjfsc.data.formats.grid import Grid
from trisjfsc.data.limits import MAX_CELLS, check_bytes, check_shape
from trisjfsc.data.spelling import quoted, truth
from trisjfsc.data.table import Part, Table

_INDEX = "__index_level_0__"  # pandas stores an index without a name under this one


def _recognises(file: Input) -> bool:
    return file.content.startswith(b"PAR1\x15")  # the letters alone may be a column's name


def _opened(content: bytes, int96_unit: str = "us", **options: Any) -> parquet.ParquetFile:
    """INT96, the timestamp of Spark and Hive, spans more years than 64 bits of nanoseconds can."""
    return parquet.ParquetFile(pa.BufferReader(content), coerce_int96_timestamp_unit=int96_unit, **options)


def _read(file: Input) -> list[Table]:
    with refused_if_damaged(f"{file.name} is a Parquet file that is cut short or damaged. Copy it again."):
        metadata = _opened(file.content).metadata
        _check_size(file.name, metadata)
        # As dictionaries, a long text that many rows repeat is held once, as it is in the file.
        texts = [each.path for each in metadata.schema if each.physical_type == "BYTE_ARRAY" and "." not in each.path]
        table = _opened(file.content, read_dictionary=texts).read()
        if _INDEX in table.column_names and pa.types.is_integer(table[_INDEX].type):  # the numbers of shuffled rows
            table = table.drop_columns(_INDEX)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        frame = pd.DataFrame(dict(enumerate(map(_series, table.columns))))
    frame.columns = ["index" if name == _INDEX else name for name in table.column_names]
    read = read_data_frame(frame, Part(file.name, np.arange(1, len(frame) + 1), "row"))
    order = np.argsort([name not in index for name in table.column_names], kind="stable")  # pandas stores it last
    return [replace(read, frame=read.frame.iloc[:, order])]


def _check_size(name: str, metadata: parquet.FileMetaData) -> None:
    check_shape(name, metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    check_bytes(name, sum(chunk.total_uncompressed_size for chunk in chunks))
    if (n_values := sum(chunk.num_values for chunk in chunks)) > MAX_CELLS:  # the entries of lists count too
        check_shape(name, metadata.num_rows, -(-n_values // max(metadata.num_rows, 1)))


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_nested(cells.type) or (pa.types.is_integer(cells.type) and cells.null_count):
        return pd.Series(_python_values(cells), dtype=object)
    if pa.types.is_time64(cells.type):
        cells = cells.cast(pa.time64("us"), safe=False)
    elif pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        try:
            compute.min_max(cells).as_py()
        except (OverflowError, ValueError):  # Python's years end with 9999
            cells = cells.cast(pa.string())
    return cells.to_pandas()


def _python_values(cells: pa.ChunkedArray) -> list[Any]:
    """A map is an object if JSON could write it as one, and otherwise a list of pairs."""
    if not (pa.types.is_map(cells.type) and pa.types.is_temporal(cells.type.key_type)):
        with suppress(KeyError):  # a key is repeated
            return cells.to_pylist(maps_as_pydicts="strict")
    return cells.to_pylist()


class ParquetGrid(Grid):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.file = _opened(self.source.content)
        self.table = self.file.read()
        self.values: dict[str, list[Any]] = {}

    def get(self, line: int, column: str) -> str:
        return cell_text(self._values(column)[line - 1])

    def applied_to(self, content: bytes) -> bytes:
        rows = [(line - 1, cells) for line in self.part.lines.tolist() for cells in self.versions(line)]
        # Arrow can slice every type, but cannot `take` from some, such as string_view.
        places, whole = np.array([row for row, _ in rows]), self.exact_table()
        runs = np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)
        table = pa.concat_tables(whole.slice(run[0], len(run)) for run in runs)
        for column in {column for _, cells in rows for column in cells}:
            field, old = table.field(place := self.positions[column]), self._values(column)
            try:
                values = [_value(cells[column], field.type) if column in cells else old[row] for row, cells in rows]
                table = table.set_column(place, field, pa.array(values, field.type))
            except (pa.ArrowException, ArithmeticError, ValueError) as error:
                raise DataError(
                    f"{self.part.name}: column {quoted(column)} is of type {field.type}, which cannot hold a "
                    "correction. Store it as text, or as a list."
                ) from error
        content = _written_like(self.file.metadata, table.cast(pa.schema(map(_without_views, table.schema))))
        for before, after in zip(self.file.schema, _opened(content).schema, strict=True):
            if before.logical_type.type not in ("NONE", "INT") and _meaning(before) != _meaning(after):
                raise DataError(
                    f"{self.part.name}: column {quoted(before.path)} is of type {before.logical_type.type}, and cannot "
                    "be written back unchanged. Store it as text, or as a number."
                )
        return content

    def _values(self, column: str) -> list[Any]:
        if column not in self.values:
            self.values[column] = _python_values(self.table.column(self.positions[column]))
        return self.values[column]

    def exact_table(self) -> pa.Table:
        """The table, in which an INT96 column has nanoseconds if it uses them."""
        table, file = self.table, _opened(self.source.content, "ns")
        if file.schema_arrow == table.schema:
            return table
        for place, (coarse, fine) in enumerate(zip(table.columns, file.read().columns, strict=True)):
            try:
                if coarse.type != fine.type and not coarse.cast(fine.type, safe=False).equals(fine):
                    coarse.cast(fine.type)  # raises if the years are out of range
                    table = table.set_column(place, file.schema_arrow.field(place), fine)
            except pa.ArrowException as error:
                raise DataError(
                    f"{self.part.name}: column {quoted(table.field(place).name)} has both nanoseconds and years "
                    "outside 1678 to 2261, and cannot be written back unchanged. Store it in microseconds."
                ) from error
        return table


def _value(text: str, kind: pa.DataType) -> Any:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if not (pa.types.is_nested(kind) or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)):
        return text
    if text in ("", "?"):
        return None
    if pa.types.is_decimal(kind):
        return Decimal(text)
    return bool(truth(text)) if pa.types.is_boolean(kind) else json.loads(text)


def _meaning(column: parquet.ColumnSchema) -> tuple[str, bool]:
    """A column's logical type, and whether its times are in UTC."""
    return column.logical_type.type, "isAdjustedToUTC=true" in str(column.logical_type)


def _without_views(field: pa.Field) -> pa.Field:
    """Parquet stores a view as any other text, and Arrow fails to write one that is inside a struct."""
    kind = field.type
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_without_views, kind)))
    if pa.types.is_list(kind):
        return field.with_type(pa.list_(_without_views(kind.value_field)))
    return field.with_type({pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(kind, kind))


def _written_like(old: parquet.FileMetaData, table: pa.Table) -> bytes:
    """Where Parquet has several ways to store a type, the old file's is taken."""
    columns, group, buffer = list(old.schema), old.row_group(0), io.BytesIO()
    stored = {(column.logical_type.type, column.physical_type) for column in columns}
    with parquet.ParquetWriter(
        buffer,
        table.schema,
        compression=group.column(0).compression.replace("UNCOMPRESSED", "NONE"),
        # This holds for all timestamps or none, and INT96 would cost the others their unit and zone.
        use_deprecated_int96_timestamps=("TIMESTAMP", "INT64") not in stored,
        store_decimal_as_integer=bool(stored & {("DECIMAL", "INT32"), ("DECIMAL", "INT64")}),
        write_time_adjusted_to_utc=("TIME", True) in map(_meaning, columns),
        use_compliant_nested_type=not any(".list.item" in column.path for column in columns),
        store_schema=False,  # the old metadata has it, if the old file did
    ) as writer:
        writer.write_table(table, max(group.num_rows, 1))
        writer.add_key_value_metadata(old.metadata or {})
    return buffer.getvalue()


FORMAT = Format("parquet", _recognises, _read, ParquetGrid)
