"""What users stored with the release opens, and means what it meant."""

import json
import runpy
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from tests.release.examples import LABELS, NEW_ROWS, STORED, TABLE, stored
from tests.release.runs import CELL_RUNS, downloaded_run, reproduce
from trisjfsc import load, load_model, read_frame, save_model, wavy_regions
from trisjfsc.cli import main
from trisjfsc.data.migrations import released_fingerprint
from trisjfsc.evaluation.engine.store import Store

MARK = 0.123456  # no cell takes just so many seconds


@pytest.mark.parametrize("name", ["trisjfsc", "auto-linear", "auto-kernel"])
def test_a_model_file_gives_its_predictions(tmp_path, name):
    released, model = pd.read_csv(STORED / f"{name}.csv"), load_model(STORED / f"{name}.trisjfsc")
    np.testing.assert_array_equal(model.predict(read_frame(NEW_ROWS)), released[LABELS])
    save_model(model, tmp_path / "saved again")
    files = [STORED / f"{name}.trisjfsc", tmp_path / "saved again"]
    for file in files[:1] if name == "auto-kernel" else files:  # saving replaces a kernel's landmarks
        assert main(["predict", str(file), str(NEW_ROWS), "-o", str(tmp_path / "out.csv")]) == 0
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv")[released.columns], released)


def test_a_file_of_version_1_opens():
    rows = wavy_regions(seed=1)
    assert (load_model(STORED / "version-1.trisjfsc").predict(rows.frame) == rows.Y).mean() > 0.9


def mark_cells(folder):
    (folder / "cells").mkdir()
    with ZipFile(STORED / "cells.zip") as archive:
        for name in archive.namelist():
            cell = json.loads(archive.read(name))
            cell["result"]["seconds"] = MARK
            (folder / name).write_text(json.dumps(cell))


@pytest.mark.parametrize("run", CELL_RUNS)
def test_released_jobs_open_and_stay_but_are_not_taken_for_todays(tmp_path, run):
    mark_cells(tmp_path)
    released = {path: json.loads(path.read_text()) for path in tmp_path.glob("cells/*.json")}
    reproduce(tmp_path, CELL_RUNS[run])
    assert MARK not in set(pd.read_csv(tmp_path / "runs.csv")["seconds"])
    assert released
    for cell in released.values():
        assert Store(tmp_path / "cells").load(cell["inputs"]) == cell["result"]
    assert (tmp_path / "report.html").is_file()
    for name, columns in stored("columns.json")[run].items():
        assert [column for column in pd.read_csv(tmp_path / name) if column in columns] == columns


def test_the_stored_script_repeats_its_run(monkeypatch, capsys):
    monkeypatch.chdir(TABLE.parent)
    runpy.run_path(str(STORED / "repeat.py.txt"), run_name="__main__")
    printed = json.loads(capsys.readouterr().out)
    assert printed["objective"] == pytest.approx(stored("settings.json")["objective"], rel=1e-3)
    for part, metrics in pd.read_csv(STORED / "metrics.csv", index_col="metric").items():
        assert {name: printed[part][name] for name in metrics.index} == pytest.approx(metrics.to_dict(), abs=0.03)


def holds(now, released):
    if isinstance(released, dict):
        return all(key in now and holds(now[key], value) for key, value in released.items())
    return now == released


def test_a_link_to_an_upload_gives_the_run_that_it_gave():
    with ZipFile(BytesIO(downloaded_run())) as archive:
        names, settings = set(archive.namelist()), json.loads(archive.read("settings.json"))
    assert names >= {"report.html", "settings.json", "W.csv", "M.csv", "metrics.csv", "repeat.py"}
    released = stored("settings.json")
    assert settings["format"] >= released.pop("format")
    assert settings["objective"] == pytest.approx(released.pop("objective"), rel=1e-3)
    assert released.pop("fingerprint") == released_fingerprint(load(TABLE, labels=LABELS))
    assert holds(settings, released), settings
