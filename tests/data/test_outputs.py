import os
from pathlib import Path

import pytest

from tests.pages.visit import table_csv
from trisjfsc.cli import main

FIT = "fit runs.csv --labels -2 --mu1 1 -o"
REPRODUCE = "reproduce --labels -2 --methods Ridge --studies tables --splits 1 --jobs 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("runs.csv", "other.csv"):
        Path(name).write_bytes(table_csv())
    os.link("runs.csv", "link.csv")
    assert main(f"{FIT} model".split()) == 0


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (f"{REPRODUCE} -o . runs.csv", "also an input"),
        (f"{REPRODUCE} -o . other.csv", "not the runs of reproduce"),
        (f"{REPRODUCE} -o model other.csv", "is a file"),
        (f"{FIT} link.csv", "also an input"),
        (f"{FIT} other.csv", "not a trisjfsc model"),
        ("predict model runs.csv -o other.csv", "not a table of predictions"),
        ("predict model runs.csv -o model", "also an input"),
    ],
)
def test_a_command_replaces_no_input_and_no_file_of_another_kind(capsys, words, cause):
    before = contents()
    assert main(words.split()) == 1
    assert cause in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("words", [f"{FIT} model", "predict model runs.csv -o empty", f"{REPRODUCE} -o out runs.csv"])
def test_a_command_replaces_its_own_output(words):
    Path("empty").touch()
    assert [main(words.split()) for _ in range(2)] == [0, 0]
