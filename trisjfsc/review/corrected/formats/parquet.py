"""Parquet files, which are written anew with their schema, metadata and compression."""

import io
import json
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.frames import cell_text
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import quoted, truth
from trisjfsc.data.table import Part
from trisjfsc.review.corrected.formats.grid import Grid


class ParquetGrid(Grid):
    def __init__(self, part: Part, source: Source) -> None:
        super().__init__(part, source)
        self.file = parquet.ParquetFile(pa.BufferReader(source.content))
        self.table = self.file.read()
        self.values: dict[str, list[Any]] = {}

    def get(self, line: int, column: str) -> str:
        return cell_text(self._values(column)[line - 1])

    def applied_to(self, content: bytes) -> bytes:
        rows = [(line - 1, cells) for line in self.part.lines.tolist() for cells in self.versions(line)]
        table = self.table.take([row for row, _ in rows])
        for column in {column for _, cells in rows for column in cells}:
            field, old = table.field(place := self.positions[column]), self._values(column)
            try:
                values = [_value(cells[column], field.type) if column in cells else old[row] for row, cells in rows]
                table = table.set_column(place, field, pa.array(values, field.type))
            except (pa.ArrowException, ValueError) as error:
                raise DataError(
                    f"{self.part.name}: column {quoted(column)} is of type {field.type}, which cannot hold a "
                    "correction. Store it as text, or as a list."
                ) from error
        group, buffer = self.file.metadata.row_group(0), io.BytesIO()
        compression = group.column(0).compression.replace("UNCOMPRESSED", "NONE")
        parquet.write_table(table, buffer, max(group.num_rows, 1), compression=compression)
        return buffer.getvalue()

    def _values(self, column: str) -> list[Any]:
        if column not in self.values:
            self.values[column] = self.table.column(self.positions[column]).to_pylist(maps_as_pydicts="strict")
        return self.values[column]


def _value(text: str, kind: pa.DataType) -> Any:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if not (pa.types.is_nested(kind) or pa.types.is_primitive(kind)):
        return text
    if text in ("", "?"):
        return None
    return bool(truth(text)) if pa.types.is_boolean(kind) else json.loads(text)
