import re

from playwright.sync_api import expect

from benchmarks.driving import settle


def test_a_click_plots_the_link_and_a_reload_keeps_it(open_app):
    page = open_app("features?data=demo")
    cells = page.locator(".st-key-links .nsewdrag")
    box = cells.bounding_box()
    spot = box["x"] + 5, box["y"] + box["height"] - 5
    page.mouse.move(*spot)
    page.locator(".hovertext").wait_for()
    page.mouse.click(*spot)
    expect(page).to_have_url(re.compile("&feature="))
    settle(page)
    title = page.locator(".st-key-link .xtitle")
    feature = title.text_content()
    assert f"feature={feature.replace(' ', '+')}" in page.url
    page.reload()
    expect(title).to_have_text(feature)
