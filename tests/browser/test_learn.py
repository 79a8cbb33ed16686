from playwright.sync_api import expect

from benchmarks.driving import nudge, settle


def test_a_lesson_opens_explore_at_its_setting(open_app):
    page = open_app("learn")
    page.get_by_role("tab", name="2. Shared or specific").click()
    settle(page)
    nudge(page, "price", 3)
    expect(page.get_by_text("Shared W: 0 features")).to_be_visible()
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.get_by_text("W is empty: single cells are always")).to_be_visible()
    assert "mu1=16" in page.url
