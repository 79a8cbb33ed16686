from playwright.sync_api import expect

from benchmarks.driving import nudge, settle, upload

DRAWN = """key => {
    const chart = document.querySelector(`.st-key-${key} .js-plotly-plot`);
    return JSON.stringify(chart._fullData.map(trace => [trace.y, trace.z]));
}"""


def drawn(page):
    return {key: page.evaluate(DRAWN, key) for key in ("objective", "W", "M")}


def test_upload_move_every_slider_and_see_the_curves(open_app, shared_data):
    page = open_app()
    upload(page, *(shared_data / "paper" / name for name in ("emotions.arff", "emotions.xml")))
    expect(page.get_by_text("593 rows, 72 features, 6 labels")).to_be_visible()
    settle(page)
    for key, steps in {"share": 5, "mu1": -1, "mu2": -1, "lambda1": -1, "lambda2": 2}.items():
        before = drawn(page)
        nudge(page, key, steps)
        settle(page)
        assert all(picture != before[name] for name, picture in drawn(page).items()), key

    page.get_by_role("link", name="Robustness").click()
    expect(page.get_by_text("emotions.arff: 593 rows")).to_be_visible()
    expect(page.locator(".legendtext", has_text="ML-kNN")).to_be_visible()
    page.get_by_role("button", name="Stop").last.click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    settle(page)
    assert page.locator(".scatterlayer .point").count() >= 3
    assert "share=0.05" in page.url


def test_the_first_screen_holds_sliders_convergence_and_heatmaps(open_app):
    page = open_app()
    for key in ("lambda2", "objective", "W", "M"):
        expect(page.locator(f".st-key-{key}")).to_be_in_viewport(ratio=0.99)


def test_a_click_explains_a_cell(open_app):
    page = open_app()
    box = page.locator(".st-key-W .nsewdrag").bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 8, delay=100)
    expect(page.get_by_text("as a shared feature (W)")).to_be_visible()


def test_the_replay_plays_in_the_browser(open_app):
    page = open_app("?view=Replay")
    before = page.evaluate(DRAWN, "replay")
    page.locator(".updatemenu-button", has_text="Play").click()
    page.wait_for_function(f"before => ({DRAWN})('replay') !== before", arg=before)


def test_a_pinned_run_is_compared_with_the_next(open_app):
    page = open_app()
    page.get_by_role("button", name="Pin").first.click()
    settle(page)
    nudge(page, "mu1", -2)
    expect(page.locator(".legendtext", has_text="pinned").first).to_be_visible()
    expect(page.get_by_role("tab", name="Pinned run")).to_have_attribute("aria-selected", "true")
