import io
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.driving import settle, upload
from tests.browser.tables import spoilt_csv
from tests.pages.visit import table_csv


def spoilt_file(file, seed):
    """Returns the true table."""
    file.write_bytes(spoilt_csv(200, seed))
    return pd.read_csv(io.BytesIO(table_csv(200, seed=seed)))


def upload_for_review(page, file):
    """Until the queue is the file's. The demo's has rows, not lines."""
    upload(page, file)
    expect(page.locator(".queue[data-state=done] h2").first).to_contain_text("Line")
    settle(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_review_by_keyboard_lasts_until_its_download_and_goes_on_another_day(open_app, tmp_path):
    file, other = tmp_path / "own.csv", tmp_path / "other.csv"
    true, _ = spoilt_file(file, 0), spoilt_file(other, 1)
    page = open_app("suspects")
    upload_for_review(page, file)
    expect(page.locator(".queue .suggestions")).to_be_in_viewport()
    effect = page.locator(".queue .effect")
    press(page, "a", "r", "u", "a")
    expect(effect).to_contain_text("2 changes to the file, in 2 rows")
    for tab in ("Odd features", "Wrong labels"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
    expect(page.locator(".queue .standing")).to_contain_text("Errors in your last 2 checks: 2.")
    expect(page.locator(".queue .chance")).to_have_count(0)
    press(page, *"a" * 8)
    expect(page.locator(".queue .standing")).to_contain_text("Errors left: about")
    promised = effect.inner_text()
    press(page, "d")
    corrected, given = pd.read_csv(saved(page, "The corrected file", tmp_path)), pd.read_csv(file)
    assert promised.startswith(f"{(corrected != given).sum(axis=None)} changes")
    assert (corrected != true).sum(axis=None) < (given != true).sum(axis=None) - 5
    decisions = saved(page, "The list of decisions", tmp_path)

    press(page, "Escape")
    expect(page.get_by_test_id("stDialog")).to_have_count(0)

    page.reload()
    settle(page)
    for each, wanted in [(other, "No change to the file."), (file, promised)]:
        upload(page, each)
        expect(page.get_by_test_id("stMain").get_by_text(f"{each.name}: 200 rows, 3 features")).to_be_visible()
        expect(effect).to_have_text(wanted)
        if each == other:
            page.get_by_role("button", name="Remove other.csv").click()
            settle(page)

    page.locator(".kept summary").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear Decisions: own.csv").click()
    expect(effect).to_have_text("No change to the file.")
    page.get_by_role("button", name="Upload decisions").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(decisions)
    expect(page.locator(".queue .effect")).to_have_text(promised)


def test_a_spot_check_and_the_file_of_probabilities_outlast_a_reload(open_app, tmp_path):
    file, scores = tmp_path / "own.csv", tmp_path / "my model.csv"
    true = pd.read_csv(io.BytesIO(table_csv(300)))
    turned = np.random.default_rng(0).random((300, 2)) < 0.2
    features, given = true[["x", "y", "z"]], true[["a", "b"]] ^ turned
    features.join(given).to_csv(file, index=False)
    own_model = partial(cross_val_predict, LogisticRegression(), features, method="predict_proba")
    given.apply(lambda tags: own_model(tags)[:, 1]).to_csv(scores, index=False)
    page = open_app("suspects")
    upload_for_review(page, file)
    page.get_by_role("button", name="Your model").click()
    page.locator(".st-key-probabilities input[type=file]").set_input_files(scores)
    in_use = page.get_by_text("probabilities, from my model.csv")
    expect(in_use).to_be_visible()
    press(page, "Escape")
    page.get_by_role("button", name="Spot-check the flags").click()
    expect(page.get_by_text("Spot check: 0 of 30")).to_be_visible()
    press(page, *"aar")
    expect(page.get_by_text("Spot check: 3 of 30")).to_be_visible()
    title = page.locator(".queue h2").first.inner_text()

    page.reload()
    settle(page)
    upload(page, file)
    expect(page.get_by_text("Upload my model.csv again")).to_be_visible()
    expect(page.locator(".queue")).to_have_count(0)
    page.locator(".st-key-awaited_probabilities input[type=file]").set_input_files(scores)
    expect(in_use).to_be_visible()
    expect(page.get_by_text("Spot check: 3 of 30")).to_be_visible()
    expect(page.locator(".queue h2").first).to_have_text(title)
