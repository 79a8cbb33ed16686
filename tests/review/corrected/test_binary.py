import bz2
import gzip
import io
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from pyarrow import parquet
from scipy import sparse
from scipy.io import savemat

from tests.review.corrected.samples import AFTER, BEFORE, NAMES, X, assert_as_if_written_anew, corrected, saved, tags
from trisjfsc import DataError
from trisjfsc.data import Source, load
from trisjfsc.data.dataset import from_arrays
from trisjfsc.data.export import zip_bytes
from trisjfsc.review.corrected import corrected_file


def members(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def workbook(Y, words=(0, 1)):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Tasting"])
    sheet.merge_cells("A1:C1")
    sheet.append(["x", "z", *NAMES])
    for x, y in zip(X, Y, strict=True):
        sheet.append([*x, *(words[value] for value in y)])
    sheet["C3"].font = Font(bold=True)
    summary = book.create_sheet("Summary")
    summary["A1"] = "=SUM(Sheet!C3:C18)"
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 3, 1, 18))
    summary.add_chart(chart)
    return book


@pytest.mark.parametrize("words", [(0, 1), (False, True), ("no", "yes"), (None, "x")])
def test_a_workbook_keeps_all_else(words):
    content = saved(workbook(BEFORE, words).save)
    result = corrected({"d.xlsx": content}, labels=NAMES)
    sheet = openpyxl.load_workbook(io.BytesIO(result.content)).active
    assert repr(list(sheet.values)[2:]) == repr(
        list(openpyxl.load_workbook(io.BytesIO(saved(workbook(AFTER, words).save))).active.values)[2:]
    )
    assert sheet["C3"].font.bold
    assert str(sheet.merged_cells) == "A1:C1"
    old, new = members(content), members(result.content)
    assert [name for name in old if old[name] != new[name]] == ["xl/worksheets/sheet1.xml"]


def test_merged_labels_part_only_where_they_come_to_differ():
    book = workbook(BEFORE)
    book.active.merge_cells("E10:E13")
    data = load(Source("d.xlsx", saved(book.save)), labels=NAMES)
    Y = data.Y.copy()
    Y[7, 2] = 0
    sheet = openpyxl.load_workbook(io.BytesIO(corrected_file(data, Y).content)).active
    assert sorted(map(str, sheet.merged_cells)) == ["A1:C1", "E11:E13"]
    assert (sheet["E10"].value, sheet["E11"].value) == (0, 1)


def test_a_label_from_a_formula_is_refused():
    files = members(saved(workbook(BEFORE).save))
    path = "xl/worksheets/sheet1.xml"
    head, _, tail = files[path].partition(b'r="C3"')
    files[path] = head + b'r="C3"' + tail.replace(b"<v>", b"<f>0+1</f><v>", 1)
    with pytest.raises(DataError, match="cell C3: the label comes from a formula"):
        corrected({"d.xlsx": zip_bytes(files)}, labels=NAMES)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "json"])
def test_a_row_a_tag(suffix):
    rows = [(f"item-{n}", X[n, 0], tag) for n in range(16) for tag in tags(BEFORE[n]) or [""]]
    frame = pd.DataFrame(rows, columns=["id", "x", "tag"])
    save = {
        "xlsx": frame.to_excel,
        "parquet": frame.to_parquet,
        "json": lambda file, index: frame.to_json(file, orient="records"),
    }[suffix]
    result = corrected({f"d.{suffix}": saved(lambda file: save(file, index=False))}, labels="tag", key="id")
    np.testing.assert_array_equal(load(*result.files, labels="tag", key="id").Y, AFTER)


@pytest.mark.parametrize("cell", [tags, lambda row: ";".join(tags(row)), lambda row: row == 1, None])
def test_parquet_keeps_its_types(cell):
    def write(Y):
        frame = pd.DataFrame(X.astype("float32"), columns=["x", "z"])
        frame = frame.assign(tags=list(map(cell, Y))) if cell else frame.join(pd.DataFrame(Y == 1, columns=NAMES))
        return saved(frame.to_parquet)

    result = corrected({"d.parquet": write(BEFORE)}, labels="tags" if cell else NAMES)
    found, wanted = (parquet.read_table(io.BytesIO(content)) for content in (result.content, write(AFTER)))
    assert found.equals(wanted, check_metadata=True)


def test_numpy():
    def write(Y):
        return {"X.npy": saved(lambda file: np.save(file, X)), "Y.npy": saved(lambda file: np.save(file, Y == 1))}

    def archive(Y):
        return saved(lambda file: np.savez(file, X_train=X[:5], X_test=X[5:], y_train=Y[:5], y_test=Y[5:]))

    assert_as_if_written_anew(write)
    assert members(corrected({"d.npz": archive(BEFORE)}).content) == members(archive(AFTER))
    files = write(BEFORE)
    files = {"X.npy": files["X.npy"], "Y.npz": saved(lambda file: sparse.save_npz(file, sparse.csc_array(BEFORE)))}
    np.testing.assert_array_equal(sparse.load_npz(io.BytesIO(corrected(files).files[1].content)).toarray(), AFTER)


@pytest.mark.parametrize(
    "variables",
    [
        lambda Y: {"data": X, "target": (2 * Y.T - 1).astype("int8"), "partial_labels": BEFORE, "note": "mine"},
        lambda Y: {"X": X, "Y": sparse.csc_array(Y.astype(float))},
        lambda Y: {"s": {"X_train": X[:5], "Y_train": Y[:5] == 1, "X_test": X[5:], "Y_test": Y[5:] == 1}},
    ],
)
def test_matlab(variables):
    old, new = (saved(lambda file, Y=Y: savemat(file, variables(Y))) for Y in (BEFORE, AFTER))
    assert corrected({"d.mat": old}).content == old[:128] + new[128:]


def test_packed_files_are_packed_again():
    old, new = (
        pd.DataFrame(np.c_[X, Y], columns=["x", "z", *NAMES]).to_csv(index=False).encode() for Y in (BEFORE, AFTER)
    )
    result = corrected({"d.csv.gz": gzip.compress(old)}, labels=NAMES)
    assert (result.name, gzip.decompress(result.content)) == ("d-corrected.csv.gz", new)
    result = corrected({"d.zip": zip_bytes({"a/b/d.csv": old, "README.md": "mine"})}, labels=NAMES)
    assert members(result.content) == {"a/b/d.csv": new, "README.md": b"mine"}

    def bundle(file):
        with tarfile.open(fileobj=file, mode="w") as archive:
            entry = tarfile.TarInfo("d.csv")
            entry.size = len(old)
            archive.addfile(entry, io.BytesIO(old))

    result = corrected({"d.tar.bz2": bz2.compress(saved(bundle))}, labels=NAMES)
    with tarfile.open(fileobj=io.BytesIO(result.content)) as archive:
        assert archive.extractfile("d.csv").read() == new


def test_data_from_no_file_comes_as_csv():
    np.testing.assert_array_equal(load(*corrected_file(from_arrays(X, BEFORE), AFTER).files).Y, AFTER)
