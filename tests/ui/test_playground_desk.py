import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.hostile import damaged
from tests.teaching.playground.sketches import sketches
from trisjfsc.teaching.playground.outcome import audit_of
from trisjfsc.teaching.playground.scenes import SCENES
from trisjfsc.teaching.playground.sketch import MOST_POINTS, RIVALS, Point, Sketch
from trisjfsc.teaching.playground.spoiling import KINDS
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.playground.desk import Desk

CLEAN = SCENES["clean"].sketch
NOISE = {"kind": "swap", "share": 0.4, "seed": 0}


def ask(task, sketch, **fields):
    """As the route does, which sends no NaN."""
    answer = Desk()({"task": task, "sketch": sketch.to_dict(), **fields})
    return json.loads(json.dumps(answer, allow_nan=False))


def drawn(*points, **settings):
    return Sketch(tuple(Point(*point, number) for number, point in enumerate(points)), **settings)


def test_a_frame_tells_of_the_vote():
    answer = ask("frame", SCENES["outvoted"].sketch)
    assert answer["outcome"]["vote"] == "The vote mends 10 of 10 wrong labels."
    assert ask("frame", SCENES["collapse"].sketch)["outcome"]["model"]["features"].startswith("Collapsed")


@pytest.mark.parametrize(
    ("sketch", "sentence"),
    [
        (drawn(), "no points"),
        (drawn((5, 5, 1)), "same labels"),
        (drawn((5, 5, 1), (90, 9, 5)), "same labels"),  # they differ only in a label that is not in use
        (drawn((5, 5, 1), (5, 5, 2), n_useless=3), "on top of each other"),
        (drawn((5, 5, 1), (90, 9, 0), rival="AutoTriSJFSC", knob=0), "at least 4 points"),
    ],
)
def test_points_that_teach_nothing_get_a_sentence(sketch, sentence):
    answer = ask("frame", sketch)
    assert sentence in answer["obstacle"]
    assert answer["outcome"] is None
    assert len(ask("spoil", sketch, **NOISE)["points"]) == len(sketch.points)


@pytest.mark.parametrize("rival", RIVALS)
def test_every_rival_takes_four_points_in_two_places(rival):
    knob = RIVALS[rival].start if RIVALS[rival] else 0
    sketch = drawn((5, 5, 3), (5, 5, 2), (90, 9, 2), (90, 9, 2), rival=rival, knob=knob)
    notes = " ".join(ask("frame", sketch)["outcome"]["notes"])
    assert "Every point has label B" in notes
    assert "hides 2" in notes
    assert ask("audit", sketch)["suspects"] == []


def test_two_points_get_regions_but_no_audit():
    sketch = drawn((5, 5, 1), (90, 9, 0), knob=0.1)
    assert ask("frame", sketch)["outcome"]["rival"]["borders"][0]
    assert ask("audit", sketch)["sentence"] == "The audit needs more points."


@given(sketches(), st.sampled_from(KINDS))
def test_any_sketch_is_answered(sketch, kind):
    answer = ask("frame", sketch)
    assert answer["obstacle"] or len(answer["outcome"]["enhanced"]) == len(sketch.points)
    assert answer["obstacle"] or ask("audit", sketch)["sentence"].startswith("The audit")
    points = ask("spoil", sketch, **NOISE | {"kind": kind})["points"]
    assert Sketch.from_dict(sketch.to_dict() | {"points": points}).X.tolist() == sketch.X.tolist()


@given(st.sampled_from(["frame", "audit", "spoil", "table"]), st.data())
def test_a_damaged_request_is_answered_or_refused(task, data):
    sketch = replace(CLEAN, points=CLEAN.points[:6])
    request = {"task": task, "sketch": sketch.to_dict(), **NOISE}
    request = data.draw(
        damaged(request).filter(lambda each: isinstance(each, dict))
        | damaged(request["sketch"]).map(lambda each: request | {"sketch": each})
    )
    with suppress(BadRequestError):
        assert "finished" in json.dumps(Desk()(request), allow_nan=False)


def test_more_points_than_the_limit_are_refused():
    with pytest.raises(BadRequestError, match=f"at most {MOST_POINTS} points"):
        ask("frame", drawn(*[(5, 5, 1)] * (MOST_POINTS + 1)))


def test_an_audit_gives_way_when_the_visitor_has_drawn_on(monkeypatch):
    def overtaken(sketch, progress):
        desk({"task": "frame", "sketch": CLEAN.to_dict()})
        return audit_of(sketch, progress)

    desk, request = Desk(), {"task": "audit", "sketch": replace(CLEAN, points=CLEAN.points[:37]).to_dict()}
    with monkeypatch.context() as patch:
        patch.setattr("trisjfsc.ui.playground.desk.audit_of", overtaken)
        assert desk(request) == {"finished": False}
    assert desk(request)["finished"]  # as after Undo, whose frame the script still has
