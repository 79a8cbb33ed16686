import errno
import os
import threading
from pathlib import Path

import pytest

from tests.pages.visit import table_csv
from trisjfsc.cli import main
from trisjfsc.data.outputs import FileKind, write_folder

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


@pytest.mark.parametrize(
    "words",
    [
        f"{FIT} locked/model",
        "predict model runs.csv -o locked/out.csv",
        "select runs.csv --labels -2 -o locked/out.csv",
        "audit runs.csv --labels -2 -o locked/out.csv",
        f"{REPRODUCE} -o locked/new runs.csv",
        "benchmark runs.csv --labels -2 --method Ridge -o locked",
    ],
)
def test_a_read_only_folder_is_named_before_any_input_is_read(monkeypatch, capsys, words):
    Path("locked").mkdir()
    Path("runs.csv").unlink()
    really_open = Path.open

    def refuse(path, *arguments, **options):
        if "locked" in path.parts:
            raise OSError(errno.EROFS, "Read-only file system", str(path))
        return really_open(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    assert main(words.split()) == 1
    assert f"{Path('locked').absolute()} cannot be written to (Read-only file system)" in capsys.readouterr().err


KINDS = dict.fromkeys(["runs.csv", "a", "b", "c"], FileKind.opening_with("a result", "run"))


def save(run, names):
    write_folder(Path("out"), dict.fromkeys(["runs.csv", *names], f"run {run}".encode()), KINDS)


def saved(folder="out"):
    return {name: path.read_text() for name in KINDS if (path := Path(folder, name)).exists()}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing", range(9))  # three drafts, three files that leave, and three that arrive
def test_a_failed_save_changes_nothing_and_never_shows_two_runs(monkeypatch, error, failing):
    save(1, "ab")
    before, replace, calls = contents(), os.replace, []

    def failing_replace(*paths):
        calls.append(len(set(saved().values())))
        if len(calls) == failing + 1:
            raise error
        replace(*paths)

    monkeypatch.setattr(os, "replace", failing_replace)
    with pytest.raises(type(error)) as raised:
        save(2, "bc")
    assert (contents(), max(calls)) == (before, 1)
    assert "draft" not in str(raised.value)


def test_saves_at_one_time_leave_one_run():
    def keep_saving(run):
        for _ in range(10):
            save(run, "abc")
            finished.append(run)

    finished = []
    threads = [threading.Thread(target=keep_saving, args=[run]) for run in range(4)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    assert (len(finished), len(saved()), len(set(saved().values()))) == (40, 4, 1)


def test_another_runs_files_move_aside_but_not_the_same_runs_nor_the_users():
    save(1, "a")
    save(1, "b")
    assert list(saved()) == ["runs.csv", "a", "b"]
    Path("out/c").write_text("my notes")
    save(2, "b")
    assert saved() == {"runs.csv": "run 2", "b": "run 2", "c": "my notes"}
    assert saved("out/earlier-1") == {"a": "run 1"}
