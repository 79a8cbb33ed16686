from playwright.sync_api import expect

from benchmarks.driving import upload
from tests.pages.visit import table_csv


def test_the_data_page_shows_an_upload_with_its_names_as_text(open_app, tmp_path):
    file = tmp_path / "**own**.csv"
    file.write_bytes(table_csv(names=("x", "y", "z", "<b>a</b>", "**b**")))
    page = open_app("data?show=Labels")
    upload(page, file)
    expect(page.get_by_text("**own**.csv: 60 rows, 2 labels")).to_be_visible()
    expect(page.locator(".ytick", has_text="<b>a</b>").first).to_be_visible()


def test_a_keyboard_reaches_the_choices_and_stays_on_the_tabs(open_app, tmp_path):
    file = tmp_path / "own.csv"
    file.write_bytes(table_csv())
    page = open_app("data")
    upload(page, file)
    page.get_by_role("button", name="Key").press("Enter")
    popover = page.get_by_role("dialog", name="Key")
    expect(popover.get_by_role("combobox")).to_be_visible()
    page.keyboard.press("Tab")
    assert popover.locator(":focus").count() == 1
    page.keyboard.press("Escape")

    # What Streamlit does to a tab during a slow run.
    tab = page.get_by_role("tab", name="Measures")
    tab.focus()
    tab.evaluate("tab => tab.removeAttribute('tabindex')")
    expect(tab).not_to_be_focused()
    tab.evaluate("tab => { tab.tabIndex = 0; }")
    assert tab.evaluate("tab => tab === document.activeElement")


def test_tab_leaves_a_table_at_once(open_app):
    page = open_app("data?show=rows")
    page.get_by_test_id("data-grid-canvas").focus()
    for _ in range(2):  # the first may stop on the table's scroll bars
        page.keyboard.press("Tab")
    assert page.evaluate("!document.activeElement.closest('canvas')")


def test_the_profile_is_searched_and_changes_a_role_by_keyboard_on_a_phone(open_app, tmp_path):
    file = tmp_path / "own.csv"
    file.write_bytes(table_csv(names=("x", "y", '<img src="z">', "a", "b")))
    page = open_app("data")
    upload(page, file)
    entries = page.locator(".profile details")
    expect(entries).to_have_count(5)
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("searchbox", name="Find").fill("img")
    expect(entries).to_have_count(1)
    entries.locator("summary").press("Enter")
    entries.get_by_role("button", name="left out").press("Enter")
    expect(entries.locator(".name")).to_have_text('<img src="z">left out')
    expect(entries.locator("summary")).to_be_focused()
    assert page.locator(".profile").evaluate("profile => profile.scrollWidth <= profile.clientWidth")
