"""The kinds of step. Each does one thing in the browser and in the model, if its condition holds."""

from playwright.sync_api import expect

from app import TITLES
from benchmarks.driving import nudge, settle
from tests.browser.walk.model import BUILT_IN, FILES, Entry
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.ui.sidebar.data_choice import OFFERS

PAGES = ["explore", "data", "learn", "playground"]
TABS = {
    "explore": ("view", {"Each label": "", "Replay": "replay"}),
    "data": ("show", {"Measures": "", "Labels": "labels"}),
}
STEPS = {}


def step(when=lambda model: True):
    def register(function):
        STEPS[function] = when
        return function

    return register


def has_sidebar(model):
    return model.now.page not in ("learn", "playground")


def shows(*pages):
    return lambda model: model.now.page in pages and model.has_data


def choose(walk, key, title):
    walk.page.locator(f".st-key-{key}").get_by_role("combobox").click()
    walk.page.get_by_role("option", name=title, exact=True).click()


def add_file(walk, name):
    file = {"name": name, "mimeType": "text/csv", "buffer": FILES[name]}
    walk.page.locator(".st-key-files input[type=file]").set_input_files(file)
    walk.model.box.append(name)


@step(has_sidebar)
def slide(walk):
    key, model = walk.random.choice(["share", "mu1", "mu2"]), walk.model
    options = list(SETTINGS[key].options)
    place = options.index(getattr(model.now.settings, key))
    steps = walk.random.choice([each for each in (-1, 1, 2) if 0 <= place + each < len(options)])
    nudge(walk.page, key, steps)
    walk.page.locator(f"#slider-{key}").blur()  # which releases it
    model.change(settings=model.now.settings.but(**{key: options[place + steps]}))


@step(has_sidebar)
def choose_noise(walk):
    kind = walk.random.choice(
        [each for each in ("label", "feature", "hybrid") if each != walk.model.now.settings.noise_kind]
    )
    choose(walk, "noise", SETTINGS["noise"].shown(kind))
    walk.model.change(settings=walk.model.now.settings.but(noise_kind=kind))


@step(has_sidebar)
def choose_data(walk):
    data = walk.random.choice([each for each in BUILT_IN if each != walk.model.now.data])
    choose(walk, "data", OFFERS[data].title)
    walk.model.use_data(data)


@step(shows("explore"))
def toggle(walk):
    key = walk.random.choice(["overlay", "test_rows"])
    walk.page.locator(f".st-key-{key} label").first.click()
    walk.model.set_control(key, "" if key in walk.model.now.controls else "true")


@step(shows(*TABS))
def change_tab(walk):
    key, texts = TABS[walk.model.now.page]
    title = walk.random.choice([each for each in texts if texts[each] != walk.model.now.controls.get(key, "")])
    walk.page.get_by_role("tab", name=title, exact=True).click()
    walk.model.set_control(key, texts[title])


@step(shows("explore"))
def pin(walk):
    now = walk.model.now
    walk.page.locator(".st-key-pin_button button:visible").click()
    walk.model.change(pinned_on="" if now.pinned_on == now.data else now.data)


@step(lambda model: has_sidebar(model) and not model.box)
def upload(walk):
    """The file that the page asks for, if it asks."""
    if not walk.model.has_data:
        add_file(walk, walk.model.now.data)
        walk.model.move(0)
    else:
        add_file(walk, name := walk.random.choice(list(FILES)))
        walk.model.use_data(name)


@step(lambda model: has_sidebar(model) and model.box == [model.now.data])
def replace_file(walk):
    add_file(walk, name := walk.random.choice([each for each in FILES if each not in walk.model.box]))
    walk.page.get_by_role("button", name="It replaces it").click()
    walk.model.use_data(name)


@step(lambda model: has_sidebar(model) and len(model.box) == 1)
def empty_the_box(walk):
    walk.page.locator(".st-key-files").get_by_role("button", name="Remove").click()
    walk.model.box.clear()


@step()
def change_page(walk, page=None):
    page = page or walk.random.choice([each for each in PAGES if each != walk.model.now.page])
    menu, title = next((menu, titles[page]) for menu, titles in TITLES.items() if page in titles)
    if menu:
        walk.page.get_by_test_id("stTopNavSection").get_by_text(menu).first.click()
    walk.page.locator("a[data-testid^=stTopNav]:visible", has_text=title).first.click()
    walk.model.go_to(page)


@step()
def open_a_lesson_in_explore(walk):
    if walk.model.now.page != "learn":
        change_page(walk, "learn")
        settle(walk.page)
    walk.page.get_by_role("tab", name=LESSONS["band"].title).click()
    walk.model.set_control("lesson", "band")
    walk.check()
    walk.page.get_by_role("button", name="Open in Explore").click()
    setup = LESSONS["band"].setup(*(each.start for each in LESSONS["band"].sliders))
    walk.model.open(Entry("explore", setup.data, setup.settings, dict(setup.query)))


@step(lambda model: model.place > 0)
def back(walk):
    walk.page.go_back()
    walk.model.move(-1)


@step(lambda model: model.place < len(model.entries) - 1)
def forward(walk):
    walk.page.go_forward()
    walk.model.move(1)


@step(lambda model: has_sidebar(model) and model.place > 0)
def slide_and_go_back_at_once(walk):
    """The server's answer comes when another entry is shown."""
    slide(walk)
    back(walk)
    walk.check()
    forward(walk)


@step()
def reload(walk):
    walk.page.reload()
    walk.model.end_session()


@step(has_sidebar)
def slide_without_a_connection(walk):
    walk.page.context.set_offline(True)
    walk.page.evaluate("sockets.forEach(socket => socket.close())")
    expect(walk.page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    slide(walk)
    walk.page.context.set_offline(False)


@step()
def restart_the_server(walk):
    walk.restart()
    walk.model.end_session()
