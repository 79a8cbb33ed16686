"""An upload with more tags than can be learned."""

import io

import pandas as pd

from benchmarks.generated_data import long_tail
from tests.pages.test_kept_review import ask, downloads, report
from tests.pages.visit import address, arrive, download, go_to, run, text, upload, visit
from trisjfsc import load_model
from trisjfsc.cli import main

FILES = {"own.csv": long_tail(120, 300)}
N_COMMON = 12  # 120 / 13 rows, rounded up, are the last ten


def n_labels(app):
    return app.session_state["workspace"].data.Y.shape[1]


def tags(content):
    return [set(cell.split(";")) - {""} for cell in pd.read_csv(io.BytesIO(content), keep_default_na=False).iloc[:, -1]]


def test_the_page_says_which_labels_it_uses_and_the_address_holds_the_choice():
    app = upload(visit("data", show="download"), FILES)
    assert (n_labels(app), address(app)["commonest"]) == (N_COMMON, str(N_COMMON))
    assert f"commonest {N_COMMON} of 300 labels" in text(app)
    assert "with 300 labels" in text(app)
    assert tags(download(app, "data.csv")) == tags(FILES["own.csv"])
    first = address(app)
    app.number_input(key="commonest").set_value(40)
    assert (n_labels(run(app)), address(app)["commonest"]) == (40, "40")
    assert n_labels(arrive(app, "data", first)) == N_COMMON
    assert n_labels(arrive(app, "data", {key: first[key] for key in first if key != "commonest"})) == 300
    app.sidebar.selectbox(key="data").set_value("kiosk")
    assert "commonest" not in address(run(app))


def test_a_decision_on_a_tag_that_is_no_longer_in_use_still_reaches_the_files():
    app = go_to(report(upload(visit("data"), FILES), {}), "suspects")
    data = app.session_state["workspace"].data
    label = int(data.Y.sum(axis=0).argmin())
    row, name = int(data.Y[:, label].argmax()), data.label_names[label]
    ask(app, "show")
    ask(app, "edit", row=row, label=label)
    app.number_input(key="commonest").set_value(3)
    listed, corrected = downloads(run(app))
    wanted = tags(FILES["own.csv"])
    wanted[row].remove(name)
    assert tags(corrected) == wanted
    assert name in pd.read_csv(io.BytesIO(listed)).query("decision == 'removed'")["label"].tolist()


def test_a_command_says_which_labels_it_uses(tmp_path, capsys):
    (file := tmp_path / "own.csv").write_bytes(FILES["own.csv"])
    fit = ["fit", str(file), "--method", "trisjfsc", "--no-card", "-o", str(model := tmp_path / "own.trisjfsc")]
    for words, count in {(): N_COMMON, ("--commonest", "5"): 5, ("--commonest", "all"): 300}.items():
        assert main([*fit, *words]) == 0
        assert len(load_model(model).label_names) == count
        assert ("give --commonest" in capsys.readouterr().err) == (not words)
