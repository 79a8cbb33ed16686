import json
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import charts, download, move, run, table_csv, text, upload, visit
from trisjfsc.ui import solving


def cells(app, name):
    return np.isfinite(charts(app)[name]["data"][0]["z"])


def test_it_opens_solved_on_the_planted_features():
    app = visit(planted="true")
    assert "Certified" in text(app)
    assert text(app).count("F1 1.00 against the planted") == 2


@pytest.mark.parametrize(
    ("sliders", "advice"),
    [({"mu1": 2.0}, "M is empty"), ({"mu1": 20.0}, "W is empty"), ({"lambda2": 10.0}, "collapsed")],
)
def test_an_empty_heatmap_is_explained(sliders, advice):
    assert advice in move(visit(), **sliders).warning[0].value


def test_a_link_restores_every_setting():
    first = move(visit(noise="swap", seed="3"), share=0.2, mu1=6.3)
    second = visit(**first.query_params)
    assert second.session_state["workspace"].settings == first.session_state["workspace"].settings
    np.testing.assert_array_equal(cells(first, "M"), cells(second, "M"))


def test_a_link_to_an_upload_asks_for_the_file_and_then_applies():
    link = move(upload(visit(), {"own.csv": table_csv()}), mu1=0.016).query_params
    app = visit(**link)
    assert "own.csv" in app.info[0].value
    assert upload(app, {"own.csv": table_csv()}).session_state["mu1"] == 0.016


def test_a_bad_file_leaves_data_and_settings():
    app = move(upload(visit(), {"own.csv": table_csv()}), share=0.1)
    upload(app, {"bad.arff": b"@relation r\n@attribute x unknown\n@data\n1"})
    assert "bad.arff, line 2" in app.error[0].value
    assert (app.session_state["workspace"].data.name, app.session_state["share"]) == ("own.csv", 0.1)


def test_the_label_columns_can_be_corrected():
    app = upload(visit(), {"own.csv": table_csv()})
    assert app.multiselect(key="label_columns").value == ["a", "b"]
    app.multiselect(key="label_columns").set_value(["b"])
    assert run(app).session_state["workspace"].data.label_names == ["b"]


@pytest.mark.parametrize("name", ["ai4i2020.csv", "Music.arff", "yeast.svm", "genbase.mat", "fungi.csv"])
def test_uploads_open_without_collapse(shared_data, name):
    app = upload(visit(), {name: (shared_data / "wild" / name).read_bytes()})
    assert app.session_state["workspace"].origin.files == (name,)
    assert "has collapsed" not in text(app)


def test_find_good_settings_leaves_a_collapse():
    app = visit(mu1="100", mu2="100")
    app.button(key="find").click()
    assert "has collapsed" not in text(run(app))
    assert float(app.metric[0].value) > 0.95


def test_a_warm_start_changes_no_heatmap(monkeypatch):
    monkeypatch.setattr(solving, "WARM_FROM_SECONDS", 0)
    app = move(visit(seed="41", mu1="12.5"), mu1=10.0)
    assert "from the last solution" in text(app)
    warm = app.session_state["last_solve"][1].latest
    cold = solving.solved(app.session_state["workspace"]).latest
    assert warm.objective == pytest.approx(cold.objective, rel=1e-3)
    np.testing.assert_array_equal(warm.W != 0, cold.W != 0)


@pytest.mark.parametrize(
    ("view", "chart"),
    [
        ("Weight pictures", "picture_top"),
        ("Enhanced labels", "As noised"),
        ("Replay", "replay"),
        ("Stability", "stability_shared"),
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
