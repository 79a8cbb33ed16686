import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pandas as pd
from playwright.sync_api import expect

from benchmarks.driving import on_board, settle
from trisjfsc.teaching.playground.key import read_key, write_key
from trisjfsc.teaching.playground.outcome import outcome_of
from trisjfsc.teaching.playground.scenes import SCENES, clean_sketch
from trisjfsc.teaching.playground.sketch import MOST_POINTS

START = SCENES["outvoted"].sketch


def press(page, *titles):
    for title in titles:
        page.get_by_role("button", name=title, exact=True).click()


def shown(page):
    """The sketch in the address, whose accuracies must be those on the screen."""
    settle(page)
    sketch = read_key(parse_qs(urlsplit(page.url).query)["sketch"][0])
    found = outcome_of(sketch)
    expect(page.locator(".accuracy b")).to_have_text([f"{each.accuracy:.1%}" for each in (found.model, found.rival)])
    return sketch


def finger(page, *places):
    """Touch the first place, draw through the others, and let go."""
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for step, (x, y) in enumerate(on_board(page, *place) for place in places):
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    device.detach()


def test_a_student_draws_with_mouse_finger_and_keys_and_takes_the_points_along(open_app):
    page, point = open_app("playground"), START.points[0]
    page.mouse.click(*on_board(page, point.x, point.y))
    flipped = shown(page)
    assert flipped.points == (point._replace(tags=point.tags ^ 1), *START.points[1:])

    finger(page, point[:2], (90, 90), (150, 60))
    assert shown(page).points == (flipped.points[0]._replace(x=150, y=60), *START.points[1:])
    press(page, "Spoil", "B")
    finger(page, (10, 170), (100, 170), (190, 170))
    brushed = shown(page)
    assert (brushed.wrong[1:, 1] == (abs(brushed.places[1:, 1] - 170) <= 14))[
        abs(brushed.places[1:, 1] - 170) != 14
    ].all()
    press(page, "Undo")
    page.keyboard.press("Control+z")
    assert shown(page) == flipped
    press(page, "Redo", "Throw")
    page.mouse.click(*on_board(page, 150, 60))
    assert shown(page).places[0, 0] < -400

    press(page, "Reset", "Add")
    page.locator(".boards svg").first.focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Space")
    added = shown(page)
    assert added.points[:-1] == START.points
    assert not added.wrong[-1].any()
    page.get_by_label("Kind of noise").select_option("Extra tags")
    press(page, "Spoil at random")
    spoiled = shown(page)
    assert set((spoiled.Y - added.Y).flat) == {0, 1}

    page.get_by_role("slider", name="Neighbour agreement").press("ArrowLeft")
    page.get_by_role("slider", name="Neighbour agreement").blur()
    assert shown(page) == replace(spoiled, lambda2=0.2)

    page.reload()
    assert shown(page) == replace(spoiled, lambda2=0.2)
    press(page, "Erase", "B", "A lone outlier")
    expect(page.locator(".playground [aria-pressed=true]")).to_have_text(["A lone outlier", "Flip or drag", "A"])
    latest = shown(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the points").click()
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), latest.table())
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.get_by_test_id("stMain").get_by_text("Playground points: 100 rows")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.locator(".playground")).to_be_visible()
    assert shown(page) == latest == SCENES["outlier"].sketch


def test_a_click_that_was_aimed_and_its_undoing_wait_for_no_fit(open_app):
    page, point = open_app("playground"), START.points[0]
    with page.expect_response("**/live/frame/*") as ahead:
        page.mouse.move(*on_board(page, point.x, point.y))
    ahead.value.finished()
    assert shown(page) == START
    page.route("**/live/frame/*", lambda route: route.abort())
    page.mouse.click(*on_board(page, point.x, point.y))
    assert shown(page).points[0] == point._replace(tags=point.tags ^ 1)
    press(page, "Undo")
    assert shown(page) == START


def test_a_full_board_and_an_empty_one_say_so(open_app):
    page = open_app(f"playground?sketch={write_key(clean_sketch('lines', 0, MOST_POINTS))}")
    press(page, "Add")
    page.mouse.click(*on_board(page, 50, 50))
    expect(page.get_by_text("The board is full")).to_be_visible()
    assert len(shown(page).points) == MOST_POINTS
    expect(page.locator(".story")).to_contain_text("These points came with the link.")
    press(page, "Clear")
    expect(page.get_by_text("There are no points yet")).to_be_visible()
    press(page, "Open in Explore")
    assert "/playground?" in page.url


def test_undo_brings_the_audits_marks_back_after_clear(open_app):
    page = open_app("playground")
    marks, sentence = page.locator(".boards .suspect"), page.locator(".audit").inner_text()
    count = marks.count()
    assert count > 0
    press(page, "Clear")
    settle(page)
    expect(marks).to_have_count(0)
    press(page, "Undo")
    expect(marks).to_have_count(count)
    expect(page.locator(".audit")).to_have_text(sentence)


def test_without_the_server_results_fade_and_the_points_on_the_screen_are_taken_along(open_app):
    page, point = open_app("playground"), START.points[0]
    flipped = replace(START, points=(point._replace(tags=point.tags ^ 1), *START.points[1:]))
    page.evaluate("window.working = fetch, window.fetch = () => Promise.reject(new TypeError()), 0")
    page.mouse.click(*on_board(page, point.x, point.y))
    expect(page.locator(".accuracy").first).to_have_css("opacity", "0.3")
    expect(page.locator(".story")).to_contain_text("Before your changes:")
    with page.expect_download() as download:
        press(page, "Download the points")
        page.mouse.click(*on_board(page, point.x, point.y))
        press(page, "Undo")
        page.evaluate("window.fetch = working, 0")
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), flipped.table())

    page.evaluate("window.fetch = () => Promise.reject(new TypeError()), 0")
    press(page, "Undo", "Open in Explore")
    page.wait_for_url("**points=**")
    assert read_key(parse_qs(urlsplit(page.url).query)["points"][0]) == START


def test_back_from_a_detour_finds_the_drawing_and_then_the_settings(open_app):
    page, point = open_app("?data=digits&noise=label&share=0.2&seed=3&k=7&mu1=10"), START.points[0]
    first = page.url
    page.get_by_role("link", name="Playground").click()
    expect(page.locator(".playground")).to_be_visible()
    settle(page)
    page.mouse.click(*on_board(page, point.x, point.y))
    drawn = shown(page)
    page.get_by_role("link", name="Learn").click()
    expect(page).to_have_url(re.compile("/learn"))
    page.reload()
    settle(page)
    page.get_by_role("link", name="Playground").click()
    expect(page.locator(".playground")).to_be_visible()
    assert shown(page) == drawn != START
    press(page, "Open in Explore")
    expect(page.get_by_test_id("stMain").get_by_text("Playground points: 100 rows")).to_be_visible()
    for _ in range(3):
        page.go_back()
    expect(page.locator(".playground")).to_be_visible()
    assert shown(page) == drawn
    page.go_back()
    expect(page.get_by_test_id("stMain").get_by_text("Digits as seven segments: 1,797 rows")).to_be_visible()
    expect(page.locator("#slider-mu1")).to_have_attribute("aria-valuetext", "10")
    assert page.url == first
