from playwright.sync_api import expect


def test_a_cold_deep_link_has_the_sidebar_and_its_settings(open_app):
    page = open_app("robustness?data=digits&mu1=2.5&curves=Ridge&splits=1")
    expect(page.get_by_test_id("stMain").get_by_text("Digits as seven segments: 1,797 rows")).to_be_visible()
    expect(page.locator("#slider-mu1")).to_have_attribute("aria-valuetext", "2.5")
    expect(page.locator(".scatterlayer .point")).to_have_count(21)
