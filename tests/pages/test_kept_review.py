"""A review across tabs, days and versions of its file. The tests do the part of the browser's scripts."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.pages.visit import download, run, text, upload, visit
from trisjfsc.ui.kept import DECISIONS

STORED = Path(__file__).parents[1] / "review" / "stored"


def spoilt_csv():
    """A tenth of each label's tags is missing, and many of those rows lie near the boundary."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)).round(3)
    Y = (X + 0.3 * np.roll(X, 1, axis=1) > 0) & (rng.random((400, 3)) > 0.1)
    table = pd.DataFrame(X, columns=list("xyz")).assign(**dict(zip("abc", Y.T.astype(int), strict=True)))
    return table.assign(id=[f"T-{row}" for row in range(400)])[["id", *"xyzabc"]].to_csv(index=False).encode()


FILE = spoilt_csv()


def report(app, items):
    store = app.session_state["kept"]
    written = {"session": store.writes()["session"], "written": 10**9}
    store.take_report({"number": store.heard + 1, "items": [[DECISIONS, *item] for item in items.items()], **written})
    return run(app)


def kept(app):
    return app.session_state["kept"].items(DECISIONS)


def tab(content=FILE, items=None, **query):
    """A new session of the server, in a browser that keeps these items."""
    app = visit("suspects", data="upload", file="own.csv", **query)
    return upload(report(app, items or {}), {"own.csv": content})


def ask(app, task, **fields):
    return app.session_state["channel_queue"].answer({"task": task, **fields})


def accept(app, count):
    ask(app, "show")
    return [ask(app, "decide", verdict="accept") for _ in range(count)][-1]


def waiting(app):
    """The open suggestions, by their rows' IDs."""
    queue = app.session_state["channel_queue"].answer._queue
    return {(queue.data.ids[cell.row], cell.label) for cell in queue.waiting(app.session_state["review"].decisions)}


def downloads(app):
    app.button(key="open_downloads").click()
    run(app)
    return download(app, "decisions.csv"), download(app, next(name for name in app.downloads if "own" in name))


def give_list(app, content):
    app.file_uploader(key="decisions_file_0").set_value(("decisions.csv", content, "text/csv"))
    return run(app)


@pytest.fixture(scope="module")
def reviewed():
    app = tab()
    assert accept(app, 20)["effect"].startswith("20 changes")
    assert len(waiting(app)) >= 10
    return app


def test_a_new_tab_has_the_decisions_and_the_queue_as_they_were(reviewed):
    app = tab(items=kept(reviewed))
    assert ask(app, "show")["effect"].startswith("20 changes")
    assert waiting(app) == waiting(reviewed)


def test_a_model_has_the_corrections_though_the_queue_was_never_opened(reviewed):
    assert "with your 20 corrections" in text(tab(items=kept(reviewed), check="model", model="trisjfsc"))


def test_no_model_is_fitted_before_the_browser_has_reported():
    app = visit("data")
    app.session_state["kept"].take_report = lambda report: None
    app.session_state["kept"].heard = 0
    app.switch_page("../../pages/suspects.py")
    assert "Looking for what this browser has kept" in text(run(app))
    assert not app.tabs


def test_what_the_audit_has_learned_outlasts_the_tab(reviewed):
    assert ask(tab(items=kept(reviewed)), "show")["progress"] == ask(reviewed, "show")["progress"]


@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_list_brings_back_the_suggestions_that_were_waiting(reviewed, is_corrected):
    listed, corrected = downloads(reviewed)
    app = tab(corrected if is_corrected else FILE)
    assert not is_corrected or not waiting(reviewed) <= waiting(app)  # the audit alone misses some
    assert waiting(reviewed) <= waiting(give_list(app, listed))
    assert len(ask(app, "show")["progress"]["last"]) == (0 if is_corrected else 20)
    assert waiting(reviewed) <= waiting(tab(corrected if is_corrected else FILE, kept(app)))


@pytest.mark.parametrize("source", ["list", "browser"])
def test_a_later_version_takes_the_decisions_on_its_rows_and_names_the_others(reviewed, source):
    listed, _ = downloads(reviewed)
    first = pd.read_csv(io.BytesIO(listed)).iloc[0]
    later = pd.read_csv(io.BytesIO(FILE)).query("id != @first.id")[::-1].to_csv(index=False).encode()
    if source == "list":
        app = give_list(tab(later), listed)
    else:
        app = tab(later, kept(reviewed))
        assert "**19 decisions** on rows that are here too" in text(app)
        app.button(key="take_up").click()
        assert "here too" not in text(run(app))
    assert ask(app, "show")["effect"].startswith("19 changes")
    assert f"Line {first['row']} · {first['id']}: " in app.warning[0].value


def test_two_tabs_write_only_what_each_has_decided():
    one, other = tab(), tab()
    accept(one, 2)
    ask(other, "show")
    ask(other, "move", by=-1), ask(other, "open", row=0), ask(other, "edit", label=0), ask(other, "edit", label=1)
    ask(other, "undo")
    ((name, entries),) = kept(one).items()
    for patch in other.session_state["kept"].writes()["patches"]:
        entries = {key: each for key, each in (entries | patch.entries).items() if each is not None}
    assert ask(report(one, {name: entries}), "show")["effect"].startswith("3 changes")


def test_clearing_the_store_ends_the_review(reviewed):
    view = ask(report(tab(items=kept(reviewed)), {}), "show")
    assert (view["effect"], view["canUndo"]) == ("No change to the file.", False)


def test_damaged_entries_are_counted_and_the_others_open(reviewed):
    ((name, entries),) = kept(reviewed).items()
    damaged = {'[9999, "a", false]': "[1, 0.5]", '[1, "a"': "", '[1, "a", false]': "{}", "carried": "7", "table": "["}
    app = tab(items={name: entries | damaged, "another": damaged})
    assert "damaged in 4 places" in text(app)
    assert ask(app, "show")["effect"].startswith("20 changes")


@pytest.mark.parametrize("stored", ["decisions-1.csv", "kept-1.json"])
def test_what_a_browser_has_kept_opens(stored):
    content = (STORED / stored).read_text()
    items = json.loads(content) if "kept" in stored else {"60cf9354f48100d2": {"released": content}}
    app = tab((STORED / "pets.csv").read_bytes(), items)
    assert ask(app, "show")["effect"] == "2 changes to the file, in 2 rows: 1 added, 1 removed. 1 confirmed as given."
    assert "damaged" not in text(app)
    assert "released" not in kept(app)["60cf9354f48100d2"]
