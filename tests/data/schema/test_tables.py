import numpy as np
import pytest
from scipy import sparse

from tests.data.samples import read
from trisjfsc import DataError, Preparation, read_frame
from trisjfsc.data import Source, from_arrays

LINES = [
    "größe,weight,a,b",
    *(f"{row * 1.5 + 0.25},{row % 7}.5,{row % 2},{row // 2 % 2}" for row in range(20)),
]
TEXT = "\n".join(LINES)
CLEAN = read({"clean.csv": TEXT}, labels=-2)


def with_answers(yes, no):
    rows = [line.split(",") for line in LINES[1:]]
    return "\n".join([LINES[0], *(",".join([*row[:2], *(yes if c == "1" else no for c in row[2:])]) for row in rows)])


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace(",", ";").replace(".", ","),
        TEXT.replace(",", "\t"),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("cp1252"),
        (TEXT + "\n").encode("cp1252"),
        TEXT.replace("\n", "\n\n"),
        "Measurements of 2026\n\n" + TEXT + "\n,,,\n",
        f"```csv\n{TEXT}\n```",
        TEXT.replace("\n", "\n-,-,-,-\n", 1),
        with_answers("YES", "no"),
        with_answers("True", "FALSE"),
        with_answers("+1", "-1"),
        with_answers("x", ""),
    ],
)
def test_files_as_people_save_them(content):
    data = read({"saved.csv": content}, labels=-2)
    assert data.feature_names == ["größe", "weight"]
    np.testing.assert_array_equal(data.X, CLEAN.X)
    np.testing.assert_array_equal(data.Y, CLEAN.Y)


def test_a_column_of_tags():
    data = read({"tags.csv": 'x,tags\n1,"cat;dog"\n2,\n3,cat\n'})
    assert (data.label_names, data.Y.tolist()) == (["cat", "dog"], [[1, 1], [0, 0], [1, 0]])


def test_blanks_beside_explicit_negatives_are_unknown():
    data = read({"gaps.csv": "x,a,b\n1,1,0\n2,,1\n3,0,?\n"}, labels=-2)
    np.testing.assert_array_equal(data.Y, [[1, 0], [np.nan, 1], [0, np.nan]])
    assert any("unknown" in note for note in data.notes)


def test_columns_that_are_no_features_are_set_aside_with_a_note():
    rows = [f"k{row},2026-01-{row + 1:02},5,{'rgb'[row % 3]},{row % 5 or ''},{row % 2},0" for row in range(20)]
    data = read({"mixed.csv": "\n".join(["id,day,same,colour,x,a,never", *rows])}, labels=-2)
    assert data.feature_names == ["colour=b", "colour=g", "colour=r", "x"]
    assert all(f"'{name}'" in " ".join(data.notes) for name in ("id", "day", "same", "colour", "x", "never"))


def test_new_rows_get_the_training_rows_steps():
    data = read({"old.csv": "x,colour,a\n0,red,1\n4,blue,0\n8,green,1\n,red,0\n"}, labels=-1)
    preparation = Preparation().fit(data.frame)
    new = read_frame(Source("new.csv", b"Colour,x\nGREEN,\nred,16\n"))
    assert preparation.transform(new).tolist() == [[0.5, 0, 1, 0], [2, 0, 0, 1]]
    with pytest.raises(DataError, match="'x'"):
        preparation.transform(new.drop(columns="x"))


def test_typographic_minus_signs_are_not_taken_for_windows_letters():
    values = [(-1) ** row * (row + 0.25) for row in range(24)]
    rows = [f"r{row},{value},{row % 2}".replace("-", "−") for row, value in enumerate(values)]
    assert read({"minus.csv": "\n".join(["id,x,a", *rows])}, labels=-1).X[:, 0].tolist() == values


def test_a_row_of_empty_cells_is_left_out_with_a_note():
    data = read({"own.csv": "x,a,b\n1,0,1\n,,\n\n2,1,0\n4,1,1\n,,\n"}, labels=-2)
    assert data.notes == ["1 line of own.csv left out, with every cell empty: 'line 3'."]


def test_texts_without_labels_are_neither_comments_nor_footnotes():
    rows = [f"some more words {row},{'x' * (row % 2)},{'x' * (row % 3 == 0)}" for row in range(8)]
    lines = ["text,a,b", "#monday is here,,", "# checked in May,,", *rows, '"two\nlines",x,', "the last one,,"]
    data = read({"own.csv": "\n".join([*lines, "", "Source: our survey,,"])}, labels=-2)
    assert data.frame["text"].iloc[[0, 1, -1]].tolist() == ["#monday is here", "some more words 0", "the last one"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [1.0, 2.0]}, "shape"),
        ({"Y": [0, 1]}, "shape"),
        ({"X": [["a"], ["b"]]}, "must be numbers"),
        ({"X": [[1.0], [np.inf]]}, "infinite"),
        ({"feature_names": ["a", "b"]}, "2 names"),
    ],
)
def test_arrays_that_are_no_data_set(change, cause):
    with pytest.raises(DataError, match=cause):
        from_arrays(**{"X": [[1.0], [2.0]], "Y": [[0], [1]]} | change)


def test_sparse_arrays():
    assert from_arrays(sparse.csr_array(CLEAN.X), sparse.csr_array(CLEAN.Y)).X.tolist() == CLEAN.X.tolist()
