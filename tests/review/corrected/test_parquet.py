"""A Parquet file comes back with the values and types of all that was not corrected."""

import io
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.review.corrected.samples import saved
from trisjfsc import DataError
from trisjfsc.data import Source, load
from trisjfsc.review.corrected import corrected_file

FAR = datetime(9999, 12, 31, 23, 59, 59)
TIMES = {
    "far": pa.array([FAR, datetime(1, 1, 1, 12)], pa.timestamp("us")),
    "fine": pa.array([1, -1], pa.timestamp("ns")),
    "listed": pa.array([[FAR], []], pa.list_(pa.timestamp("us"))),
    "zoned": pa.array([FAR, None], pa.timestamp("ms", "Asia/Tokyo")),
}
OTHERS = {
    "text view": pa.array(["a", None], pa.string_view()),
    "bytes view": pa.array([b"a", b"\xff"], pa.binary_view()),
    "listed views": pa.array([["a"], []], pa.list_(pa.string_view())),
    "struct": pa.array([{"a": "x"}, None], pa.struct([("a", pa.string_view())])),
    "vector": pa.array([[1.5, 2], [3, 4]], pa.list_(pa.float32(), 2)),
    "repeated key": pa.array([[("a", 1), ("a", 2)], []], pa.map_(pa.string(), pa.int32())),
    "by day": pa.array([[(date(2025, 1, 1), 1)], []], pa.map_(pa.date32(), pa.int32())),
    "half": pa.array(np.array([1.5, 2], "float16")),
    "huge": pa.array([2**64 - 1, None], pa.uint64()),
    "price": pa.array([Decimal("1.50"), None], pa.decimal128(9, 2)),
    "never": pa.array([2**31 - 1, 0], pa.date32()),
    "clock": pa.array([1, 2], pa.time64("ns")),
    "took": pa.array([1, 2], pa.duration("ms")),
    "nothing": pa.nulls(2),
    "grade": pa.DictionaryArray.from_arrays(pa.array([1, 0], pa.int8()), ["z", "a"], ordered=True),
    "uuid": pa.array([bytes(16), bytes(range(16))], pa.uuid()),
}
SPARK = {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": True, "store_schema": False}


def written(columns, **options):
    table = pa.table({"id": list("aabbcd"), "x": [1, 1, 5, 5, 3, 2.5], "tags": list("pqpqpq")})
    for name, cells in columns.items():
        table = table.append_column(name, pa.concat_arrays([cells] * 3))
    return saved(lambda file: parquet.write_table(table.replace_schema_metadata({"by": "me"}), file, **options))


def corrected(content, key=None):
    data = load(Source("d.parquet", content), labels="tags", key=key)
    return corrected_file(data, np.vstack([data.Y[:-1], [1, 1]])).content


@pytest.mark.parametrize("key", [None, "id"])
@pytest.mark.parametrize(
    "options", [{}, SPARK, {"use_compliant_nested_type": False, "write_time_adjusted_to_utc": True}]
)
def test_other_columns_keep_their_values_and_types(options, key):
    old = written(TIMES | OTHERS, **options)
    new = corrected(old, key)
    for unit in ("ms", "ns"):  # one holds the years of INT96, and the other its last digits
        before, after = (parquet.ParquetFile(io.BytesIO(each), coerce_int96_timestamp_unit=unit) for each in (old, new))
        assert after.schema.equals(before.schema)
        assert after.read().drop_columns("tags")[:6].equals(before.read().drop_columns("tags"), check_metadata=True)
    assert after.read()["tags"].to_pylist()[5:] == (["q", "p"] if key else ["p;q"])


def test_a_date_in_9999_is_read_as_such():
    data = load(Source("d.parquet", written({"until": TIMES["far"]}, **SPARK)), labels="tags")
    assert data.frame["until"][0] == "9999-12-31 23:59:59"


def test_a_column_that_cannot_be_kept_is_named():
    content = written({"until": TIMES["far"]}, **SPARK, compression="none", use_dictionary=False)
    nanoseconds = 86_399 * 10**9
    content = content.replace(nanoseconds.to_bytes(8, "little"), (nanoseconds + 1).to_bytes(8, "little"))
    with pytest.raises(DataError, match="'until' has both nanoseconds and years"):
        corrected(content)


@pytest.mark.parametrize(
    "kind", [pa.string_view(), pa.large_string(), pa.decimal128(3, 1), pa.uint8(), pa.float32(), pa.bool_()]
)
def test_labels_keep_their_type(kind):
    def table(labels):
        return pa.table({"x": [1.5, 4, 2], "a": pa.array(labels, pa.int8()).cast(pa.string()).cast(kind)})

    data = load(Source("d.parquet", saved(lambda file: parquet.write_table(table([0, 1, 0]), file))), labels="a")
    assert parquet.read_table(io.BytesIO(corrected_file(data, [[1], [1], [0]]).content)).equals(table([1, 1, 0]))


def test_a_type_that_arrow_cannot_write_is_named():
    content = written({"kind": pa.array(["u", "v"])}, store_schema=False)
    as_text, as_enum = b"kind\x25\x00\x4c\x1c", b"kind\x25\x08\x4c\x4c"  # in the footer's schema
    with pytest.raises(DataError, match="'kind' is of type ENUM"):
        corrected(content.replace(as_text, as_enum))
