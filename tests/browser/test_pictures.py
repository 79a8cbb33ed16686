"""Pictures and their maps, on the built-in drawings and with the backbone."""

import re
import time

from playwright.sync_api import expect

from benchmarks.driving import PATIENCE_SECONDS, nudge, settle, upload
from tests.browser.test_main_job import drag_to
from tests.data.pictures.samples import album_files, drawn, saved, zipped

# Whether any picture in a row of the strip (0: shared, 1: specific) has a red pixel.
HAS_RED = """row => [...document.querySelectorAll(".strip canvas")].some((canvas, place) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return place % 2 === row && data.some((red, at) => at % 4 === 0 && red - data[at + 1] > 18);
})"""


def wait_for_red(page, shared, specific):
    """Polled from here, as a hand-out forbids the eval that Playwright would poll with."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while [page.evaluate(HAS_RED, row) for row in (0, 1)] != [shared, specific]:
        assert time.monotonic() < deadline
        page.wait_for_timeout(200)


def test_the_maps_follow_a_held_slider_and_the_label_is_in_the_address(open_app):
    page = open_app("learn?lesson=pictures&tag=2")
    wait_for_red(page, True, True)
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.locator(".board .strip .title")).to_contain_text("green")
    wait_for_red(page, True, True)
    expect(page.locator(".heatmap image")).to_have_count(36)
    settle(page)

    drag_to(page, "mu1", 0.95)
    wait_for_red(page, False, True)
    assert "mu1=12.5" in page.url
    page.mouse.up()

    page.get_by_label("The label on the pictures").select_option("violet")
    expect(page).to_have_url(re.compile("look=violet"))
    page.reload()
    expect(page.locator(".strip .title")).to_contain_text("violet")
    expect(page.locator(".strip .reading")).to_contain_text("Red patches")
    settle(page)
    page.locator(".strip .save summary").click()
    with page.expect_download() as download:
        page.locator(".strip .save").get_by_text("SVG").click()
    assert download.value.path().read_text().count("<image") == 24

    page.locator(".st-key-data input").click()
    page.get_by_role("option", name="Wavy regions").click()
    expect(page.locator(".strip, .heatmap image")).to_have_count(0)
    settle(page)
    nudge(page, "mu1", 1)
    settle(page)
    expect(page.get_by_text("not a possible setting")).to_have_count(0)


def test_a_card_shows_its_picture_and_the_map_of_the_doubted_tag(open_app):
    page = open_app("suspects?data=rainbows&share=0.1")
    words, picture = page.locator(".with-map .reading"), page.locator(".with-map img")
    expect(words).to_contain_text(f"sees '{page.locator('.suggestions .current .change b').inner_text()}'")
    first = picture.get_attribute("src")
    expect(page.locator(".similar img[src]")).to_have_count(5)
    page.keyboard.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", first)
    expect(words).to_contain_text("Red patches")


def test_a_model_of_uploaded_pictures_tags_a_dropped_one(open_app, picture_encoder, tmp_path):
    (album := tmp_path / "photos.zip").write_bytes(zipped(album_files(24)).content)
    upload(page := open_app("model"), album)
    page.get_by_role("tab", name="Tag a picture").click()
    box = page.locator(".st-key-dropped_picture input[type=file]")
    box.set_input_files({"name": "cut.png", "mimeType": "image/png", "buffer": saved(drawn(0))[:200]})
    expect(page.get_by_text("'cut.png' is damaged")).to_be_visible()
    box.set_input_files({"name": "new (1).jpg", "mimeType": "image/jpeg", "buffer": saved(drawn(101), "JPEG")})
    expect(page.locator(".tagged .title")).to_have_text("Its tags: stripes")
    page.locator(".tagged").get_by_role("button", name="disc").click()
    expect(page.locator(".tagged .with-map")).to_contain_text("What speaks for “disc”")
