import re

import pandas as pd

from benchmarks.driving import settle, upload
from tests.pages.visit import table_csv


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path()


def test_accepted_suggestions_are_in_the_download(open_app, tmp_path):
    file = tmp_path / "own.csv"
    file.write_bytes(table_csv(200))
    true = pd.read_csv(file)
    wrong = true["x"].add(true["y"]).abs().mul(true["x"].abs()).nlargest(80).index[::4]
    given = true.copy()
    given.loc[wrong, ["a", "b"]] = 1 - true.loc[wrong, ["a", "b"]]
    given.to_csv(file, index=False)
    page = open_app("suspects")
    upload(page, file)
    page.get_by_text(re.compile(r"Accept all \d+ suggestions")).click()
    settle(page)
    corrected = pd.read_csv(saved(page, re.compile(r"Download with \d+ corrections")))
    assert corrected[list("xyz")].equals(true[list("xyz")])
    assert (corrected.loc[wrong] == true.loc[wrong]).all(axis="columns").mean() > 0.7
