import gzip
import tracemalloc

import pytest

from tests.data.samples import read
from trisjfsc import DataError
from trisjfsc.data import limits


def wide_sparse_arff(size):
    attributes = [f"@attribute a{place} numeric" for place in range(size)]
    return "\n".join(["@relation 'r: -C 2'", *attributes, "@data", *(f"{{{row} 1}}" for row in range(size))])


@pytest.mark.parametrize(
    "files",
    [
        lambda: {"wide.arff": wide_sparse_arff(50_000)},
        lambda: {"square.arff": wide_sparse_arff(10_000)},
        lambda: {"far.svm": "0,1 2000000000:1\n1 1:1\n"},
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
