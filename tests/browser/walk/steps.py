"""The kinds of step. Each does one thing in the browser and in the model, once its needs are met."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from playwright.sync_api import expect

from app import TITLES
from benchmarks.driving import nudge, on_board
from tests.browser.walk.model import BUILT_IN, FILES, WALKED_LESSONS, Entry, Kept
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.teaching.playground.scenes import OPENING, SCENES
from trisjfsc.ui.link_table import spelled
from trisjfsc.ui.sidebar.data_choice import OFFERS

PAGES = ["explore", "data", "learn", "playground"]  # and Suspect rows, whose audit is slow, only to decide
WITH_SIDEBAR = ("explore", "data", "suspects")
TABS = {
    "explore": ("view", {"Each label": "", "Replay": "replay"}),
    "data": ("show", {"Columns": "", "Labels": "labels"}),
}
STEPS = {}


class Need(NamedTuple):
    is_met: Callable  # by a model
    remedy: Callable  # gives the step that leads there from a model


def step(*needs):
    def register(function):
        STEPS[function] = needs
        return function

    return register


def towards(wanted, model):
    """The step itself if it is possible, or else the next one on the way to it."""
    unmet = [need for need in STEPS.get(wanted, ()) if not need.is_met(model)]
    return towards(unmet[0].remedy(model), model) if unmet else wanted


def on(*pages):
    return Need(lambda model: model.now.page in pages, lambda _: partial(change_page, page=pages[0]))


SIDEBAR = on(*WITH_SIDEBAR)
DATA = Need(lambda model: model.has_data, lambda model: choose_data if model.box else upload)
EMPTY_BOX = Need(lambda model: not model.box, lambda _: empty_the_box)
ONE_FILE = Need(lambda model: len(model.box) == 1, lambda model: reload if model.box else upload)
OWN_FILE = Need(lambda model: model.box == [model.now.data], lambda _: upload)
NO_NOISE = Need(lambda model: not model.now.settings.share, lambda _: take_the_noise_away)
EARLIER_ENTRY = Need(lambda model: model.place > 0, lambda _: change_page)
LATER_ENTRY = Need(lambda model: model.place < len(model.entries) - 1, lambda _: back)


def choose(walk, key, title):
    walk.page.locator(f".st-key-{key}").get_by_role("combobox").click()
    walk.page.get_by_role("option", name=title, exact=True).click()


def move_slider(walk, key, options, value):
    """Returns its new value."""
    place = list(options).index(value)
    steps = walk.random.choice([each for each in (-1, 1, 2) if 0 <= place + each < len(options)])
    nudge(walk.page, key, steps)
    walk.page.locator(f"#slider-{key}").blur()  # which releases it
    return options[place + steps]


def add_file(walk, name):
    file = {"name": name, "mimeType": "text/csv", "buffer": FILES[name]}
    walk.page.locator(".st-key-files input[type=file]").set_input_files(file)
    walk.model.box.append(name)


@contextmanager
def no_connection(page):
    page.context.set_offline(True)
    page.evaluate("sockets.forEach(socket => socket.close())")
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    yield
    page.context.set_offline(False)


@step(on("explore"))
def slide(walk):
    key, settings = walk.random.choice(["share", "mu1", "mu2"]), walk.model.now.settings
    value = move_slider(walk, key, SETTINGS[key].options, getattr(settings, key))
    walk.model.change(settings=settings.but(**{key: value}))


@step(on("explore"))
def take_the_noise_away(walk):
    walk.page.locator("#slider-share").press("Home")
    walk.page.locator("#slider-share").blur()
    walk.model.change(settings=walk.model.now.settings.but(share=0.0))


@step(on("explore"))
def choose_noise(walk):
    kind = walk.random.choice(
        [each for each in ("label", "feature", "hybrid") if each != walk.model.now.settings.noise_kind]
    )
    choose(walk, "noise", SETTINGS["noise"].shown(kind))
    walk.model.change(settings=walk.model.now.settings.but(noise_kind=kind))


@step(SIDEBAR)
def choose_data(walk):
    data = walk.random.choice([each for each in BUILT_IN if each != walk.model.now.data])
    choose(walk, "data", OFFERS[data].title)
    walk.model.use_data(data)


@step(on("explore"))
def raise_the_seed(walk):
    walk.page.locator(".st-key-seed input").press("ArrowUp")
    walk.model.change(settings=walk.model.now.settings.but(seed=walk.model.now.settings.seed + 1))


@step(DATA, on("explore"))
def toggle(walk):
    key = walk.random.choice(["overlay", "test_rows"])
    walk.page.locator(f".st-key-{key} label").first.click()
    walk.model.set_control(key, "" if key in walk.model.now.controls else "true")


@step(DATA, on(*TABS))
def change_tab(walk):
    key, texts = TABS[walk.model.now.page]
    title = walk.random.choice([each for each in texts if texts[each] != walk.model.now.controls.get(key, "")])
    walk.page.get_by_role("tab", name=title, exact=True).click()
    walk.model.set_control(key, texts[title])


@step(DATA, on("explore"))
def pin(walk):
    now = walk.model.now
    walk.page.locator(".st-key-pin_button button:visible").click()
    walk.model.change(pinned_on="" if now.pinned_on == now.data else now.data)


@step(SIDEBAR, EMPTY_BOX)
def upload(walk):
    """The file that the page asks for, if it asks."""
    if not walk.model.has_data:
        add_file(walk, walk.model.now.data)
        walk.model.move(0)
    else:
        add_file(walk, name := walk.random.choice(list(FILES)))
        walk.model.use_data(name)


@step(SIDEBAR, OWN_FILE)
def replace_file(walk):
    add_file(walk, name := walk.random.choice([each for each in FILES if each not in walk.model.box]))
    walk.page.get_by_role("button", name="It replaces it").click()
    walk.model.use_data(name)


@step(SIDEBAR, ONE_FILE)
def empty_the_box(walk):
    walk.page.locator(".st-key-files").get_by_role("button", name="Remove").click()
    walk.model.box.clear()


@step(SIDEBAR, OWN_FILE)
def keep_the_table_or_not(walk):
    walk.page.get_by_label("Keep it in this browser").click()
    walk.model.kept.tables ^= {walk.model.now.data}


@step(OWN_FILE, NO_NOISE, on("suspects"))
def decide(walk):
    walk.page.locator(".queue").press("a")
    walk.model.kept.n_decisions[walk.model.now.data] += 1


@step(SIDEBAR)
def clear_what_is_kept(walk):
    walk.page.locator(".kept summary").click()
    if (button := walk.page.get_by_role("button", name="Clear all")).is_visible():
        walk.page.once("dialog", lambda dialog: dialog.accept())
        button.click()
    expect(walk.page.locator(".kept summary")).to_contain_text("(0)")
    walk.page.locator(".kept summary").click()
    walk.model.kept = Kept()


@step(on("playground"))
def draw(walk):
    """Flips a point's first label."""
    points = list(walk.model.now.sketch.points)
    point = points[place := walk.random.randrange(len(points))]
    walk.page.mouse.click(*on_board(walk.page, point.x, point.y))
    points[place] = point._replace(tags=point.tags ^ 1)
    walk.model.change(sketch=(sketch := replace(walk.model.now.sketch, points=tuple(points))))
    if sketch != SCENES[OPENING].sketch:
        walk.model.kept.drawing = sketch


@step(on("playground"))
def open_the_points_in_explore(walk):
    now = walk.model.now
    walk.page.get_by_role("button", name="Open in Explore").click()
    own = asdict(now.sketch.parameters) | {"n_neighbors": now.sketch.n_neighbors}
    walk.model.open(Entry("explore", now.sketch, now.settings.but(share=0.0, row_weights="equal", **own)))


@step(on("learn"))
def change_lesson(walk):
    name = next(each for each in WALKED_LESSONS if each != walk.model.now.lesson)
    walk.page.get_by_role("tab", name=WALKED_LESSONS[name].title).click()
    walk.model.set_control("lesson", "" if name == next(iter(WALKED_LESSONS)) else name)


@step(on("learn"))
def predict_and_slide(walk):
    now, guesses = walk.model.now, walk.model.kept.guesses
    if now.lesson not in guesses:
        choice = walk.random.choice(walk.page.locator("button.choice").all())
        guesses[now.lesson] = choice.inner_text()
        choice.click()
    slider = walk.random.choice(WALKED_LESSONS[now.lesson].sliders)
    value = move_slider(walk, slider.key, slider.options, now.position(slider))
    walk.model.set_control(slider.key, "" if value == slider.start else spelled(value))


@step(on("learn"), Need(lambda model: model.now.lesson == "band", lambda _: change_lesson))
def open_a_lesson_in_explore(walk):
    lesson = WALKED_LESSONS["band"]
    walk.page.get_by_role("button", name="Open in Explore").click()
    setup = lesson.setup(*map(walk.model.now.position, lesson.sliders))
    walk.model.open(Entry("explore", setup.data, setup.settings, dict(setup.query)))


@step()
def change_page(walk, page=None):
    page = page or walk.random.choice([each for each in PAGES if each != walk.model.now.page])
    menu, title = next((menu, titles[page]) for menu, titles in TITLES.items() if page in titles)
    if menu:
        walk.page.get_by_test_id("stTopNavSection").get_by_text(menu).first.click()
    walk.page.locator("a[data-testid^=stTopNav]:visible", has_text=title).first.click()
    walk.model.go_to(page)


@step(EARLIER_ENTRY)
def back(walk):
    walk.page.go_back()
    walk.model.move(-1)


@step(LATER_ENTRY)
def forward(walk):
    walk.page.go_forward()
    walk.model.move(1)


@step(EARLIER_ENTRY, on("explore"))
def slide_and_go_back_at_once(walk):
    """The server's answer comes when another entry is shown."""
    slide(walk)
    back(walk)
    walk.check()
    forward(walk)


@step(EARLIER_ENTRY)
def go_back_and_forward_at_once(walk):
    walk.page.go_back()
    walk.page.go_forward()


@step()
def reload(walk):
    walk.page.reload()
    walk.model.end_session()


@step()
def close_the_tab_and_open_its_address(walk):
    address = walk.page.url
    walk.page.close()
    walk.open_tab(address)
    walk.model.close_tab()


@step(on("explore"))
def slide_without_a_connection(walk):
    with no_connection(walk.page):
        slide(walk)


@step(on("playground"))
def draw_without_a_connection(walk):
    with no_connection(walk.page):
        draw(walk)


@step()
def restart_the_server(walk):
    walk.restart()
    walk.model.end_session()
