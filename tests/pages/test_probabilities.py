"""The file of a visitor's own probabilities, on Suspect rows."""

import io

import pandas as pd
import pytest

from tests.pages.test_kept_review import FILE, ask, tab
from tests.pages.visit import address, arrive, run, text, upload, visit

TABLE = pd.read_csv(io.BytesIO(FILE))
SCORES = (0.1 + 0.8 * TABLE[list("abc")]).assign(a=lambda scores: scores["a"].where(scores.index > 0, 1 - scores["a"]))
IN_USE, ASKED = "also uses your model's probabilities", "again to go on"


def give(app, scores, place="probabilities"):
    box = next(each for each in app.file_uploader if each.key.startswith(place))
    box.set_value(("mine.csv", scores.to_csv(index=False).encode(), "text/csv"))
    return run(app)


def order(app):
    return [each["row"] for each in ask(app, "show")["list"]]


def reloaded(app, **query):
    return upload(visit("suspects", **address(app) | query), {"own.csv": FILE})


def test_after_a_reload_nothing_is_ranked_until_the_named_file_is_back():
    app = tab()
    without, before = order(app), address(app)
    assert IN_USE in text(give(app, SCORES))
    assert order(app) != without
    again = reloaded(app)
    assert ASKED in text(again)
    assert "mine" in again.info[0].value
    assert "channel_queue" not in again.session_state
    assert order(give(again, SCORES, "awaited")) == order(app)
    assert "has changed" in text(give(again, SCORES.round(0)))
    assert order(arrive(app, "suspects", before)) == without


@pytest.mark.parametrize("check", ["labels", "features"])
def test_the_visitor_may_go_on_without_the_file(check):
    app = reloaded(give(tab(), SCORES), check=check)
    assert ASKED in text(app)
    app.button(key="without_probabilities").click()
    assert ASKED not in text(run(app))
    assert "probs" not in address(app)


def test_a_file_that_does_not_fit_is_refused_and_can_be_replaced():
    app = give(tab(), SCORES * 100)
    assert "from 0 to 1" in app.error[0].value
    assert IN_USE in text(give(app, SCORES, "awaited"))
