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
