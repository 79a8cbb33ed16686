"""An upload whose texts or pictures are embedded in the queue."""

import pickle
import threading
import time

import pytest

from tests.data.pictures.samples import album_files, zipped
from tests.data.pretrained.samples import notes_csv
from tests.pages.visit import address, go_to, run, text, upload, visit
from trisjfsc import DownloadNeeded
from trisjfsc.data.pretrained import encoders
from trisjfsc.ui.data import embedding
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS


def until(app, is_there):
    """The browser's part: it draws again while there is progress."""
    deadline = time.monotonic() + 300
    while not is_there(app):
        assert time.monotonic() < deadline, text(app)
        app.session_state["embedding"]._thread.join(5)
        run(app)
    return app


def shown_data(app):
    return (space := app.session_state["workspace"]) and space.data


def click(app, title):
    next(button for button in app.button if title in button.label).click()
    return run(app)


@pytest.fixture(autouse=True)
def visitor_stays(monkeypatch):
    monkeypatch.setattr(embedding, "has_left", lambda session: False)


def with_embeddings(opening="We talked about the"):
    return click(upload(visit("data"), {"notes.csv": notes_csv(opening)}), "Add sentence embeddings")


def test_a_text_column_is_embedded_after_a_stop_and_the_link_holds_the_choice(text_encoder):
    app = click(with_embeddings("The letter is about the"), "Stop")
    assert "stopped" in text(app)
    assert not shown_data(app)
    until(click(app, "Continue"), shown_data)
    assert shown_data(app).is_embedding.sum() == 384
    assert "embeddings" in address(app)["choices"]
    assert shown_data(go_to(app, "explore")).is_embedding.sum() == 384


def test_without_the_extra_the_page_says_what_to_do_and_words_work(monkeypatch):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    app = until(with_embeddings(), lambda app: "pip install" in text(app))
    assert "Undo" in [button.label for button in app.button]
    assert all(app.session_state[key] in steps for key, steps in LIVE_SLIDERS.items())
    assert shown_data(click(app, "Use the words alone")).roles["note"] == "words"


def test_the_page_asks_before_a_download(monkeypatch):
    asked = []
    monkeypatch.setattr(encoders, "_check_extra", lambda kind: None)
    monkeypatch.setattr(encoders, "_on_disk", lambda kind: None)
    monkeypatch.setattr(encoders, "_sizes", lambda kind: {"model.safetensors": 480_000_000})
    monkeypatch.setattr(embedding.Job, "_result", lambda self, stop, session, key, work: asked.append(key[:2]))
    app = until(with_embeddings(), lambda app: "a download of 480 MB" in text(app))
    assert asked == []
    until(click(app, "Download it"), lambda app: asked)
    assert asked == [("download", "text")]


def test_pictures_show_a_sample_first_and_then_work_on_every_page(picture_encoder, controls, monkeypatch):
    monkeypatch.setitem(embedding.SAMPLE, encoders.PICTURES, 16)
    rest, result = threading.Event(), embedding.Job._result

    def held_back(job, stop, session, key, work):
        return (key[-1] or rest.wait(300)) and result(job, stop, session, key, work)

    monkeypatch.setattr(embedding.Job, "_result", held_back)
    files = album_files(32)
    del files["images/7.png"]
    app = until(upload(visit(), {"photos.zip": zipped(files).content}), shown_data)
    assert 16 <= len(shown_data(app).Y) < 31
    assert "a random sample" in text(app)
    assert not shown_data(go_to(app, "features"))
    rest.set()
    until(app, shown_data)
    assert shown_data(app).X.shape == (31, 384)
    assert "Missing: '7.png'" in text(go_to(app, "data"))
    for page in ("explore", "features", "suspects", "robustness", "compare", "compression"):
        assert not go_to(app, page).error


def test_a_page_whose_own_work_lacks_the_encoder_asks_too(monkeypatch):
    asked, need = [], pickle.loads(pickle.dumps(DownloadNeeded("It is 88 MB.", "picture")))  # as from a worker

    def lacking():
        raise need

    monkeypatch.setattr("trisjfsc.ui.workspace.workspace", lacking)
    monkeypatch.setattr(embedding, "computed", lambda key, *_: asked.append(key))
    app = visit("data")
    assert ("88 MB" in text(app), asked) == (True, [])
    click(app, "Download it")
    assert asked == [("download", "picture")]
