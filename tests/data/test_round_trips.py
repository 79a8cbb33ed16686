import gzip
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from tests.data.samples import read, written
from trisjfsc import DataError
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.export import dataset_arff, dataset_csv, zip_bytes

WRITERS = {
    "csv": lambda data: {"d.csv": dataset_csv(data)},
    "gzip": lambda data: {"d.csv.gz": gzip.compress(dataset_csv(data), mtime=0)},
    "arff": dataset_arff,
    "zip": lambda data: {"d.zip": zip_bytes(dataset_arff(data))},
    "xlsx": lambda data: {"d.xlsx": written(lambda file: data.frame.to_excel(file, index=False))},
    "mat": lambda data: {"d.mat": written(lambda file: savemat(file, {"P": data.X, "Q": 2 * data.Y.T - 1}))},
    "libsvm": lambda data: {
        "d.svm": written(lambda file: dump_svmlight_file(data.X, data.Y, file, multilabel=True, zero_based=False))
    },
}


def drawn(seed, **names):
    rng = np.random.default_rng(seed)
    n, d, c = rng.integers(12, 30), rng.integers(2, 6), 3
    Y = np.vstack([np.eye(c), rng.random((n - c, c)) < 0.4])
    return from_arrays((rng.standard_normal((n, d)) * 10.0 ** rng.integers(-3, 5, d)).round(8), Y, **names)


def read_back(files, form):
    return read(files, labels=-3 if form == "xlsx" else None)


@pytest.mark.parametrize("form", WRITERS)
@given(seed=st.integers(0, 10**6))
def test_what_is_written_reads_back(form, seed):
    data = drawn(seed)
    again = read_back(WRITERS[form](data), form)
    np.testing.assert_allclose(again.X, data.X, rtol=1e-12)
    np.testing.assert_array_equal(again.Y, data.Y)


@pytest.mark.parametrize("form", ["csv", "arff"])
@given(names=st.lists(st.text("ab=+@'\"%,;{}\\<&é *", max_size=6).map("{}z".format), min_size=3, max_size=3))
def test_awkward_names_read_back(form, names):
    names = [f"{' '.join(name.split())}{place}" for place, name in enumerate(names)]
    assert read_back(WRITERS[form](drawn(0, label_names=names)), form).label_names == names


def test_a_formula_stays_text_in_a_spreadsheet():
    header = pd.read_csv(io.BytesIO(dataset_csv(drawn(0, label_names=["=1+1", "@a", "b"])))).columns
    assert list(header[-3:]) == ["'=1+1 [label]", "'@a [label]", "b [label]"]


def test_a_control_character_in_a_name_leaves_the_xml_well_formed():
    assert read(dataset_arff(drawn(0, label_names=["a\x1b", "b", "c"]))).label_names == ["a\ufffd", "b", "c"]


@pytest.mark.parametrize("form", WRITERS)
@given(place=st.floats(0, 1), cut=st.integers(0, 400), patch=st.binary(max_size=6))
def test_damage_gives_data_or_a_data_error(form, place, cut, patch):
    (name, content), *others = WRITERS[form](drawn(1)).items()
    content = content.encode() if isinstance(content, str) else content
    at = int(place * len(content))
    with suppress(DataError):
        data = read_back({name: content[:at] + patch + content[at + cut :], **dict(others)}, form)
        assert len(data.X) == len(data.Y) > 0
        assert not np.isinf(data.X).any()
