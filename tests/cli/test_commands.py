import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from tests.pages.visit import table_csv
from trisjfsc import Ridge, load_model
from trisjfsc.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_bytes(table_csv(120))


@pytest.mark.parametrize("labels", [["-2"], ["a,b"], ["a", "b"]])
def test_inspect_prints_json(capsys, labels):
    assert main(["inspect", "own.csv", "--json", "--labels", *labels]) == 0
    found, own = json.loads(capsys.readouterr().out), pd.read_csv("own.csv")
    assert [found[key] for key in ("rows", "features", "labels", "notes")] == [120, 3, 2, []]
    assert found["cardinality"] == pytest.approx((own["a"] + own["b"]).mean())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("inspect own.csv", "--labels"),
        ("inspect absent.csv", "absent.csv"),
        ("fit own.csv --labels -2 --mu1 -1", "mu1"),
        ("fit own.csv --labels -2 --method auto --mu1 1", "mu1"),
        ("fit own.csv --labels -2 -o own.csv", "overwritten"),
        ("predict own.csv own.csv", "not a trisjfsc model"),
    ],
)
def test_a_refusal_is_one_message(capsys, words, cause):
    assert main(words.split()) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


@pytest.mark.parametrize(("options", "kind"), [([], "AutoTriSJFSC"), (["--lambda2", "0"], "TriSJFSC")])
def test_fit_then_predict(capsys, options, kind):
    assert main(["fit", "own.csv", "--labels", "-2", "-o", "m", *options]) == 0
    assert type(load_model("m").estimator).__name__ == kind
    Path("new.csv").write_text("z;y;x\n0;2;2\n0;-2;-2\n0;-2,5;1\n")
    assert main(["predict", "m", "new.csv", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")[["a", "b"]].to_numpy().tolist() == [[1, 1], [0, 0], [1, 0]]
    Path("new.csv").write_text("z,x\n0,1\n")
    assert main(["predict", "m", "new.csv"]) == 1
    assert "'y'" in capsys.readouterr().err


def test_reproduce_writes_tables_and_a_report():
    options = "--labels -2 --methods Ridge BR --studies tables robustness --splits 2 --quick --jobs 1 -o out"
    assert main(["reproduce", "own.csv", *options.split()]) == 0
    assert set(pd.read_csv("out/table2.csv")["method"]) == {"Ridge", "BR"}
    assert set(pd.read_csv("out/fig3.csv")["share"]) == {0, 0.15, 0.3}
    assert "own.csv" in Path("out/report.html").read_text()


def reproduce(options):
    return main(f"reproduce own.csv --labels a,b --splits 1 --quick --jobs 1 -o out {options}".split())


def test_an_ablation_alone_gives_its_table_and_an_older_one_is_put_aside():
    assert reproduce("--methods Ridge --studies tables") == reproduce("--methods TriS-JFSC-nF --studies tables") == 0
    assert set(pd.read_csv("out/table3.csv")["method"]) == {"TriS-JFSC-nF"}
    assert [path.as_posix() for path in Path().rglob("table2.csv")] == ["out/earlier-1/table2.csv"]


def test_reproduce_says_when_nothing_can_run(capsys, monkeypatch):
    assert reproduce("--methods Ridge --studies sensitivity") == 1
    assert "nothing to run" in capsys.readouterr().err
    monkeypatch.setattr(Ridge, "_fit", lambda *_: 1 / 0)
    assert reproduce("--methods Ridge --studies tables") == 1
    assert "Every method failed" in capsys.readouterr().err
    assert reproduce("--methods Ridge PLST --studies tables") == 0
    assert "Ridge failed on own.csv (your file). ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("words", ["fit own.csv --out m", "reproduce --datasets birds", "select own.csv --outp m"])
def test_an_option_has_one_spelling(capsys, words):
    with pytest.raises(SystemExit):
        main(words.split())
    assert "unrecognized arguments" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"a": [0, 1] * 6, "b": [1, 1, 0] * 4}, []),
        ({"label, old": [0, 1] * 6, "z": range(12), "label 2": [1, 1, 0] * 4}, []),
        ({"a": [0, 3] * 6, "b": [2, 0, 0] * 4}, ["--labels", "-2"]),
        ({"body mass": [*range(11), "about 9"], "tags": ["a;b", "b"] * 6}, []),
        ({"tags": ["a;b", "no tag", "b"] * 4}, []),
        ({"id": [1, 1, 2, 3, 3, 4] * 2, "x": [1, 1, 7, 4, 4, 2] * 2, "tags": list("abcabcdeefgh")}, []),
    ],
    ids=["count", "names", "label values", "roles", "a note", "key"],
)
def test_advice_is_given_as_options_that_work(capsys, columns, options):
    pd.DataFrame({"x": [row * 1.5 for row in range(12)]} | columns).to_csv("odd.csv", index=False)
    main(["inspect", "odd.csv", *options])
    said = "".join(capsys.readouterr())
    assert not re.search(r"(labels|roles|key|label_values|sheet)=", said.replace("--labels=", ""))
    advice = re.search(r"give (--.*?)\.(\s|$)", said)[1]
    assert main(["inspect", "odd.csv", *options, *shlex.split(advice)]) == 0
    assert advice not in capsys.readouterr().out
