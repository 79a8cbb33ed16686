import json
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from unittest.mock import ANY
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from tests.pages.board import ask
from tests.pages.visit import address, charts, download, move, run, table_csv, text, upload, visit
from trisjfsc import planted_demo
from trisjfsc.model import solve
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.ui.features.decoy_test import training_evidence
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.work import queue


@pytest.fixture(scope="module")
def demo():
    return visit(data="demo", planted="true", mu1=2, mu2=1.25, lambda1=1, lambda2=0.02)


def test_the_planted_features_are_found_and_marked(demo):
    frame = ask(demo, mu1=8, mu2=5)
    assert frame["status"]["badge"] == "Certified"
    assert all("F1 1.00 against the planted" in heatmap["count"] for heatmap in frame["heatmaps"].values())


@pytest.mark.parametrize(
    ("sliders", "cause"),
    [
        ({"mu1": 0.1}, "M is empty"),
        ({"mu1": 20}, "W is empty"),
        ({"lambda2": 10}, "λ₂ is so high"),
        ({"lambda1": 0.1}, "λ₁ is so low"),
        ({"mu1": 1000, "mu2": 1000}, "μ₁ and μ₂ are so high"),
    ],
)
def test_the_advice_names_the_cause_and_its_button_cures_it(demo, sliders, cause):
    advice = ask(demo, "advice", **sliders)
    assert advice["message"].startswith(cause)
    assert not ask(demo, **sliders | advice["moves"])["empty"]


def test_the_marked_cells_are_planted_ones(demo):
    planted = planted_demo().planted
    is_true = [planted.shared[i] or planted.specific[i, j] for i, j in ask(demo, "evidence")["cells"]]
    assert len(is_true) > 40
    assert sum(is_true) > 0.85 * len(is_true)


def test_the_decoy_test_is_left_to_the_queue_and_shared_with_the_features_page(monkeypatch):
    monkeypatch.setattr(DecoyTest, "_find_links", None)  # in the server; no patch reaches a worker
    app = visit(data="regions", seed="41")
    assert ask(app, "evidence")["cells"]
    monkeypatch.setattr(queue.shared, "joined", None)
    assert training_evidence(app.session_state["workspace"]).n_rows


def test_the_board_says_why_it_cannot_test_against_chance():
    assert "too few labelled rows" in ask(upload(visit(), {"own.csv": table_csv(12)}), "evidence")["reading"]


def test_rare_labels_open_with_row_weights_and_a_released_link_without():
    x = np.random.default_rng(0).normal(size=(400, 3)).round(3)
    table = pd.DataFrame(x, columns=list("xyz")).assign(a=1 * (x[:, 0] > 1.6), b=1 * (x[:, 1] > 1.7))
    files = {"rare.csv": table.to_csv(index=False).encode()}
    app = upload(visit(), files)
    frame = ask(app)
    assert "departs from the paper" in frame["note"]
    assert frame["accuracy"]["bars"][0]["value"] > 0.95
    released = upload(visit(**{key: value for key, value in address(app).items() if key != "weights"}), files)
    assert "Balanced “Row weights”" in ask(released, "advice")["message"]


def test_a_held_layout_keeps_rows_and_colours(demo):
    first = ask(demo)
    held, free = ask(demo, share=0.3, layout=first["layout"]), ask(demo, share=0.3)
    assert held["layout"] == first["layout"] != free["layout"]
    assert held["heatmaps"]["W"]["W"] != first["heatmaps"]["W"]["W"]


def test_the_path_passes_through_the_frames_and_shades_the_collapse(demo):
    chart = ask(demo, "path", slider="lambda2")["charts"]["accuracy"]
    assert chart["lines"][0]["y"][0] == ask(demo, lambda2=0)["accuracy"]["bars"][0]["value"]
    assert min(start for start, _ in chart["shades"]) > 10
    assert max(end for _, end in chart["shades"]) == chart["x"]["range"][1]


def test_the_paths_download_holds_the_numbers_that_are_drawn():
    app = visit(data="regions", path="size", share="0.1")
    table = pd.read_csv(BytesIO(download(app, "path.csv")))
    drawn = ask(app, "path", slider="size")["charts"]["accuracy"]["lines"][0]["y"]
    assert table["accuracy"].tolist() == pytest.approx(drawn)
    assert table.set_index("size")["accuracy"][0.5] == pytest.approx(ask(app)["accuracy"]["bars"][0]["value"])


@pytest.mark.parametrize(
    "change",
    [
        {"task": ["frame"]},
        {"values": {"mu1": 1}},
        {"values": None},
        {"layout": {"W": [40], "M": [0], "labels": [0], "limit": 1}},
        {"layout": {"W": [0], "M": [0], "labels": [0], "limit": float("nan")}},
        {"task": "path", "slider": "seed"},
        {"task": "map", "slider": "share"},
    ],
)
def test_a_bad_request_is_refused(demo, change):
    values = {"share": 0, "size": 0.5, "mu1": 1, "mu2": 1, "lambda1": 1, "lambda2": 0}
    with pytest.raises(BadRequestError):
        demo.session_state["channel_board"].answer({"task": "frame", "values": values} | change)


def test_algorithm_1_has_its_own_stopping_rule_and_yields_where_it_refuses():
    app = visit(data="regions", solver="paper", noise="hide")
    assert "proves nothing" in ask(app)["status"]["reading"]
    hidden = ask(app, share=0.2)
    assert hidden["note"] == "The paper's solver cannot use unknown labels. The certified solver is shown instead."


def test_a_link_restores_every_setting_and_the_pin():
    first = visit(noise="swap", seed="3")
    first.button(key="pin_button").click()
    move(run(first), share=0.2, mu1=6.3)
    second = visit(**address(first))
    assert second.session_state["workspace"].settings == first.session_state["workspace"].settings
    assert ask(second)["charts"] == ask(first)["charts"]
    assert "pinned" in [line["name"] for line in ask(second)["charts"]["objective"]["lines"]]


def test_the_sliders_return_with_their_data_set():
    app = move(visit("learn"), mu1=0.016)
    for key, is_tuned in (("regions", False), ("kiosk", True)):
        app.selectbox(key="data").set_value(key)
        assert (run(app).session_state["mu1"] == 0.016) == is_tuned


def test_a_link_to_an_upload_asks_for_the_file_and_then_applies():
    link = address(move(upload(visit(), {"own.csv": table_csv()}), mu1=0.016))
    app = visit(**link)
    assert "own.csv" in app.info[0].value
    assert upload(app, {"own.csv": table_csv()}).session_state["mu1"] == 0.016


def test_a_bad_file_leaves_data_and_settings():
    app = move(upload(visit(), {"own.csv": table_csv()}), share=0.1)
    upload(app, {"own.csv": table_csv(), "bad.arff": b"@relation r\n@attribute x unknown\n@data\n1"})
    assert "bad.arff, line 2" in app.error[0].value
    assert (app.session_state["workspace"].data.name, app.session_state["share"]) == ("own.csv", 0.1)


@pytest.mark.parametrize("name", ["ai4i2020.csv", "Music.arff", "yeast.svm", "genbase.mat", "fungi.csv"])
def test_uploads_open_without_collapse(shared_data, name):
    app = upload(visit(), {name: (shared_data / "wild" / name).read_bytes()})
    assert app.session_state["workspace"].origin.files == (name,)
    assert len(ask(app)["empty"]) < 2


def test_find_good_settings_leaves_a_collapse_and_can_be_undone():
    app = visit(data="regions", mu1="100", mu2="100")
    app.button(key="find").click()
    assert "(Average precision) rose from" in text(run(app))
    assert ask(app)["accuracy"]["bars"][0]["value"] > 0.95
    app.button(key="undo_search").click()
    assert run(app).session_state["mu1"] == 100


@pytest.mark.parametrize(
    ("view", "chart"),
    [
        ("Weight pictures", "picture_top"),
        ("Enhanced labels", "As noised"),
    ],
)
def test_each_closer_look_draws(view, chart):
    assert charts(visit(data="digits", share="0.1", view=view))[chart]["data"]


@pytest.mark.parametrize("solver", ["certified", "paper"])
def test_the_downloaded_script_gives_the_same_numbers(tmp_path, solver):
    name = 'it\'s "own".csv'
    (tmp_path / name).write_bytes(table_csv(90))
    app = move(upload(visit(view="Take it away", solver=solver), {name: table_csv(90)}), share=0.1)
    ZipFile(BytesIO(download(app, "trisjfsc-run.zip"))).extractall(tmp_path)
    printed = json.loads(subprocess.check_output([sys.executable, "repeat.py"], cwd=tmp_path))
    assert printed["objective"] == pytest.approx(json.loads((tmp_path / "settings.json").read_text())["objective"])
    metrics = pd.read_csv(tmp_path / "metrics.csv", index_col="metric")
    assert {part: pytest.approx(printed[part]) for part in metrics} == metrics.to_dict()


def test_all_rows_are_solved_in_a_worker_to_the_librarys_optimum():
    app = upload(visit(), {"long.csv": table_csv(3300)})
    app.toggle(key="all_rows").set_value(True)
    frame = ask(run(app))
    space = replace(app.session_state["workspace"], all_rows=True)
    assert len(space.trial.Y_train) == 2200
    assert any("The search for neighbours is exact." in caption.value for caption in app.caption)
    assert frame["status"]["objective"] == pytest.approx(solve(space.problem, space.parameters).objective)


def test_settings_json_keeps_its_second_format():
    app = visit(data="regions", view="download", weights="balanced", share="0.1", mu1=1, mu2=0.8, lambda1=1, lambda2=0)
    written = json.loads(ZipFile(BytesIO(download(app, "trisjfsc-run.zip"))).read("settings.json"))
    stored = json.loads((Path(__file__).parents[1] / "stored" / "settings-2.json").read_text())
    assert written == stored | {"objective": pytest.approx(stored["objective"], rel=1e-3), "fingerprint": ANY}
