"""What must agree with the model after each step. Each check waits for the page to catch up."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.driving import PATIENCE_SECONDS
from tests.browser.walk.model import BUILT_IN, FILES, WALKED_LESSONS, dataset, objective
from tests.browser.walk.steps import TABS, WITH_SIDEBAR
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.teaching.playground.key import read_key
from trisjfsc.teaching.playground.outcome import outcome_of
from trisjfsc.ui.link_table import spelled
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS

LESSON_SLIDERS = [slider.key for lesson in WALKED_LESSONS.values() for slider in lesson.sliders]
MODELLED_CONTROLS = ("overlay", "test_rows", "view", "show", "lesson", *LESSON_SLIDERS)


def eventually(page, read, expected):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while read() != expected and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    assert read() == expected


def address(page, model):
    now = model.now
    data = {"data": "upload", "file": now.data} if now.data in FILES else {"data": "playground", "points": now.data}
    expected = dict.fromkeys(["file", "points", *MODELLED_CONTROLS]) | {"sketch": now.sketch} | now.controls
    expected |= {"data": now.data} if now.data in BUILT_IN else data
    expected |= {key: spelled(value) for key, value in now.settings.by_key().items()}

    def read():
        parts = urlsplit(page.url)
        query = {key: read_key(text) if key in ("points", "sketch") else text for key, text in parse_qsl(parts.query)}
        return parts.path[1:] or "explore", {key: query.get(key) for key in expected}, "pin" in query

    eventually(page, read, (now.page, expected, bool(now.pinned_on)))
    assert page.evaluate("[navigation.entries().length, navigation.currentEntry.index]") == [
        len(model.entries),
        model.place,
    ]


def sidebar(page, model):
    if model.now.page not in WITH_SIDEBAR:
        return
    values = model.now.settings.by_key()
    for key in LIVE_SLIDERS:
        expect(page.locator(f"#slider-{key}")).to_have_attribute("aria-valuetext", SETTINGS[key].shown(values[key]))
    expect(page.locator(".st-key-noise input")).to_have_value(SETTINGS["noise"].shown(values["noise"]))
    expect(page.locator(".st-key-seed input")).to_have_value(str(values["seed"]))
    expect(page.get_by_test_id("stFileChipName")).to_have_count(len(model.box))
    if model.now.data in model.box:
        expect(page.get_by_label("Keep it in this browser")).to_be_checked(checked=model.now.data in model.kept.tables)


def page_controls(page, model):
    now = model.now
    if now.page in TABS and model.has_data:
        key, texts = TABS[now.page]
        title = next(title for title in texts if texts[title] == now.controls.get(key, ""))
        expect(page.get_by_role("tab", name=title, exact=True)).to_have_attribute("aria-selected", "true")
    if now.page == "explore" and model.has_data:
        for key in ("overlay", "test_rows"):
            expect(page.locator(f".st-key-{key} input")).to_be_checked(checked=key in now.controls)
        expect(page.locator(".st-key-pin_button")).to_contain_text("Unpin" if now.pinned_on == now.data else "Pin")


def numbers(page, model):
    now, main = model.now, page.get_by_test_id("stMain")
    if now.page not in WITH_SIDEBAR:
        return
    if not model.has_data:
        expect(main).to_contain_text(f"This view needs {now.data}")
        expect(page.locator(".board, .queue, [data-testid=stDataFrame]")).to_have_count(0)
    else:
        expect(main).to_contain_text(f"{dataset(now.data).name}: {len(dataset(now.data).Y)} rows")
    if model.has_data and now.page == "explore":
        shown = """() => Number(document.querySelector('.board[data-state="settled"]')?.dataset.objective)"""
        eventually(page, lambda: page.evaluate(shown), pytest.approx(objective(now.data, now.settings), rel=1e-6))


def review(page, model):
    if model.now.page == "suspects" and model.has_data:
        count = model.kept.n_decisions[model.now.data]
        effect = f"{counted(count, 'change')} to the file" if count else "No change to the file"
        expect(page.locator(".queue .effect")).to_contain_text(re.compile(f"^{effect}"))


def boards(page, model):
    if model.now.page == "playground":
        found = outcome_of(model.now.sketch)
        accuracies = [f"{each.accuracy:.1%}" for each in (found.model, found.rival)]
        expect(page.locator(".playground[data-state=settled] .accuracy b")).to_have_text(accuracies)


def lesson(page, model):
    now = model.now
    if now.page != "learn":
        return
    shown = WALKED_LESSONS[now.lesson]
    expect(page.get_by_role("tab", name=shown.title)).to_have_attribute("aria-selected", "true")
    if guess := model.kept.guesses.get(now.lesson):
        expect(page.locator(".task")).to_contain_text(f"You said: “{guess}”")
    else:
        expect(page.locator("button.choice").first).to_be_visible()
    for slider in shown.sliders:
        expect(page.locator(f"#slider-{slider.key}")).to_have_value(str(slider.options.index(now.position(slider))))


CHECKS = [address, sidebar, page_controls, numbers, review, boards, lesson]
