import re

from playwright.sync_api import expect


def test_a_click_on_the_map_moves_the_sliders(open_app):
    page = open_app("compare?data=regions&comparison=Two+parameters")
    lowest = page.locator(".js-plotly-plot").evaluate(
        "({layout}) => [layout.xaxis, layout.yaxis].map(a => a.ticktext[0])"
    )
    box = page.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + 15, box["y"] + box["height"] - 10, delay=100)
    expect(page).to_have_url(re.compile(re.escape(f"mu1={lowest[0]}&") + ".*" + re.escape(f"lambda2={lowest[1]}&")))
