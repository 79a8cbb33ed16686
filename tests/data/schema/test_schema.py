"""A schema as data, and later files that are read by one."""

import dataclasses
import io
import json
import pickle
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.io import savemat

from tests.data.samples import IDS, NAMES, TAG_LISTS, X, Y, csv_of, read, written
from tests.data.schema.test_label_forms import NAMED, VECTORS
from tests.hostile import damaged
from trisjfsc import DataError, Model, Schema, TriSJFSC, load, load_model
from trisjfsc.data import Question, from_arrays
from trisjfsc.prediction.model_file import model_bytes
from trisjfsc.review.corrected import corrected_file

STORED = Path(__file__).parent / "stored" / "schema-1.json"
SHOP = {
    "id": IDS,
    "price": ["3.200", "1.250,5", "17,25"] * 8,
    "mass": ["5 kg", "7 kg", "9 kg", "11 kg"] * 6,
    "zip": ["02134", "10001", "94110"] * 8,
    "colour": ["red", "Red", "blue", "red", "green", ""] * 4,
    "meta": [json.dumps({"v": row}) for row in X.tolist()],
    "tags": ["/".join(tags) or "none" for tags in TAG_LISTS],
}
FIRST = read({"first.csv": csv_of(";", **SHOP)}, label_values={"none": 0})
LATER = {
    "id": [1, 2],
    "price": ["4.100", "2.000"],
    "mass": [6, 8],
    "zip": [10001, 2134],
    "colour": ["RED", "RED"],
    "meta": ['{"v": [1, 2]}', '{"v": [3, 4], "new": 1}'],
    "tags": ["Sweet", "sea salt"],
}


def later(schema=FIRST.schema, arguments=None, **changes):
    columns = {name: cells for name, cells in (LATER | changes).items() if cells is not None}
    return read({"later.csv": csv_of(**columns)}, schema=schema, **arguments or {})


def by_schema_of(first, second, **arguments):
    schema = read({"first.csv": first}, **arguments).schema
    return read({"second.csv": second}, schema=Schema.from_json(schema.to_json()))


def test_a_schema_is_frozen_hashable_data_with_reasons():
    schema = FIRST.schema
    assert {schema, Schema.from_json(schema.to_json()), pickle.loads(pickle.dumps(schema))} == {schema}
    with pytest.raises(dataclasses.FrozenInstanceError):
        schema.key = "id"
    assert all(column.reason for column in schema.columns)
    assert "digits are a code" in schema.by_name["zip"].reason
    assert schema.roles == FIRST.roles


def test_questions_keep_their_remedies():
    schema = Schema.from_json(read({"first.csv": csv_of(";", **SHOP)}).schema.to_json())
    [question] = schema.questions
    assert isinstance(question, Question)
    assert "label_values" not in question.text
    assert question.endswith("give label_values={'none': 0}.")
    assert schema.edits.following(question.remedies[0]) == FIRST.schema.edits


def test_a_later_file_is_read_as_the_first_was():
    data = later()
    assert (data.schema, data.roles, data.feature_names) == (FIRST.schema, FIRST.roles, FIRST.feature_names)
    assert (data.label_names, data.Y.tolist()) == (NAMES, [[0, 0, 1], [0, 1, 0]])
    assert data.frame.iloc[:, 1:7].to_numpy().tolist() == [
        [4100, 6, "10001", "red", 1, 2],
        [2000, 8, "02134", "red", 3, 4],
    ]


def test_the_stored_schema_reads_as_when_it_was_written():
    data = later(Schema.from_json(STORED.read_bytes()))
    assert (data.feature_names, data.X.tolist(), data.Y.tolist()) == (
        FIRST.feature_names,
        later().X.tolist(),
        later().Y.tolist(),
    )


def test_columns_are_matched_by_name_and_others_are_named():
    renamed = {name.upper(): cells for name, cells in reversed(LATER.items()) if name != "id"}
    data = read({"later.csv": csv_of(extra=["a", "b"], **renamed)}, schema=FIRST.schema)
    assert (data.X.tolist(), data.Y.tolist()) == (later().X.tolist(), later().Y.tolist())
    assert "1 column left out, as not in the schema: 'extra'." in data.notes
    assert data.provenance.label_columns == ("TAGS",)


def test_a_new_value_of_a_category_is_kept_and_named():
    data = later(colour=["pink", "red"])
    assert set(data.feature_names) - set(FIRST.feature_names) == {"colour=pink"}
    assert any("not in the schema: 'pink'" in note for note in data.notes)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"mass": None}, "lacks 1 column of the schema: 'mass'"),
        ({"tags": None}, "lacks 1 column of the schema: 'tags'"),
        ({"mass": ["6 g", "8 g"]}, "is in 'g', but it was in 'kg'"),
        ({"mass": ["heavy", "light"]}, "line 2: column 'mass' is to hold numbers"),
        ({"mass": [6.5, 8]}, "'price' can be read in two ways"),
        ({"meta": ['{"v": [1, 2, 3]}'] * 2}, "has 3 entries"),
        ({"meta": ['{"w": [1, 2]}'] * 2}, "lacks 2 columns of the schema: 'meta.v 1'"),
        ({"meta": ["{}", "7"]}, "line 3: column 'meta' holds objects"),
        ({"tags": ["sweet", "sweet/sour"]}, "line 3.*do not include 'sour'"),
    ],
)
def test_what_does_not_fit_is_refused_and_each_remedy_can_be_followed(changes, cause):
    with pytest.raises(DataError, match=cause) as refusal:
        later(**changes)
    for remedy in refusal.value.remedies:
        assert later(arguments={remedy.argument: remedy.value}, **changes).label_names == NAMES


@pytest.mark.parametrize("arguments", [{"labels": -1}, {"key": "id"}, {"roles": {"tags": "id"}}, {"schema": "{}"}])
def test_arguments_that_a_schema_settles_are_refused(arguments):
    with pytest.raises(DataError, match="schema"):
        read({"later.csv": csv_of(**LATER)}, **{"schema": FIRST.schema} | arguments)


@pytest.mark.parametrize("form", [*NAMED, *(f"vector: {form}" for form in VECTORS)])
def test_one_row_is_enough_in_every_form(form):
    cells = list(map(NAMED[form], TAG_LISTS) if form in NAMED else map(VECTORS[form.removeprefix("vector: ")], Y))
    schema = read({"first.csv": csv_of(x=X[:, 0], tags=cells)}).schema
    for row in (1, 4, 7):
        assert load(pd.DataFrame({"x": [1.5], "tags": [cells[row]]}), schema=schema).Y.tolist() == [Y[row].tolist()]


def test_na_stays_a_value_where_no_other_word_stands_beside_it():
    first = csv_of(region=["EU", "NA", "APAC"], a=[0, 1, 0])
    assert by_schema_of(first, csv_of(region=["NA"], a=[1]), labels="a").X.tolist() == [[0, 0, 1]]


def test_short_codes_that_differ_in_case_are_other_tags():
    with pytest.raises(DataError, match="do not include 'aa'"):
        by_schema_of(csv_of(x=[1, 2], tags=["AA", "Aa"]), csv_of(x=[1], tags=["aa"]))


def test_a_blank_label_means_what_it_meant():
    first = csv_of(x=[1, 2, 3], ticked=["x", "", "x"], asked=["1", "0", ""])
    data = by_schema_of(first, csv_of(x=[1, 2], ticked=["0", ""], asked=["1", ""]), labels=-2)
    np.testing.assert_array_equal(data.Y, [[0, 1], [0, np.nan]])


def test_a_later_file_is_merged_and_joined_on_the_same_key():
    long = pd.DataFrame({"k": IDS, "x": X[:, 0], "tag": TAG_LISTS}).explode("tag")
    data = by_schema_of(long.to_csv(index=False), long[:4].to_csv(index=False), labels="tag", key="k")
    assert (data.Y.tolist(), data.groups.tolist()) == (Y[:3].tolist(), IDS[:3])
    features, labels = pd.DataFrame({"k": IDS, "x": X[:, 0]}), pd.DataFrame(Y, columns=NAMES).assign(k=IDS)
    schema = load(features, labels, labels=NAMES).schema
    assert load(labels[::-1], features[:3], schema=schema).Y.tolist() == Y[:3].tolist()


def workbook(**sheets):
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for title, frame in sheets.items():
            frame.to_excel(writer, sheet_name=title, index=False)
    return {"book.xlsx": buffer.getvalue()}


def test_the_same_sheet_is_read_where_there_is_one():
    frame = pd.DataFrame({"x": X[:, 0], "a": Y[:, 0]})
    schema = read(workbook(all=frame, checked=frame[:5]), labels="a", sheet="checked").schema
    assert len(read(workbook(all=frame, checked=frame[:7]), schema=schema).Y) == 7
    assert len(read(workbook(all=frame, checked=frame[:7]), schema=schema, sheet="all").Y) == 24
    assert len(read({"plain.csv": frame[:9].to_csv(index=False)}, schema=schema).Y) == 9


def test_the_same_matrix_is_read():
    file = {"d.mat": written(savemat, {"data": X, "target": Y, "noisy": 1 - Y})}
    assert read(file, schema=read(file, labels="noisy").schema).Y.tolist() == (1 - Y).tolist()


@pytest.mark.parametrize(("second", "labels"), [("b", [0, 1, 0]), ("", [0, 0, 0])])
def test_a_later_file_can_be_given_tags_that_it_lacks(second, labels):
    data = by_schema_of("x,tags\n1,a|b\n2,c\n4,b\n", f"X,TAGS\n1,\n2,{second}\n")
    assert corrected_file(data, [[1, 0, 1], labels]).content.decode() == f"X,TAGS\n1,a|c\n2,{second}\n"


def test_a_model_file_holds_the_schema():
    assert load_model(io.BytesIO(model_bytes(Model.fit(FIRST, TriSJFSC())))).schema == FIRST.schema


def test_the_frame_can_be_written_with_its_schema():
    assert len(pd.read_parquet(io.BytesIO(FIRST.frame.to_parquet()))) == 24


def test_columns_that_are_read_alike_share_an_entry():
    wide = from_arrays(np.random.default_rng(0).random((5, 3000)), Y[:5])
    assert [len(entry["names"]) for entry in json.loads(wide.schema.to_json())["columns"]] == [3000, 3]


def test_the_packed_outline_holds_no_value_of_a_feature():
    outline = Schema.unpacked(FIRST.schema.packed)
    assert "green" not in outline.to_json()
    assert read({"first.csv": csv_of(";", **SHOP)}, schema=outline).frame.equals(FIRST.frame)


def changed(**fields):
    return json.dumps(json.loads(FIRST.schema.to_json()) | fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIRST.schema.to_json()[:-9], "damaged"),
        ("[" * 100_000, "damaged"),
        (None, "damaged"),
        ('{"labels": -2}', "another format"),
        (changed(version=2), "version 2.*Upgrade"),
        (changed(kee="id"), "'kee' is lacking or unknown"),
        (changed(key=7), "wrong type"),
        (changed(key="nothing"), "key is no column"),
        (changed(columns=[{"names": ["x"], "role": "number"}]), "do not agree with the label columns"),
        (changed(nested=[{"name": "meta", "size": 10**9}]), "keys or a size"),
    ],
    ids=range(10),
)
def test_damaged_json_is_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        Schema.from_json(text)


@pytest.mark.parametrize(
    "text", ["", "é", FIRST.schema.packed[:-20], urlsafe_b64encode(zlib.compress(b" " * 10**7)).decode()], ids=range(4)
)
def test_a_damaged_packed_schema_is_refused(text):
    with pytest.raises(DataError, match="damaged"):
        Schema.unpacked(text)


@given(damaged(json.loads(FIRST.schema.to_json())))
def test_any_json_gives_data_or_a_refusal(state):
    try:
        schema = Schema.from_json(json.dumps(state))
        data = later(schema)
    except DataError:
        return
    assert Schema.from_json(schema.to_json()) == schema
    assert data.X.shape == (2, len(data.feature_names))
