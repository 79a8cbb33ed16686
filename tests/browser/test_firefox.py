"""What browsers are most apt to do differently: a drag, an upload, the store, and a file opened from disk."""

import pytest

from tests.browser.firefox import firefox
from tests.browser.test_suspects import spoilt_file
from tests.pages.visit import download, visit
from trisjfsc.teaching.playground.key import read_key
from trisjfsc.teaching.playground.outcome import outcome_of
from trisjfsc.teaching.playground.scenes import SCENES

DOWN, UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


@pytest.fixture(scope="module")
def fox():
    with firefox() as browser:
        yield browser


def to(origin, x, y=0):
    return {"type": "pointerMove", "origin": origin, "x": round(x), "y": round(y), "duration": 50}


def drag_slider(fox, key, share):
    """From its left end to a share of its length, without letting go."""
    slider, length = fox.find(f"#slider-{key}"), fox.value(f"document.querySelector('#slider-{key}').offsetWidth") - 16
    fox.mouse(to(slider, -length / 2), DOWN, to(slider, (share - 0.5) * length))


def test_the_board_follows_a_held_slider_and_the_address_its_release(fox, server):
    fox.open(server.url)
    objective = """document.querySelector('.board[data-state="settled"]')?.dataset.objective"""
    before = fox.wait_for(objective)
    drag_slider(fox, "share", 0.6)
    fox.wait_for(f"({objective} ?? '{before}') !== '{before}'")
    assert "share=0&" in fox.value("location.search")
    fox.mouse(UP)
    fox.wait_for("location.search.includes('share=0.3&')")


def test_a_dragged_point_reaches_the_address_and_the_boards(fox, server):
    fox.open(f"{server.url}/playground?scene=clean")
    settled = """document.querySelector('.playground[data-state="settled"]') !== null"""
    fox.wait_for(settled)
    edge, point = fox.find(".playground .edge"), SCENES["clean"].sketch.points[0]
    step = fox.value("document.querySelector('.playground .edge').getScreenCTM().a")
    fox.mouse(to(edge, step * (point.x - 100), step * (100 - point.y)), DOWN, to(edge, 50 * step, 40 * step), UP)
    fox.wait_for(f"document.querySelector('.story').innerText.startsWith('Before') && {settled}")
    sketch = read_key(fox.value("new URLSearchParams(location.search).get('sketch')"))
    assert sketch.points[0][:2] == pytest.approx((150, 60), abs=1)
    assert fox.value("document.querySelector('.accuracy b').innerText") == f"{outcome_of(sketch).model.accuracy:.1%}"


def test_a_kept_upload_and_its_decisions_return_after_a_reload(fox, server, tmp_path):
    spoilt_file(file := tmp_path / "Größe 100%.csv", 0)
    fox.open(f"{server.url}/suspects")
    fox.find(".queue[data-state=done]")
    fox.type(".st-key-files input[type=file]", str(file))
    fox.wait_for_text("Größe 100%.csv: 200 rows")
    # The demo's card, which has a row and no line, stays a moment longer and takes no key.
    fox.wait_for("document.querySelector('.queue[data-state=done] h2')?.innerText.startsWith('Line')")
    fox.type(".queue", "a")
    fox.wait_for_text("1 change to the file")
    fox.click(".keep-table input")
    fox.click(".kept summary")
    fox.wait_for_text("Table: Größe 100%.csv")
    fox.send("/refresh")
    fox.wait_for_text("1 change to the file")


def test_a_hand_out_follows_a_drag_and_keeps_its_progress(fox, tmp_path):
    file = tmp_path / "handout.html"
    file.write_text(download(visit("learn", lesson="band"), "trisjfsc-lesson-band.html"), encoding="utf-8")
    fox.open(file.as_uri())
    fox.click("button.choice")
    fox.wait_for_text("W holds 5 features.")
    drag_slider(fox, "price", 0.8)
    fox.mouse(UP)
    fox.wait_for_text("Solved W is empty.")
    fox.send("/refresh")
    fox.wait_for_text("Solved before")
