import re

from playwright.sync_api import expect

from benchmarks.driving import nudge, settle
from tests.browser.test_main_job import drag_to


def test_a_student_predicts_solves_visits_explore_and_comes_back(open_app):
    page = open_app("learn?lesson=band&data=digits&seed=3")
    page.set_viewport_size({"width": 1280, "height": 720})
    verdict, explanation = page.locator(".verdict"), page.get_by_text("bought cell by cell")
    expect(page.get_by_text("Your task.")).to_be_hidden()
    page.get_by_role("button", name="They are dropped").click()
    expect(verdict).to_have_text("Not yet W holds 5 features.")

    drag_to(page, "price", 0.8)
    expect(verdict).to_contain_text("Solved W is empty.")
    assert "price=" not in page.url
    expect(explanation).to_be_hidden()
    page.mouse.up()
    expect(explanation).to_be_visible()
    expect(page.locator(".task")).to_contain_text("Not quite. The answer is: “They move to M”.")

    settle(page)
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.get_by_text("W is empty: single cells are always")).to_be_visible()
    assert "mu1=16" in page.url
    page.go_back()
    expect(verdict).to_contain_text("Solved W is empty.")
    expect(page).to_have_url(re.compile(r"data=digits&.*seed=3&.*lesson=band&price=16"))
    settle(page)
    nudge(page, "price", -1)
    expect(verdict).to_contain_text("Solved before")

    page.get_by_role("tab", name="1. Outliers").click()
    expect(page.get_by_text("Squares miss the true centre")).to_be_in_viewport(ratio=1)


def test_back_finds_the_lesson_after_a_reload_of_explore(open_app):
    page = open_app("learn?lesson=4.+The+lower+bound&trust=0.01")
    page.get_by_role("button", name="Open in Explore").click()
    expect(page).to_have_url(re.compile(r"/\?.*overlay=true"))
    page.reload()
    settle(page)
    page.go_back()
    expect(page.locator("#slider-trust")).to_have_attribute("aria-valuetext", "0.01")


def test_progress_of_the_first_format_is_taken_up(open_app):
    page = open_app("learn?lesson=band")
    page.evaluate("""sessionStorage.setItem("trisjfsc.lesson.1.band", '{"guess": "", "solved": true}')""")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Solved before")
