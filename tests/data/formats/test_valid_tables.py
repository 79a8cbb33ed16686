"""Any valid table, as the usual programs write it, is read back cell for cell, and takes a correction."""

import csv
import json

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from tests.data.samples import written
from trisjfsc.data import Source, load
from trisjfsc.review.corrected import corrected_file

LABELS = ["a", "b"]
numbers = st.integers(-(10**9), 10**9).map(lambda number: number / 10**4)
notes = st.text("ab éж€😀\"',;|%{}\\@\t\n", max_size=6).map("w{}z".format)
notes = notes.filter(lambda text: " \n" not in text)  # the lines of a CSV file lose their last spaces


@st.composite
def tables(draw):
    rows = draw(st.lists(st.tuples(numbers, notes, st.integers(0, 1), st.integers(0, 1)), max_size=10))
    fixed = [(0.5, "first", 1, 0), (-2.25, "second", 0, 1), (7.0, "third", 1, 1)]  # so that no column is constant
    return pd.DataFrame([*fixed, *rows], columns=["x", "note", *LABELS])


def as_arff(frame):
    attributes = [("x", "REAL"), ("note", "STRING"), *((name, ["0", "1"]) for name in LABELS)]
    rows = frame.assign(note=frame["note"].str.replace("w", "w ")).to_numpy().tolist()  # a space makes it quote braces
    return arff.dumps({"relation": "r", "attributes": attributes, "data": rows}).replace("'w ", "'w").encode()


WRITERS = {
    "commas.csv": lambda frame: frame.to_csv(index=False).encode(),
    "excel.csv": lambda frame: frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n").encode(
        "utf-8-sig"
    ),
    "quoted.tsv": lambda frame: frame.to_csv(index=False, sep="\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
    "records.json": lambda frame: json.dumps(frame.to_dict("records"), indent=1).encode(),
    "columns.json": lambda frame: json.dumps(frame.to_dict("list"), ensure_ascii=False).encode(),
    "lines.jsonl": lambda frame: "\n".join(map(json.dumps, frame.to_dict("records"))).encode(),
    "d.arff": as_arff,
    "d.xlsx": lambda frame: written(frame.to_excel, index=False),
    "d.parquet": lambda frame: frame.to_parquet(),
}
MATRIX_WRITERS = {
    "d.npz": lambda X, Y: written(np.savez, X=X, Y=Y),
    "d.mat": lambda X, Y: written(savemat, {"data": X, "target": 2 * Y.T - 1}),
    "d.svm": lambda X, Y: written(lambda file: dump_svmlight_file(X, Y, file, multilabel=True, zero_based=False)),
}


def assert_reads_and_takes_a_correction(source, frame, **choices):
    data, Y = load(source, **choices), frame[LABELS].to_numpy()
    corrected = Y.copy()
    corrected[-1, 0] = 1 - Y[-1, 0]
    for read, labels in ((data, Y), (load(*corrected_file(data, corrected).files, **choices), corrected)):
        np.testing.assert_allclose(read.X[:, 0], frame["x"], rtol=1e-14)
        np.testing.assert_array_equal(read.Y, labels)
        if "roles" in choices:
            assert read.frame["note"].tolist() == frame["note"].tolist()


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=settings().max_examples // 4)
@given(tables())
def test_a_table(name, frame):
    source = Source(name, WRITERS[name](frame))
    assert_reads_and_takes_a_correction(source, frame, labels=LABELS, roles={"note": "ignore"})


@pytest.mark.parametrize("name", MATRIX_WRITERS)
@settings(max_examples=settings().max_examples // 4)
@given(tables())
def test_matrices(name, frame):
    X = np.column_stack([frame["x"], np.arange(len(frame)) + 0.5])
    assert_reads_and_takes_a_correction(Source(name, MATRIX_WRITERS[name](X, frame[LABELS].to_numpy())), frame)
