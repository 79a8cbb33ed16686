import re

from playwright.sync_api import expect

from benchmarks.driving import on_board, settle
from tests.browser.test_playground import START, shown


def test_a_swipe_scrolls_a_tap_flips_a_hold_drags_and_the_drawer_closes(open_app):
    page, point = open_app("playground"), START.points[0]
    page.set_viewport_size({"width": 390, "height": 760})
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    main = page.get_by_test_id("stMain")

    def touch(rise, rest=0):
        """On the first point. Gives how far the page has scrolled."""
        page.locator(".boards svg").first.evaluate("board => board.scrollIntoView({block: 'center'})")
        (x, y), before = on_board(page, point.x, point.y), main.evaluate("main => main.scrollTop")
        for step in range(5 if rise else 1):
            finger = {"x": x, "y": y - rise * step / 4}
            device.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]}
            )
            page.wait_for_timeout(100 if step else rest)  # a slow finger leaves the page no momentum
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return main.evaluate("main => main.scrollTop") - before

    assert touch(100) > 40
    touch(0)
    assert shown(page).points == (point._replace(tags=point.tags ^ 1), *START.points[1:])
    assert touch(80, rest=600) < 40
    assert shown(page).points[0].y > point.y + 10
    expect(page.locator(".keys")).to_contain_text("Space")

    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebarNavLink").filter(has_text="Learn").click()
    expect(page).to_have_url(re.compile("/learn"))
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    settle(page)
    page.get_by_role("button", name="The model in one picture").click()
    assert page.get_by_text("shared by all labels", exact=True).bounding_box()["height"] >= 13
