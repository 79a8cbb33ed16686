"""The released commands keep their options and their output."""

import json
import re
from io import StringIO

import pandas as pd
import pytest
from streamlit.web import cli as streamlit_command

from tests.release.examples import LABELS, NEW_ROWS, TABLE
from trisjfsc import AutoTriSJFSC, load_model
from trisjfsc.cli import main

# Each option, with every released value where there is a choice.
OPTIONS = {
    "inspect": ["--labels a b", "--json"],
    "fit": [
        *("--labels -3", "-o m", "--output m", "--method auto", "--method TriSJFSC", "--seed 0"),
        *("--mu1 1", "--mu2 1", "--lambda1 1", "--lambda2 0", "-k 1", "--n-neighbors 1"),
        *("--solver certified", "--solver paper"),
    ],
    "predict": ["-o m", "--output m"],
    "reproduce": [
        *("--labels a,b", "--sets birds cal500 emotions", "--sets Yeast genbase langlog scene"),
        *("--methods AutoTriSJFSC", "--studies tables test-choice robustness sensitivity", "--splits 1", "--quick"),
        *("--full-grids", "--tune-each-split", "--tune-each-noise", "--jobs 1", "--scheduler ADDRESS"),
        *("-o m", "--output m"),
    ],
}
INSPECTED = {
    *("name", "rows", "features", "labels", "cardinality", "density", "label_sets", "single_label_sets"),
    *("max_frequency", "mean_ir", "scumble", "scumble_cv", "tcs", "notes", "findings", "label_names", "roles"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_takes_its_options(command, capsys):
    # The options are read from left to right, so a refused value ends the command before --help does.
    with pytest.raises(SystemExit, match=r"^0$"):
        main([command, *" ".join(OPTIONS[command]).split(), "--help"])
    listed = set(re.findall(r"(?<![\w-])--?\w[\w-]*", capsys.readouterr().out))
    assert {option.split()[0] for option in OPTIONS[command]} <= listed


@pytest.mark.parametrize("options", [[], ["--server.port", "8600"]])
def test_without_a_command_the_app_starts(monkeypatch, options):
    calls = []
    monkeypatch.setattr(streamlit_command, "main", lambda words, **_: calls.append(words))
    assert main(options) == 0
    [(verb, script, *passed_on)] = calls
    assert (verb, script[-6:], passed_on) == ("run", "app.py", options)


@pytest.mark.parametrize("labels", [["-3"], ["a,b,c"], LABELS])
def test_inspect_prints_its_keys(capsys, labels):
    assert main(["inspect", str(TABLE), "--json", "--labels", *labels]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["rows"], found["label_names"], found["roles"]["colour"]) == (90, LABELS, "category")
    assert set(found) >= INSPECTED


def test_fit_passes_on_its_options_and_predict_prints_a_table(capsys):
    options = "--labels -3 --mu1 2 --mu2 1.5 --lambda1 0.5 --lambda2 0 -k 3 --solver paper"
    assert main(["fit", str(TABLE), *options.split()]) == 0
    given = {"mu1": 2, "mu2": 1.5, "lambda1": 0.5, "lambda2": 0, "n_neighbors": 3, "solver": "paper"}
    assert given.items() <= load_model("model.trisjfsc").estimator.get_params().items()
    capsys.readouterr()
    assert main(["predict", "model.trisjfsc", str(NEW_ROWS)]) == 0
    printed = pd.read_csv(StringIO(capsys.readouterr().out))
    assert list(printed)[:8] == ["row", "id", *LABELS, "a score", "b score", "c score"]


def test_fit_tunes_itself_by_default():
    assert main(["fit", str(TABLE), "--labels", "-3", "--seed", "4", "-o", "m"]) == 0
    estimator = load_model("m").estimator
    assert (type(estimator), estimator.random_state) == (AutoTriSJFSC, 4)


def test_a_refusal_has_status_1():
    assert main(["inspect", "absent.csv"]) == 1
