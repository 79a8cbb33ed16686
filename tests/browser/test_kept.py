"""The browser's store: closed tabs, two tabs at once, and a store that fails."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.driving import on_board, settle, upload
from tests.browser.test_playground import START, shown
from tests.browser.test_suspects import press, spoilt_file

STORED = Path(__file__).parents[1] / "review" / "stored"
PUT = """([id, record]) => new Promise(resolve => {
    indexedDB.open("trisjfsc").onsuccess = ({target: {result: database}}) => {
        const transaction = database.transaction("items", "readwrite");
        transaction.objectStore("items").put(record, id);
        transaction.oncomplete = () => resolve(database.close());
    };
})"""
FULL = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }"
BLOCKED = """IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); };
Object.defineProperty(window, "sessionStorage", {get: IDBFactory.prototype.open});"""


def kept(page):
    page.locator(".kept summary").click()
    return page.locator(".kept li")


def test_two_tabs_review_a_kept_table_and_a_third_has_all_their_decisions(open_app, tmp_path):
    spoilt_file(file := tmp_path / "own.csv", 0)
    one = open_app("suspects")
    upload(one, file)
    expect(one.locator(".queue .suggestions")).to_be_visible()
    settle(one)
    press(one, "a")
    path = one.url[one.url.index("suspects") :]
    other = open_app(path)
    expect(other.get_by_text("This view needs")).to_be_visible()  # no table is kept unasked

    one.get_by_label("Keep it in this browser").check()
    expect(kept(other)).to_contain_text(["Table: own.csv", "Decisions: own.csv"])
    other.reload()
    expect(other.locator(".queue .effect")).to_contain_text("1 change to the file")
    settle(other)
    press(other, "ArrowRight", "a")
    expect(one.locator(".queue .effect")).to_contain_text("2 changes to the file")
    settle(one)
    one.locator(".queue").focus()
    press(one, "a")
    expect(other.locator(".queue .effect")).to_contain_text("3 changes to the file")

    for page in (one, other):
        page.close()
    third = open_app(f"{path}&check=model&model=trisjfsc")
    expect(third.get_by_text("with your 3 corrections")).to_be_visible()
    third.get_by_role("button", name="Remove own.csv").click()
    expect(third.get_by_text("This view needs")).to_be_visible()
    settle(third)
    expect(third.get_by_test_id("stFileChipName")).to_have_count(0)


def test_each_tab_keeps_its_own_drawing_and_a_new_one_opens_the_latest(open_app):
    tabs, drawn = [open_app("playground"), open_app("playground")], []
    for first, page in enumerate(tabs):
        for point in START.points[first : first + 4 : 2]:
            page.mouse.click(*on_board(page, point.x, point.y))
        drawn.append(shown(page))
        page.close()
    page = open_app("playground")
    assert shown(page) == drawn[1] != START
    page.get_by_role("link", name="Explore").click()
    expect(kept(page)).to_contain_text(["Drawing: 100 points"] * 2)
    expect(page.locator(".kept li")).to_have_count(2)
    page.get_by_role("button", name="Open Drawing").last.click()
    expect(page.locator(".playground")).to_be_visible()
    assert shown(page) == drawn[0]


@pytest.mark.parametrize(
    ("fault", "cause"), [(FULL, "no room left"), (BLOCKED, "does not let")], ids=["full", "blocked"]
)
def test_a_store_that_fails_says_so_and_the_work_goes_on_in_the_tab(open_app, fault, cause):
    page = open_app("learn?lesson=band", wait=False)
    page.add_init_script(fault)
    page.reload()
    page.get_by_role("button", name="They are dropped").click()
    expect(page.locator(".not-kept")).to_contain_text(cause)
    page.get_by_role("link", name="Playground").click()
    expect(page.locator(".playground")).to_be_visible()
    page.go_back()
    expect(page.locator(".task")).to_contain_text("You said: “They are dropped”")


def test_a_stored_item_opens_beside_a_damaged_one_which_can_be_cleared(open_app):
    page = open_app("learn?lesson=band")
    entries = {"guess": "They are dropped", "solved": "yes"}
    page.evaluate(
        PUT, ["lesson/band", {"kind": "lesson", "name": "band", "title": "2", "changed": 1, "entries": entries}]
    )
    page.evaluate(PUT, ["lesson/norms", "cut sh"])
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Solved before")
    expect(page.locator(".not-kept")).to_contain_text("damaged")
    page.get_by_role("link", name="Explore", exact=True).click()
    expect(kept(page)).to_have_count(2)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator(".not-kept")).to_have_count(0)
    expect(page.locator(".kept li")).to_have_count(0)


def test_decisions_that_the_release_kept_in_the_tab_move_into_the_store(open_app):
    page = open_app("suspects?data=upload&file=pets.csv")
    released = (STORED / "decisions-1.csv").read_text()
    page.evaluate("text => sessionStorage.setItem('trisjfsc decisions 60cf9354f48100d2', text)", released)
    page.reload()
    settle(page)
    upload(page, STORED / "pets.csv")
    expect(page.locator(".queue .effect")).to_contain_text("2 changes to the file, in 2 rows: 1 added, 1 removed.")
    expect(kept(page)).to_contain_text(["Decisions: pets.csv"])
