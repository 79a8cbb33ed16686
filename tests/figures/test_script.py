import json
import os
import sys

import pytest

import trisjfsc
from tests.pages.visit import table_csv
from trisjfsc.data.origin import Origin
from trisjfsc.evaluation.settings import Settings
from trisjfsc.figures.report import html_report
from trisjfsc.figures.script import repeat_script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
TABLE = table_csv(names=("x", "y", "z", "a [label]", "b [label]"))


@pytest.mark.parametrize("name", ['"""\\\'\n{0}.csv', "~draft [1]*.csv", "é😀\u2028.csv"])
def test_the_script_reads_a_file_of_any_name(name, tmp_path, monkeypatch, capsys):
    (tmp_path / name).write_bytes(TABLE)
    monkeypatch.chdir(tmp_path)
    exec(repeat_script(Origin("upload", (name,)), Settings()), variables := {})
    assert variables["data"].label_names == ["a", "b"]
    assert json.loads(capsys.readouterr().out)["objective"] == variables["model"].objective_


def test_a_report_can_name_a_file_whose_name_is_no_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"<caf\xe9>.csv")
    path.write_bytes(TABLE)
    assert "<h1>&lt;caf\ufffd&gt;.csv</h1>".encode() in html_report(trisjfsc.load(path).name, []).encode()
