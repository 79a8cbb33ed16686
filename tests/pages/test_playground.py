import json
from dataclasses import replace

import numpy as np
import pytest

import trisjfsc
from tests.pages.visit import arrive, text, visit
from trisjfsc.data import Source
from trisjfsc.teaching.playground.key import write_key
from trisjfsc.teaching.playground.scenes import SCENES
from trisjfsc.teaching.playground.sketch import Sketch

SKETCH = replace(SCENES["outlier"].sketch, n_labels=3, n_useless=2, lambda1=4.0, n_neighbors=7)
KEY = write_key(SKETCH)


def start(app):
    """The scene and the sketch that the script is given."""
    given = (json.loads(each.proto.json) for each in app.main.get("bidi_component"))
    state = next(data["start"] for data in given if "start" in data)
    return state["scene"], Sketch.from_dict(state["sketch"])


def test_the_downloaded_points_and_those_of_a_link_are_the_sketchs():
    answer = visit("playground").session_state["channel_playground"].answer
    content = answer({"task": "table", "sketch": SKETCH.to_dict()})["text"].encode()
    linked = visit(data="playground", points=KEY).session_state["workspace"]
    for data in (trisjfsc.load(Source("points.csv", content), labels=-3), linked.data):
        np.testing.assert_array_equal(data.X, SKETCH.X)
        np.testing.assert_array_equal(data.Y, SKETCH.Y)


def test_each_entry_of_the_history_has_its_own_sketch():
    app = visit("playground", scene="outlier", sketch=KEY)
    assert start(app) == ("outlier", SKETCH)
    assert start(arrive(app, "playground", {"scene": "disc"})) == ("disc", SCENES["disc"].sketch)


def test_points_that_return_from_explore_are_of_no_scene():
    assert start(visit("playground", data="playground", points=KEY)) == ("", SKETCH)


@pytest.mark.parametrize(
    ("query", "note", "scene"),
    [({"scene": "disc", "sketch": KEY[:-9]}, "cut short", "disc"), ({"scene": "moon"}, "scene=moon", "outvoted")],
)
def test_a_damaged_link_gives_a_note_and_a_scene(query, note, scene):
    app = visit("playground", **query)
    assert note in text(app)
    assert start(app) == (scene, SCENES[scene].sketch)
