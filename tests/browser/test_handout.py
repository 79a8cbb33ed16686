"""Pages to hand out, opened from disk with no network."""

import numpy as np
import pytest
from playwright.sync_api import expect

import trisjfsc
from benchmarks.driving import nudge
from tests.browser.test_pictures import wait_for_red
from tests.pages.visit import download, table_csv, upload, visit
from trisjfsc.metrics import evaluate

NAME = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def open_file(browser, tmp_path):
    context, faults = browser.new_context(offline=True), []

    def open_text(text):
        (path := tmp_path / "handout.html").write_text(text, encoding="utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_text
    context.close()
    assert not faults


def test_a_view_of_an_upload_has_the_librarys_numbers_its_names_as_text_and_none_of_its_rows(open_file):
    table, file = table_csv(150, (NAME, "y", "z", "a", "b")), "<i>own.csv"
    app = visit(data="upload", file=file, mu1="1", mu2="0.8", lambda1="1", lambda2="0.02", view="download")
    text = download(upload(app, {file: table}), "trisjfsc-share.html")
    data = trisjfsc.load(trisjfsc.data.Source(file, table), labels=-2)
    cells = [f"{value}," for value in data.X.ravel() if len(str(abs(value))) == 5]
    assert np.mean([cell in text for cell in cells]) < 0.05  # a few numbers end alike by chance

    page = open_file(text)
    expect(page.locator("h1")).to_contain_text("<i>own")
    expect(page.locator(".feature title").first).to_have_text(NAME)
    assert not page.locator("img, h1 i").count()
    expect(page.locator("footer")).to_contain_text("Specific feature sparsity μ₂: 0.8;")
    expect(page.locator("footer")).not_to_contain_text("Noisy rows")
    page.locator(".finer > summary").click()
    for steps, share in ((0, 0), (10, 0.3)):
        nudge(page, "share", steps)
        expect(page.locator("#slider-share")).to_have_attribute("aria-valuetext", f"{share:.0%}")
        trial = trisjfsc.make_trial(data, trisjfsc.Noise("hybrid", share))
        model = trisjfsc.TriSJFSC(mu1=1, mu2=0.8, lambda1=1, lambda2=0.02, scale=False)
        X, Y = trial.held_out("validation")
        metrics = evaluate(Y, trial.fit(model).decision_function(X))
        objective = float(page.locator(".status").inner_text().split("Objective ")[1].split()[0])
        assert objective == pytest.approx(model.objective_, rel=2e-3)
        for title, key in (("Average precision", "average_precision"), ("Hamming loss", "hamming_loss")):
            shown = page.locator("tr", has_text=title).locator("td").first.inner_text()
            assert float(shown) == pytest.approx(metrics[key], abs=0.002)


def test_a_lesson_starts_where_it_was_left_checks_its_task_and_keeps_its_progress(open_file):
    page = open_file(download(visit("learn", lesson="compression", squeeze="4"), "trisjfsc-lesson-compression.html"))
    expect(page.locator("footer")).to_contain_text("Seed: 0")
    page.get_by_role("button", name="Within 0.02").click()
    expect(page.locator(".verdict")).to_contain_text("Not yet With 4 codes")
    nudge(page, "squeeze", -1)
    nudge(page, "inverted", 3)
    expect(page.locator(".verdict")).to_contain_text("Solved With 3 codes")
    expect(page.get_by_text("Your prediction holds")).to_be_visible()
    numbers = page.locator(".numbers").inner_text()
    trial = trisjfsc.make_trial(trisjfsc.digit_segments(), trisjfsc.Noise("label", 0.3))
    precision = trial.fit(trisjfsc.RLC(n_components=3, scale=False)).score(*trial.held_out("validation"))
    assert f"average precision is {precision:.3f}" in numbers
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Solved before With 4 codes")


def test_the_lesson_on_pictures_carries_them_with_it(open_file):
    page = open_file(download(visit("learn", lesson="pictures"), "trisjfsc-lesson-pictures.html"))
    wait_for_red(page, True, True)
    nudge(page, "mistagged", 7)
    wait_for_red(page, True, False)
