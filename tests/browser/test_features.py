import re

from playwright.sync_api import expect

from benchmarks.driving import settle


def test_a_click_on_the_map_shows_that_labels_drivers_and_a_reload_keeps_it(open_app):
    page = open_app("features?data=demo")
    heading = page.locator("section.drivers h3")
    first = heading.evaluate("heading => heading.firstChild.data.trim()")
    mark = page.locator(f'.map g:not([data-label="{first}"]) > path[transform]').first
    label = mark.evaluate("mark => mark.parentElement.dataset.label")
    mark.click()
    expect(page).to_have_url(re.compile("&label="))
    settle(page)
    expect(heading).to_contain_text(label)
    page.reload()
    expect(page.locator("section.drivers figcaption").first).to_contain_text(f"'{label}' goes with")
    page.set_viewport_size({"width": 390, "height": 800})
    picture = page.locator(".map > svg")
    assert picture.bounding_box()["width"] == int(picture.get_attribute("width"))  # it scrolls, and stays legible
