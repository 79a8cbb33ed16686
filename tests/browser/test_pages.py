import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.driving import nudge, settle, upload
from tests.pages.visit import table_csv


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path()


def test_a_cold_deep_link_has_the_sidebar_and_its_settings(open_app):
    page = open_app("robustness?data=digits&mu1=2.5&curves=Ridge&splits=1")
    expect(page.get_by_text("Digits as seven segments: 1,797 rows")).to_be_visible()
    expect(page.locator(".st-key-mu1")).to_contain_text("2.5")
    expect(page.locator(".scatterlayer .point")).to_have_count(21)


def test_the_data_page_shows_an_upload_with_its_names_as_text(open_app, tmp_path):
    file = tmp_path / "**own**.csv"
    file.write_bytes(table_csv(names=("x", "y", "z", "<b>a</b>", "**b**")))
    page = open_app("data?show=Labels")
    upload(page, file)
    expect(page.get_by_text("**own**.csv: 60 rows, 3 features, 2 labels")).to_be_visible()
    expect(page.locator(".ytick", has_text="<b>a</b>").first).to_be_visible()


def test_a_click_on_the_map_moves_the_sliders(open_app):
    page = open_app("compare?comparison=Two+parameters")
    box = page.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + 15, box["y"] + box["height"] - 10, delay=100)
    expect(page).to_have_url(re.compile(r"mu1=0\.001&.*lambda2=0\.001&"))


def test_accepted_suggestions_are_in_the_download(open_app, tmp_path):
    file = tmp_path / "own.csv"
    file.write_bytes(table_csv(200))
    true = pd.read_csv(file)
    wrong = true["x"].add(true["y"]).abs().mul(true["x"].abs()).nlargest(80).index[::4]
    given = true.copy()
    given.loc[wrong, ["a", "b"]] = 1 - true.loc[wrong, ["a", "b"]]
    given.to_csv(file, index=False)
    page = open_app("suspects")
    upload(page, file)
    page.get_by_text(re.compile(r"Accept all \d+ suggestions")).click()
    settle(page)
    corrected = pd.read_csv(saved(page, re.compile(r"Download with \d+ corrections")))
    assert corrected[list("xyz")].equals(true[list("xyz")])
    assert (corrected.loc[wrong] == true.loc[wrong]).all(axis="columns").mean() > 0.7


def test_more_codes_keep_more_accuracy(open_app):
    page = open_app("compression")

    def precision(codes):
        line = page.get_by_text(f"With {codes} codes, RLC has average precision").inner_text()
        return float(re.search(r"0\.\d+", line)[0])

    before = precision(3)
    nudge(page, "codes", 3)
    assert precision(6) > before


def test_a_lesson_opens_explore_at_its_setting(open_app):
    page = open_app("learn")
    page.get_by_role("tab", name="2. Shared or specific").click()
    settle(page)
    nudge(page, "price", 3)
    expect(page.get_by_text("Shared W: 0 features")).to_be_visible()
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.get_by_text("W is empty: with μ₁ ≥ √c·μ₂")).to_be_visible()
    assert "mu1=16" in page.url
