"""The address is the view's state: nothing that a visitor set is lost, and nothing stands in for missing data."""

from io import BytesIO
from itertools import islice

import pandas as pd
import pytest
import streamlit as st

from tests.pages.board import ask
from tests.pages.visit import address, arrive, download, go_to, move, run, table_csv, text, upload, visit
from trisjfsc.ui.link import STAMP
from trisjfsc.ui.work import queue

OWN = {"own.csv": table_csv()}
PARTS = {"train.csv": table_csv(), "test.csv": table_csv(30, seed=1)}
TABLE = pd.read_csv(BytesIO(table_csv()))


def space_of(app):
    return app.session_state["workspace"]


def click(app, key):
    app.button(key=key).click()
    return run(app)


def test_back_restores_the_controls_whatever_the_browser_still_shows():
    app = visit("data", data="regions", seed="3")
    first = address(app)
    app.number_input(key="seed").set_value(4)
    run(app).number_input(key="seed").set_value(5)
    assert address(arrive(app, "data", first)) == first
    # A request that left before the browser had been given the 3.
    app.query_params[STAMP] = f"{app.arrivals}.0"
    app.number_input(key="seed").set_value(5)
    assert space_of(run(app)).settings.seed == 3
    app.number_input(key="seed").set_value(5)
    assert space_of(run(app)).settings.seed == 5


def test_a_request_that_leaves_before_the_picker_has_changed_keeps_the_upload():
    app = upload(visit("data", data="regions"), OWN)
    app.selectbox(key="data").set_value("regions")
    app.number_input(key="seed").set_value(4)
    assert address(run(app)).items() >= {"data": "upload", "seed": "4"}.items()
    app.selectbox(key="data").set_value("regions")
    assert address(run(app))["data"] == "regions"


def test_a_request_with_an_outdated_query_undoes_nothing():
    app = visit("data", data="regions")
    outdated = dict(app.query_params)
    app.number_input(key="seed").set_value(4)
    run(app).query_params = outdated
    assert address(move(app, share=0.1)).items() >= {"seed": "4", "share": "0.1"}.items()


def test_a_control_that_is_not_drawn_keeps_its_place_and_a_bad_value_gets_a_note():
    app = visit("data", data="regions", show="nope", feature="x")
    assert "show=nope is not a possible setting" in text(app)
    assert ("show" in address(app), address(app)["feature"]) == (False, "x")


def test_the_released_link_to_a_tab_of_explore_leads_to_features():
    app = visit(data="regions", view="Stability")
    assert (app.page, address(app)["view"], address(app)["data"]) == ("features", "stability", "regions")


def test_a_link_waits_for_its_files_with_no_data_and_its_sliders_move():
    link = address(upload(visit("data"), PARTS)) | {"codes": "2"}
    app = visit("compression", **link)
    assert (space_of(app), list(app.main.slider)) == (None, [])
    assert "train.csv and test.csv" in app.info[0].value
    move(upload(app, {"train.csv": PARTS["train.csv"]}), mu1=0.016)
    assert ("train.csv" in app.info[0].value, space_of(app)) == (False, None)
    assert address(app) == link | {"mu1": "0.016"}
    assert (space_of(upload(app, PARTS)).settings.mu1, app.slider(key="codes").value) == (0.016, 2)


@pytest.mark.parametrize("query", [{"data": "playground", "points": "1.x"}, {"data": "upload"}])
def test_the_demo_never_stands_in(query):
    app = visit(**query)
    assert (space_of(app), address(app)["data"]) == (None, query["data"])
    assert app.error or app.info


def test_the_demo_is_a_new_entry_away_from_a_missing_file():
    app = click(visit("data", data="upload", file="own.csv", share="0.1"), "open_demo")
    assert (app.page, space_of(app).origin.key, "file" in address(app)) == ("explore", "kiosk", False)


def test_emptying_the_box_takes_the_data_away_and_keeps_the_settings():
    app = upload(move(upload(visit("data"), OWN), mu1=0.016), {})
    assert space_of(app) is None
    assert "own.csv" in app.info[0].value
    assert space_of(upload(app, {"renamed.csv": OWN["own.csv"]})).settings.mu1 == 0.016


def test_a_file_that_has_changed_is_read_afresh_and_says_so():
    spoilt = TABLE.astype({"x": object}).assign(x=["low", "high"] * 30).to_csv(index=False).encode()
    app = upload(visit("data", **address(upload(visit("data"), {"own.csv": spoilt}))), OWN)
    assert "own.csv has changed" in text(app)
    assert space_of(app).data.feature_names == ["x", "y", "z"]


def test_back_finds_the_replaced_file_with_its_choices():
    app = upload(visit("data", data="upload", file="own.csv", labels="b"), OWN)
    first = address(app)
    click(upload(go_to(app, "learn"), OWN | {"own (1).csv": table_csv(70)}), "replace_file")
    assert len(space_of(app).data.Y) == 70
    assert space_of(arrive(app, "data", first)).data.Y.shape == (60, 1)
    assert address(app) == first


@pytest.mark.parametrize("n_rows", [60, 70])
def test_another_table_takes_over_none_of_the_choices(n_rows):
    book = BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("new", "old"):
            TABLE.to_excel(writer, sheet_name=sheet, index=False)
    other = {"other.csv": table_csv(n_rows, names="uvwpq")}
    for files, choices in [(OWN, '{"labels":-1}'), ({"own.xlsx": book.getvalue()}, '{"sheet":"old"}')]:
        app = upload(visit("data", data="upload", file=list(files), choices=f"1:{choices}"), files)
        click(upload(app, files | other), "replace_file")
        assert space_of(app).data.label_names == ["p", "q"]
        assert all("gives away" in warning.value for warning in app.warning)  # a label is the sign of a feature
        assert "sheet" not in address(app).get("choices", "")


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_second_part_joins_the_first_in_place_of_an_earlier_table(shared_data, is_answered):
    train, test = ({path.name: path.read_bytes()} for path in sorted(shared_data.rglob("birds-*.arff"), reverse=True))
    app = upload(upload(visit("learn", data="upload", file="own.csv", choices='1:{"labels":-1}'), OWN), OWN | train)
    if is_answered:
        click(app, "replace_file")
    upload(app, OWN | train | test)
    if not is_answered:
        click(app, "replace_file")
    assert space_of(app).data.Y.shape == (645, 19)


def test_a_file_to_score_goes_with_its_data():
    app = upload(visit("model", data="upload", use="file", model="trisjfsc"), OWN)
    app.main.file_uploader[-1].set_value([("new.csv", table_csv(5, seed=1), "text/csv")])
    assert len(run(app).dataframe[0].value) == 5
    app.selectbox(key="data").set_value("regions")
    assert not [*run(app).error, *app.dataframe, *app.main.file_uploader[-1].value]


def objectives(app):
    own, *others = ask(app)["charts"]["objective"]["lines"]
    return {"certified": own["y"][-1]} | {line["name"]: line["y"][-1] for line in others if line["name"] == "pinned"}


def test_a_pin_holds_all_rows():
    app = upload(visit(all_rows="true"), {"long.csv": table_csv(3300)})
    shown = objectives(app)["certified"]
    click(app, "pin_button").toggle(key="all_rows").set_value(False)
    after = objectives(run(app))
    assert after["pinned"] == shown != after["certified"]


def test_a_pin_holds_the_treatment_of_unknown_labels():
    gaps = TABLE.astype({"a": object})
    gaps.loc[::3, "a"] = "?"
    app = upload(visit(), {"gaps.csv": gaps.to_csv(index=False).encode()})
    shown = objectives(app)["certified"]
    click(app, "pin_button").radio(key="unknown").set_value("absent")
    after = objectives(run(app))
    assert after["pinned"] == shown != after["certified"]


def test_the_last_pin_is_offered_where_the_address_has_none():
    app = visit(data="regions", seed="3")
    unpinned = address(app)
    pin = address(click(app, "pin_button"))["pin"]
    assert "pin" not in address(arrive(app, "explore", unpinned))
    assert address(click(app, "last_pin"))["pin"] == pin
    assert "last_pin" not in [button.key for button in click(app, "pin_button").button]


def test_a_search_can_be_undone_after_a_move_and_a_reload():
    app = move(click(visit(data="regions", mu1="100", mu2="100"), "find"), share=0.1, mu1=0.5)
    assert "precision) rose" not in text(app)
    settings = space_of(click(visit(**address(app)), "undo_search")).settings
    assert (settings.mu1, settings.mu2, settings.share) == (100, 100, 0.1)


@pytest.mark.parametrize(
    ("page", "query", "name", "point"),
    [
        ("robustness", {"curves": "Ridge"}, "robustness", ["noise", "share"]),
        ("compare", {"comparison": "features", "selectors": "ReliefF"}, "kept", ["method", "top"]),
        ("compare", {"comparison": "one"}, "sensitivity", ["parameter", "value"]),
    ],
)
def test_after_stop_every_point_of_a_curve_has_all_its_splits(monkeypatch, page, query, name, point):
    def only_the_first(requests):
        yield from in_turn(islice(requests, 1))
        st.stop()  # as Streamlit's own Stop does

    app, in_turn = visit(page, data="regions", seed="311", splits="1", **query), queue.shared.in_turn
    monkeypatch.setattr(queue.shared, "in_turn", only_the_first)
    app.number_input(key="splits").set_value(2)
    run(app)
    monkeypatch.undo()
    runs = pd.read_csv(BytesIO(download(click(app, f"stop_work_{name}"), f"{name}.csv")))
    assert list(runs.groupby(point, dropna=False)["seed"].nunique().unique()) == [2]
