import numpy as np
import pandas as pd
import pytest

from tests.data.samples import IDS, NAMES, TAG_LISTS, X, Y, csv_of, read
from trisjfsc import DataError, load

FEATURES = pd.DataFrame({"id": IDS, "x": X[:, 0], "z": X[:, 1]})
LABELS = pd.DataFrame(Y, columns=NAMES).assign(id=IDS)[::-1]
LONG = FEATURES.assign(tag=TAG_LISTS).explode("tag")


def files(**frames):
    return {f"{name}.csv": frame.to_csv(index=False) for name, frame in frames.items()}


def test_one_row_a_tag_is_doubted_and_then_merged():
    long = read(files(long=LONG), labels="tag")
    (note, remedy), _ = long.remedies.items()  # until then, the ID is the group
    assert long.schema.questions == (note,)
    assert "key='id'" in note
    data = read(files(long=LONG), **long.choices.following(remedy).arguments())
    assert (data.X.tolist(), data.Y.tolist(), data.label_names) == (X.tolist(), Y.tolist(), NAMES)
    assert data.groups.tolist() == IDS
    taken = data.take([5, 2]).provenance
    assert taken.parts[0].lines[taken.row_items == taken.items[1]].tolist() == [4, 5]


def test_single_tags_of_different_items_are_not_doubted():
    assert not read({"own.csv": csv_of(id=IDS, x=X[:, 0].round(), tag=NAMES * 8)}, labels="tag").remedies


def test_features_that_differ_within_an_item():
    text = csv_of(k=list("aab"), x=[1, 2, 7], colour=["red", "blue", "blue"], tag=list("uvu"))
    data = read({"own.csv": text}, labels="tag", key="k")
    assert data.frame.to_numpy().tolist() == [["a", 1.5, "red", "u;v"], ["b", 7, "blue", "u"]]
    assert "averaged in 'x'" in " ".join(data.notes)
    assert "first is taken in 'colour'" in " ".join(data.notes)


@pytest.mark.parametrize("labels", [NAMES, -3])
@pytest.mark.parametrize("step", [1, -1])
def test_two_tables_are_joined_in_any_order(labels, step):
    data = read(dict(list(files(a=FEATURES, b=LABELS).items())[::step]), labels=labels)
    assert (data.X.tolist(), data.Y.tolist(), data.ids.tolist()) == (X.tolist(), Y.tolist(), IDS)
    assert [places[0] for places in data.provenance.first_places()] == ["b.csv", 25]


def test_rows_without_a_partner_are_counted():
    data = read(files(a=FEATURES[2:], b=LABELS[1:]), labels=NAMES)
    assert (data.Y.tolist(), data.row_numbers[0]) == (Y[2:-1].tolist(), 1)
    assert "2 rows of b.csv left out" in " ".join(data.notes)
    assert "1 row of a.csv left out" in " ".join(data.notes)


@pytest.mark.parametrize("key", [None, "id"])
def test_repeated_ids_are_refused(key):
    with pytest.raises(DataError, match=r"b.csv, line 26: the ID 'item-23'"):
        read(files(a=FEATURES, b=pd.concat([LABELS, LABELS[:1]])), labels=NAMES, key=key)


def test_a_table_of_ids_and_tags_is_joined_and_merged():
    data = load(FEATURES, LONG[["id", "tag"]], labels="tag", key="id")
    assert (data.X.tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())


def test_parts_of_both_tables():
    tables = files(x_test=FEATURES[20:], x_train=FEATURES[:20], y_train=LABELS[4:], y_test=LABELS[:4])
    data = read(tables, labels=NAMES)
    assert (data.part_sizes, data.Y.tolist()) == ((20, 4), Y.tolist())


def test_a_bad_label_is_placed_in_its_own_file():
    with pytest.raises(DataError, match=r"b.csv, line 2:"):
        read(files(a=FEATURES, b=LABELS.assign(sweet=np.append(5, Y[1:, 0]))), labels=NAMES)


def test_parts_that_number_their_rows_alike_are_not_joined():
    one = FEATURES.assign(a=Y[:, 0])
    with pytest.raises(DataError, match="lacks the column 'z'"):
        read(files(a=one, b=one.assign(x=one.x + 1).rename(columns={"z": "w"})), labels="a")


def test_ids_with_other_names_are_known_by_their_values():
    data = read(files(a=FEATURES, b=LABELS.rename(columns={"id": "item_id"})), labels=NAMES)
    assert (data.X.tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())


def test_tables_without_ids_are_paired_in_order_and_say_so():
    features, labels = FEATURES[["x", "z"]], LABELS[NAMES][::-1]
    given = files(y_test=labels[20:], X_train=features[:20], y_train=labels[:20], X_test=features[20:])
    data = read(given, labels=-3)
    assert (data.X.tolist(), data.Y.tolist(), data.part_sizes) == (X.tolist(), Y.tolist(), (20, 4))
    assert "paired in their order" in data.notes[0]
    for one, two in ((features, labels[1:]), (FEATURES, labels.assign(row_id=range(24)))):
        with pytest.raises(DataError, match="lacks the column"):
            read(files(X=one, y=two), labels=NAMES)


def test_a_row_for_every_tag_is_not_taken_for_having_them_all():
    long = FEATURES.merge(LABELS).melt(["id", "x", "z"])
    data = read(files(long=long), labels="variable", key="id")
    assert pd.DataFrame(data.Y, columns=data.label_names)[NAMES].to_numpy().tolist() == Y.tolist()
    with pytest.raises(DataError, match="keep only the rows"):
        read(files(long=long.drop(columns="value")), labels="variable", key="id")


def test_the_codes_of_a_joined_survey_name_its_columns():
    answers = "".join(f"{key},{a},{b}\n" for key, (a, b) in zip(IDS, Y[:, :2], strict=True))
    survey = f"id,Q1,Q2\nid,Do you walk?,Do you cycle?\n{answers}"
    data = read({"x.csv": csv_of(id=IDS, x=X[:, 0]), "survey.csv": survey}, labels=["Q1", "Q2"])
    assert (data.label_names, data.Y.tolist()) == (["Do you walk?", "Do you cycle?"], Y[:, :2].tolist())
