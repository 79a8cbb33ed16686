import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.data.samples import read, written
from trisjfsc import DataError, load
from trisjfsc.data import Source, limits
from trisjfsc.data.formats import delimited, read_tables
from trisjfsc.data.formats.base import Wanted

TALL = limits.MAX_ROWS + 1000


def wide_sparse_arff(size):
    attributes = [f"@attribute a{place} numeric" for place in range(size)]
    return "\n".join(["@relation 'r: -C 2'", *attributes, "@data", *(f"{{{row} 1}}" for row in range(size))])


@pytest.mark.parametrize(
    "files",
    [
        lambda: {"wide.arff": wide_sparse_arff(21_000)},
        lambda: {"square.arff": wide_sparse_arff(7_500)},
        lambda: {"far.svm": "0,1 2000000000:1\n1 1:1\n"},
        lambda: {"wide.csv": "x,y\n0,1\n" + "1," * 2_000_000},
        lambda: {"empty.csv": "x,y\n" + "0,1\n" * 30 + "\n" * limits.MAX_LINES},
        lambda: {"tall.jsonl": '{"x":0,"y":1}\n' * TALL},
        lambda: {"tall.json": "[" + '{"x":0,"y":1},' * TALL + "{}]"},
        lambda: {"columns.json": '{"x":[' + "0.5," * TALL + '0],"y":[1]}'},
        lambda: {"tall.parquet": written(pd.DataFrame({"y": np.zeros(TALL, dtype=bool)}).to_parquet)},
        lambda: {"square.npz": written(lambda file: sparse.save_npz(file, sparse.eye_array(10_000, format="csr")))},
        lambda: {"labels.xml": "<labels>" + '<label name="a"/>' * 100_000 + "</labels>"},
    ],
)
def test_huge_shapes_are_refused_before_they_are_allocated(files):
    content = files()
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="limit"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_bytes_are_counted_after_unpacking():
    million = gzip.compress(b"1,0\n" * 250_000)
    with pytest.raises(DataError, match="after unpacking"):
        read({"small.csv.gz": million * (limits.MAX_BYTES // 10**6 + 1)})


def test_rows_are_counted_before_they_are_cut(monkeypatch):
    monkeypatch.delattr(delimited, "read_sheet")
    with pytest.raises(DataError, match="1,001,000 rows"):
        read({"tall.csv": "x,y\n" + "0,1\n" * TALL})


def test_lines_and_commas_inside_a_text_are_no_rows():
    table = pd.DataFrame({"x": np.arange(40) / 3, "note": 'a "[,\n' + ",\n" * (TALL // 40), "y": np.arange(40) % 2})
    assert len(read({"d.csv": table.to_csv(index=False)}, labels=-1).Y) == 40
    assert len(read_tables([Source("d.json", table.to_json(orient="records").encode())], Wanted())[0][0].frame) == 40


def test_many_texts_stay_sparse_and_tell_their_progress():
    rows = (f"about w{row % 2100} and w{row % 7},{'ab'[row % 2]}\n" for row in range(26_000))
    steps = []
    data = load(Source("d.csv", "".join(["text,tags\n", *rows]).encode()), progress=steps.append)
    assert data.X.shape == (26_000, 2000)  # more cells than the limit
    assert data.X.nnz <= 4 * 26_000
    assert {"25,000 rows so far.", "Counting the words of 5,000 of 26,000 texts."} <= set(map(str, steps))
