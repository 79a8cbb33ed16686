from playwright.sync_api import expect

from benchmarks.driving import upload
from tests.pages.visit import table_csv


def test_the_data_page_shows_an_upload_with_its_names_as_text(open_app, tmp_path):
    file = tmp_path / "**own**.csv"
    file.write_bytes(table_csv(names=("x", "y", "z", "<b>a</b>", "**b**")))
    page = open_app("data?show=Labels")
    upload(page, file)
    expect(page.get_by_text("**own**.csv: 60 rows, 3 features, 2 labels")).to_be_visible()
    expect(page.locator(".ytick", has_text="<b>a</b>").first).to_be_visible()
