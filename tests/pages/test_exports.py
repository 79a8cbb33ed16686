"""Surveys and raters on the Data page."""

import numpy as np

from tests.data.exports import Y, table
from tests.data.schema.test_exports import survey
from tests.data.schema.test_raters import VOTES, by_row
from tests.pages.test_upload import data_of, press
from tests.pages.visit import address, download, text, upload, visit


def test_one_click_chooses_another_question_and_the_link_holds_it():
    files = {"survey.csv": survey(skips_all=False).encode()}
    app = upload(visit("data"), files)
    assert "cat (" in text(app)
    assert data_of(press(app, "Use this")).label_names == ["Pets? - cat", "Pets? - dog"]
    again = upload(visit("data", **address(app)), files)
    assert data_of(press(again, "Use this")).Y.tolist() == Y.tolist()


def test_all_that_is_open_is_answered_at_once():
    rows = [[at % 7, f"{at + 20} kg", f"{at + 30}Y", *(2 - row)] for at, row in enumerate(Y)]
    rows[3][1:3] = "900 g", "13M"
    app = upload(
        visit("data"), {"own.csv": table(["x", "mass", "age", "Q1_1", "Q1_2", "Q1_3", "Q1_4"], *rows).encode()}
    )
    assert (data_of(app).feature_names, data_of(app).Y.tolist()) == (["x"], Y.tolist())
    questions = [radio for radio in app.radio if radio.options[0] == "That is right"]
    assert len(questions) == 3
    for radio in questions:
        radio.set_value(radio.options[1])
    data = data_of(press(app, "Read it with these answers"))
    assert (data.feature_names, data.Y.tolist()) == (["x", "mass", "age"], (1 - Y).tolist())


def test_the_agreement_is_shown():
    app = upload(visit("data"), {"raters.csv": by_row(VOTES)[0].encode()})
    app = upload(visit("data", **address(app) | {"show": "raters"}), {"raters.csv": by_row(VOTES)[0].encode()})
    assert f"unanimous on {np.mean(VOTES.min(axis=0) == VOTES.max(axis=0)):.0%}" in text(app)
    assert download(app, "agreement-by-rater.csv").count(b"\n") == 4


def test_a_released_link_reads_its_file_as_it_did():
    app = upload(visit("data", data="upload", file="raters.csv"), {"raters.csv": by_row(VOTES)[0].encode()})
    assert len(data_of(app).Y) == 3 * len(Y)
    assert len(data_of(press(app, "Look for raters, groups and the questions of a survey")).Y) == len(Y)
