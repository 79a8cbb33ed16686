from dataclasses import replace

import numpy as np
import pytest

import trisjfsc
from tests.pages.visit import download, run, text, visit
from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.scenes import SCENES

SKETCH = replace(SCENES["outlier"].sketch, n_labels=3, n_useless=2, lambda1=4.0, n_neighbors=7)
KEY = write_key(SKETCH)


def open_in_explore(app):
    next(button for button in app.button if button.label == "Open in Explore").click()
    return run(app)


def test_a_links_points_are_downloaded_and_opened_in_explore(tmp_path):
    app = visit("playground", scene="outlier", sketch=KEY)
    content = download(app, "playground.csv")
    (tmp_path / "points.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    space = open_in_explore(app).session_state["workspace"]
    assert (space.settings.parameters, app.session_state["k"]) == (SKETCH.parameters, 7)
    linked = visit(data="playground", points=KEY).session_state["workspace"]
    for data in (trisjfsc.load(tmp_path / "points.csv", labels=-3), space.data, linked.data):
        np.testing.assert_array_equal(data.X, SKETCH.X)
        np.testing.assert_array_equal(data.Y, SKETCH.Y)


@pytest.mark.parametrize(
    ("query", "note", "scene"),
    [({"scene": "disc", "sketch": KEY[:-9]}, "cut short", "disc"), ({"scene": "moon"}, "does not exist", "outvoted")],
)
def test_a_damaged_link_gives_a_note_and_a_scene(query, note, scene):
    app = visit("playground", **query)
    assert note in text(app)
    assert app.session_state["desk"].sketch == SCENES[scene].sketch


@pytest.mark.parametrize(("count", "sentence"), [(0, "no points"), (5, "at least 6 points")])
def test_too_few_points_do_not_leave_for_explore(count, sentence):
    app = open_in_explore(visit("playground", sketch=write_key(replace(SKETCH, points=SKETCH.points[:count]))))
    assert sentence in app.toast[0].value
    assert app.session_state["data"] == "demo"
