import numpy as np
import pandas as pd
import pytest

from tests.data.samples import IDS, NAMES, TAG_LISTS, X, Y, csv_of, read, written
from trisjfsc import DataError, load
from trisjfsc.data import LabelChoiceNeeded
from trisjfsc.data.export import dataset_csv


def spread(filler="", title="tag{}", width=3):
    rows = [tags + [filler] * (width - len(tags)) if tags else [""] * width for tags in TAG_LISTS]
    return pd.DataFrame({"x": X[:, 0]}).join(pd.DataFrame(rows, columns=[title.format(n + 1) for n in range(width)]))


def is_clean(data):
    return (data.feature_names, data.label_names, data.Y.tolist()) == (["x"], NAMES, Y.tolist())


@pytest.mark.parametrize("filler", ["", "-", "NA", "None"])
def test_one_tag_a_cell(filler):
    data = read({"d.csv": spread(filler).to_csv(index=False)}, labels=-3)
    assert is_clean(data)
    assert is_clean(read({"again.csv": dataset_csv(data)}))


def test_typed_formats():
    frame = spread(width=4).replace("", None)
    assert is_clean(load(frame, labels=-4))
    assert is_clean(read({"d.xlsx": written(frame.to_excel, index=False)}, labels=-4))


@pytest.mark.parametrize(("title", "width"), [("tag{}", 3), ("Genre {}", 3), ("label_{}", 6)])
def test_they_are_proposed_together(title, width):
    frame = spread(title=title, width=width)
    with pytest.raises(LabelChoiceNeeded) as question:
        read({"d.csv": frame.to_csv(index=False)})
    assert question.value.proposed == list(frame.columns[1:4])  # the others are empty


def test_a_row_of_question_marks_is_unknown():
    frame = spread()
    frame.iloc[0, 1:] = "?"
    np.testing.assert_array_equal(load(frame, labels=-3).Y, np.vstack([[np.nan] * 3, Y[1:]]))


def test_other_labels_and_merged_rows_keep_the_columns():
    changed = load(spread(), labels=-3).with_labels(Y[::-1])
    assert changed.frame.iloc[1, 1:].tolist() == NAMES
    merged = load(spread().assign(id=np.repeat(IDS[:12], 2)), labels=["tag1", "tag2", "tag3"], key="id")
    assert merged.frame.iloc[0, 1:4].tolist() == ["bitter", "sea salt", ""]


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["low", "high", "medium"] * 8, "b": ["low", "medium", "high", "high"] * 6},
        {"a": ["red", "green", "blue"] * 8, "b": ["big", "small"] * 12},
        {"a": ["first", "second"] * 12, "b": ["second", "first"] * 12},
        {"a": [2, 3, 5] * 8, "b": [3, 5, 7] * 8},
    ],
    ids=["answers", "classes", "ranks", "counts"],
)
def test_other_columns_are_no_tags(columns):
    with pytest.raises(DataError, match="not a yes/no label"):
        read({"d.csv": csv_of(x=X[:, 0], **columns)}, labels=-2)
