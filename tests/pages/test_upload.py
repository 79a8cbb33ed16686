"""Uploads and the choices for reading them, on the Data page and from others."""

import json
from io import BytesIO
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import address, arrive, charts, download, run, table_csv, text, upload, visit
from trisjfsc.data import Edits
from trisjfsc.figures.script import repeat_script
from trisjfsc.ui import cache
from trisjfsc.ui.data import attempts, heavy
from trisjfsc.ui.work import queue

STORED_LINK = (
    "data=upload&file=own.csv&mu1=0.016&choices=1%3A%7B%22labels%22%3A-2%2C%22roles%22%3A%7B%22z%22%3A%22ignore%22%7D"
    "%2C%22label_values%22%3A%7B%22R%22%3A1%2C%22S%22%3A0%7D%7D"
)
TABLE = pd.read_csv(BytesIO(table_csv()))


def csv(table):
    return table.to_csv(index=False).encode()


def with_words():
    return csv(TABLE.replace({name: {1: "R", 0: "S"} for name in "ab"}))


def control(app, kind, label):
    return next(each for each in getattr(app, kind) if each.label.strip("` ") == label)


def press(app, label):
    control(app, "button", label).click()
    return run(app)


def data_of(app):
    return app.session_state["workspace"].data


def give_role(app, column, role):
    control(app, "multiselect", "Columns").set_value([column])
    control(app, "selectbox", "Role").set_value(role)
    return press(app, "Give this role")


@pytest.fixture
def app():
    return upload(visit("data"), {"own.csv": table_csv()})


def test_labels_by_name_range_and_count(app):
    assert "Read own.csv: 60 rows, 2 labels ('a', 'b'), guessed." in text(app)
    control(app, "multiselect", "Label columns").set_value(["a"])
    assert data_of(press(app, "Use these")).label_names == ["a"]
    control(app, "selectbox", "To").set_value("b")
    assert data_of(press(app, "Use this range")).label_names == ["a", "b"]
    control(app, "number_input", "Number of columns").set_value(1)
    assert data_of(press(app, "Use this many")).label_names == ["b"]
    assert "guessed." not in text(app).partition("set aside")[0]
    assert data_of(press(app, "Undo")).label_names == ["a", "b"]


def test_roles_can_be_changed_and_taken_back(app):
    assert data_of(give_role(app, "z", "ignore")).feature_names == ["x", "y"]
    assert data_of(give_role(app, "a", "number")).feature_names == ["x", "y", "a"]
    assert data_of(give_role(app, "a", "label")).label_names == ["a", "b"]
    assert data_of(give_role(app, "z", "automatic")).feature_names == ["x", "y", "z"]


def test_a_choice_that_fails_loses_nothing(app):
    before = data_of(give_role(app, "z", "ignore"))
    app.session_state["mu1"] = 0.016
    give_role(run(app), "x", "label")
    assert "not a yes/no label" in app.error[0].value
    assert data_of(app) is before
    press(app, "Take my choice back")
    assert not app.error
    assert (data_of(app).fingerprint, app.session_state["mu1"]) == (before.fingerprint, 0.016)


def test_two_words_lead_on_from_another_page():
    app = upload(visit("learn"), {"own.csv": with_words()})
    control(app, "multiselect", "Label columns").set_value(["a", "b"])
    press(app, "Use these")
    control(app, "multiselect", "Present").set_value(["R"])
    control(app, "multiselect", "Absent").set_value(["R", "S"])
    assert "only one meaning" in text(press(app, "Use these meanings"))
    control(app, "multiselect", "Absent").set_value(["S"])
    np.testing.assert_array_equal(data_of(press(app, "Use these meanings")).Y, TABLE[["a", "b"]])


def test_counts_lead_on_and_reach_the_script(tmp_path, monkeypatch):
    counts = csv(TABLE.assign(a=3 * TABLE["a"], b=7 * TABLE["b"]))
    app = upload(visit("data"), {"own.csv": counts})
    control(app, "number_input", "Number of columns").set_value(2)
    press(press(app, "Use this many"), "Take every number but 0 as present")
    space = give_role(app, "z", "ignore").session_state["workspace"]
    np.testing.assert_array_equal(space.data.Y, TABLE[["a", "b"]])
    (tmp_path / "own.csv").write_bytes(counts)
    monkeypatch.chdir(tmp_path)
    exec(repeat_script(space.origin, space.settings), names := {})
    assert names["data"].fingerprint == space.data.fingerprint


def test_a_finding_removes_its_column():
    app = upload(visit("data"), {"own.csv": table_csv()})
    assert "x" not in data_of(press(app, "Leave out 'x'")).feature_names


def test_the_preview_shows_a_findings_rows_with_their_lines():
    table = pd.read_csv(BytesIO(table_csv(1500))).assign(a=1)
    table.loc[1399, ["x", "a", "b"]] = 0.1234, 0, 0
    app = upload(visit("data", show="rows"), {"own.csv": csv(table)})
    assert len(app.dataframe[0].value) == 1000
    assert press(app, "Show these rows").dataframe[0].value["x"].to_dict() == {1401: 0.1234}


def test_the_sheet_can_be_chosen():
    book = BytesIO()
    with pd.ExcelWriter(book) as writer:
        TABLE.to_excel(writer, sheet_name="new", index=False)
        TABLE.head(40).to_excel(writer, sheet_name="old", index=False)
    app = upload(visit("data"), {"own.xlsx": book.getvalue()})
    for sheet, n_rows in (("old", 40), ("new", 60)):
        control(app, "selectbox", "Sheet").set_value(sheet)
        assert len(data_of(press(app, "Read this sheet")).Y) == n_rows


def test_the_stored_link_opens_and_is_written_again():
    query = parse_qs(STORED_LINK)
    app = upload(visit("data", **query), {"own.csv": with_words()})
    assert (data_of(app).feature_names, app.session_state["mu1"]) == (["x", "y"], 0.016)
    np.testing.assert_array_equal(data_of(app).Y, TABLE[["a", "b"]])
    assert data_of(app).choices == Edits.from_json(query["choices"][0][2:]).changed(shapes=False)


def test_stored_choices_of_version_2_open():
    choices = '2:{"labels":-2,"roles":{"z":"ignore"},"skipped":"unknown","shapes":false}'
    data = data_of(upload(visit("data", data="upload", file="own.csv", choices=choices), {"own.csv": table_csv()}))
    assert (data.feature_names, data.choices.skipped, data.choices.shapes) == (["x", "y"], "unknown", False)


@pytest.mark.parametrize("choices", ["3:{}", "1:[", "1:" + json.dumps({"roles": {"gone": "id"}})])
def test_a_link_with_unusable_choices_says_so(choices):
    app = visit("data", data="upload", file="own.csv", choices=choices)
    said = text(app) + text(upload(app, {"own.csv": table_csv()}))
    assert "choices were left out" in said or "choices do not fit" in said
    assert data_of(app).label_names == ["a", "b"]


def test_a_damaged_file_comes_and_goes(app):
    before = data_of(give_role(app, "a", "ignore"))
    app.session_state["mu1"] = 0.016
    upload(run(app), {"own.csv": table_csv(), "bad.csv": b"\1\2"})
    assert "remove any that does not belong" in app.error[0].value
    upload(app, {"own.csv": table_csv()})
    assert not app.error
    assert (data_of(app), app.session_state["mu1"]) == (before, 0.016)


@pytest.mark.parametrize(("answer", "n_rows"), [("replace_file", 70), ("extend_file", 130)])
def test_a_newer_version_replaces_or_extends(app, answer, n_rows):
    give_role(app, "z", "ignore")
    upload(app, {"own.csv": table_csv(), "own (1).csv": table_csv(70)})
    assert len(data_of(app).Y) == 60
    app.button(key=answer).click()
    assert data_of(run(app)).X.shape == (n_rows, 2)
    assert data_of(upload(app, {"own.csv": table_csv()})).X.shape == (60, 2)


def test_a_version_with_another_column_can_replace(app):
    upload(app, {"own.csv": table_csv(), "own2.csv": csv(TABLE.drop(columns="y"))})
    app.button(key="replace_file").click()
    assert data_of(run(app)).feature_names == ["x", "z"]


@pytest.mark.parametrize(
    "files",
    [
        {"train.csv": csv(TABLE[:40]), "test.csv": csv(TABLE[40:])},
        {
            "features.csv": csv(TABLE[["x", "y", "z"]].reset_index(names="id")),
            "labels.csv": csv(TABLE[["a", "b"]].reset_index(names="id")),
        },
    ],
)
def test_files_that_complete_each_other_need_no_question(files):
    app = upload(upload(visit("data"), dict([next(iter(files.items()))])), files)
    np.testing.assert_array_equal(data_of(app).Y, TABLE[["a", "b"]])
    assert not app.error


def test_a_column_that_sums_up_the_labels_is_left_out_as_said(shared_data):
    app = upload(visit("data"), {"ai4i2020.csv": (shared_data / "wild" / "ai4i2020.csv").read_bytes()})
    assert "'MachineFailure' is left out" in text(app)
    assert "MachineFailure" not in data_of(app).feature_names
    assert "MachineFailure" in data_of(press(app, "Use 'MachineFailure' as a feature")).feature_names
    assert "'MachineFailure' is left out" not in text(app)


def test_a_large_file_is_read_and_examined_in_the_queue(monkeypatch):
    monkeypatch.setattr(heavy, "LIGHT_BYTES", 100)
    monkeypatch.setattr(heavy, "LIGHT_CELLS", 100)
    app = visit("data", show="Map of rows")
    monkeypatch.delattr(attempts, "load")  # a worker has its own
    upload(app, {"own.csv": table_csv(77)})
    assert data_of(press(app, "Leave out 'x'")).X.shape == (77, 2)
    assert any("row_map" in key for key in charts(app))
    assert cache.shared.upload_bytes > data_of(app).X.nbytes


def test_a_file_for_which_there_is_no_room_loses_nothing(app, monkeypatch):
    before = data_of(app)
    monkeypatch.setattr(heavy, "LIGHT_BYTES", 100)
    monkeypatch.setattr(queue.shared, "_limit", 1)
    upload(app, {"own.csv": table_csv(), "other.csv": table_csv(78)})
    assert "of memory" in app.error[0].value
    assert data_of(app) is before
    monkeypatch.setattr(heavy, "LIGHT_CELLS", 100)
    cache.shared.clear()
    assert "was not examined" in text(arrive(app, "data", address(app) | {"show": "rows"}))
    assert len(app.dataframe[0].value) == 60


def test_every_role_shows_and_advice_names_the_controls():
    table = TABLE[["x"]].assign(day="2025-01-31", one=1, tags=["a;b", "b", "none"] * 20)
    app = upload(visit("data"), {"own.csv": csv(table)})
    assert pd.read_csv(BytesIO(download(app, "columns.csv")))["role"].tolist() == [
        "number",
        "constant",
        "constant",
        "tags",
    ]
    assert "Read it as no tag" in " ".join(button.label for button in app.button)
    give_role(app, "day", "number")
    assert "roles=" not in app.error[0].value
    assert "Leave out 'day'" in " ".join(button.label for button in app.button)
