import pickle

import numpy as np
import pytest

from tests.data.samples import IDS, NAMES, TAG_LISTS, X, Y, arff, csv_of, read
from trisjfsc import DataError, Preparation, read_frame
from trisjfsc.data import Edits, Source

SENTENCES = [f"The dish number {row} was {' and '.join(tags)} to us" for row, tags in enumerate(TAG_LISTS)]


def beside(roles=None, separator=",", **columns):
    return read({"own.csv": csv_of(separator, **columns, a=Y[:, 0], b=Y[:, 1])}, labels=-2, roles=roles)


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("area", ["02134", "10001", "94110"] * 8, "category"),
        ("zip code", [10001, 94110] * 12, "category"),
        ("account", [4000123412341945138 + 7 * row for row in range(24)], "ID"),
        ("card", [f"{4000123412341945138 + 7 * row:,}" for row in range(24)], "ID"),
        ("created_at", [45000 + row * 37 % 50 for row in range(24)], "date"),
        ("order", [100200 + 3 * row for row in range(24)], "ID"),
        ("phone", [f"+44 20 7946 55{row:02}" for row in range(24)], "ID"),
        ("year", range(1990, 2014), "number"),
        ("month", ["01", "02", "11"] * 8, "number"),
        ("start_date", [45000 + row * 37 % 50 for row in range(24)], "date"),
        ("candidates", [45000 + row * 37 % 50 for row in range(24)], "number"),
        ("owns", list(map(", ".join, TAG_LISTS)), "feature tags"),
        ("owns", list(map(str, TAG_LISTS)), "feature tags"),
        ("owns", ["1", "2", "3", "1;2", "2;3", "1;3"] * 4, "feature tags"),
        ("town", ["Paris, France", "Lyon, France", "Rome, Italy"] * 8, "category"),
        ("comment", SENTENCES, "words"),
        ("comment", [*SENTENCES[:7], *[""] * 17], "free text"),
        ("review", SENTENCES, "words"),
    ],
)
def test_proposed_roles(name, cells, role):
    data = beside(x=X[:, 0], **{name: cells})
    assert data.roles[name] == role
    if role in ("ID", "category") and name != "order":
        assert data.frame[name].tolist() == list(map(str, cells))


@pytest.mark.parametrize("texts", [SENTENCES, [f"这道菜很{'苦咸甜'[row % 3]}第{row}次" for row in range(24)]])
def test_text_alone_is_read_as_words(texts):
    data = beside(id=IDS, said=texts)
    assert (data.roles["id"], data.roles["said"]) == ("ID", "words")
    assert any("'said' is what there is to learn from" in note for note in data.notes)


def test_na_is_missing_only_among_numbers():
    data = beside(region=["EU", "NA", "APAC"] * 8, x=["NA", *X[1:, 0]])
    assert data.feature_names == ["region=APAC", "region=EU", "region=NA", "x"]
    assert np.isnan(data.X).sum(axis=0).tolist() == [0, 0, 0, 1]


def test_a_final_period_makes_no_other_category():
    data = beside(colour=["red.", "red.", "red", "blue", "Inc.", "blue"] * 4)
    assert data.feature_names == ["colour=blue", "colour=Inc.", "colour=red"]
    assert any("final period" in note for note in data.notes)


@pytest.mark.parametrize("spell", [lambda row: str(row.tolist()), str, repr, lambda row: f"{{{row[0]},{row[1]}}}"])
def test_a_vector_gives_a_feature_an_entry(spell):
    data = beside(v=list(map(spell, X)))
    assert (data.feature_names, data.X.tolist()) == (["v 1", "v 2"], X.tolist())


def test_the_users_roles_hold():
    columns = {"store": [7, 9, 12] * 8, "id": X[:, 0].round(), "n": X[:, 1], "junk": [*X[1:, 0], "oops"]}
    data = beside({"Store": "category", "id": "number", "n": "id", "junk": "ignore"}, **columns)
    assert data.feature_names == ["store=12", "store=7", "store=9", "id"]
    assert data.frame["junk"].iloc[-1] == "oops"
    assert read({"own.arff": arff()}, roles={"a": "number"}).label_names == ["b"]


@pytest.mark.parametrize(
    ("roles", "message"), [({"y": "id"}, "no such column"), ({"x": "word"}, "not a role"), ({"c": "number"}, "line 2")]
)
def test_impossible_roles_are_refused(roles, message):
    with pytest.raises(DataError, match=message):
        beside(roles, x=X[:, 0], c=NAMES * 8)


def test_columns_that_cannot_be_read_are_set_aside_together():
    ages = [f"0{row + 40}Y" for row in range(23)] + ["013M"]
    columns = {"x": X[:, 0], "age": ages, "far": ["inf", *X[1:, 1]], "v": ["[1.5, 2]"] * 23 + ["[1.5, ...]"]}
    data = beside(**columns)
    assert (data.feature_names, len(data.schema.questions)) == (["x"], 3)
    question = pickle.loads(pickle.dumps(next(each for each in data.schema.questions if "'013M'" in each)))
    again = beside(**Edits().following(question.remedies[0]).arguments(), **columns)
    np.testing.assert_array_equal(again.frame["age"], [*range(40, 63), np.nan])


def test_amounts_as_an_accountant_writes_them():
    cells = ["EUR 1,682.97", "(12.50)", "-", "TBD", "TBD", "EUR (3.00)", *(f"EUR {row}.25" for row in range(18))]
    data = beside(x=X[:, 0], amount=cells)
    np.testing.assert_array_equal(data.frame["amount"][:7], [1682.97, -12.5, np.nan, np.nan, np.nan, -3, 0.25])
    assert "2 cells among the numbers of 'amount' taken as missing: 'TBD'." in data.notes


def test_a_column_that_sums_up_the_labels_is_no_feature():
    labels = np.tile(np.eye(8, 3, dtype=int), (6, 1))
    columns = {"x": np.tile(X[:, 0], 2), "failed": labels.max(axis=1), **dict(zip(NAMES, labels.T, strict=True))}
    data = read({"own.csv": csv_of(**columns)}, labels=-3)
    [remedy] = data.remedies.values()
    assert data.feature_names == ["x"]
    assert read({"own.csv": csv_of(**columns)}, labels=-3, roles=remedy.value).feature_names == ["x", "failed"]
    shuffled = columns | {"failed": np.random.default_rng(0).permutation(columns["failed"])}
    assert read({"own.csv": csv_of(**shuffled)}, labels=-3).feature_names == ["x", "failed"]


def test_choices_travel_as_json_and_change_the_fingerprint():
    choices = Edits.of(["a", "b"], {"x": "ID", "é": "words"}, "k", {1: 1, -1: None, "": 0}, "2025")
    assert {Edits.from_json(choices.to_json())} == {choices}
    with pytest.raises(DataError):
        Edits.from_json('{"roles": 3}')
    columns = {"x": X[:, 0], "z": [1, 2, 3] * 8}
    assert len({beside(roles, **columns).fingerprint for roles in (None, {"z": "ignore"}, {"z": "id"})}) == 3


def scored(data, text, like):
    frame = read_frame(Source("new.csv", text.encode()), like=data.schema if like else None)
    preparation = Preparation().fit(data.frame)
    return (preparation.transform(frame) * preparation.span_ + preparation.low_)[0]


def test_new_rows_are_read_as_in_training():
    data = beside(None, ";", price=["3.200", "1.250,5"] * 12, mass=["5 kg", "7 kg", "9 kg"] * 8)
    assert scored(data, "price,mass,junk\n3.200,6,1\n3.300,6 kg,[1", like=True) == pytest.approx([3200, 6])
    assert scored(data, "price,mass\n1250.5,6 kg", like=True) == pytest.approx([1250.5, 6])
    for like in (True, False):
        with pytest.raises(DataError, match="'kg'"):
            scored(data, 'price,mass\n"1,5",5000 g', like)
        with pytest.raises(DataError, match="'price'"):
            scored(data, "price,mass\n3.200,6.5", like)
    with pytest.raises(DataError, match="'price'"):
        scored(data, "price,mass\n3.200,6", like=False)


@pytest.mark.parametrize("like", [True, False])
def test_junk_in_an_unused_column_of_new_rows_is_ignored(like):
    new = csv_of(v=[str(row.tolist()) for row in X], other=[*X[1:, 0], "oops"])
    assert scored(beside(v=[str(row) for row in X]), new, like) == pytest.approx(X[0])


def test_longer_vectors_in_new_rows_are_refused():
    with pytest.raises(DataError, match="3 entries"):
        scored(beside(v=[str(row) for row in X]), 'v,w\n"[1.5, 2, 3]",1', like=True)
