import numpy as np
import pytest

from tests.review.planted import TRUE, audited
from trisjfsc.review.identity import Identity
from trisjfsc.review.queue import Queue
from trisjfsc.ui.kept import Store
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.suspects.cards import FEATURE_NOISE
from trisjfsc.ui.suspects.desk import ReviewDesk
from trisjfsc.ui.suspects.review import Review


@pytest.fixture
def review():
    return Review(Store(), Identity(audited()[0]))


@pytest.fixture
def ask(review):
    data, audit = audited()
    desk = ReviewDesk(Queue(data, audit, review.taught), review)
    desk({"task": "show"})
    return lambda task, **fields: desk({"task": task, **fields})


def test_suspects_come_worst_first_and_accepting_them_restores_the_truth(ask, review):
    titles = [ask("show")["card"]["title"], *(ask("decide", verdict="accept")["card"]["title"] for _ in range(4))]
    assert titles == ["Line 14", "Line 24", "Line 34", "Line 44", "Line 64"]
    view = ask("decide", verdict="accept")
    assert view["card"] is None
    assert view["effect"].startswith("5 changes to the file, in 5 rows")
    np.testing.assert_array_equal(review.decisions.corrected(audited()[0]), TRUE)


def test_undo_returns_to_the_row(ask, review):
    ask("decide", verdict="reject")
    card = ask("undo")["card"]
    assert (card["row"], card["suggestions"][0]["state"], review.decisions.cells) == (10, "open", {})


def test_accept_all_keeps_to_the_chance_the_label_and_earlier_decisions_and_is_one_step(ask, review):
    ask("decide", verdict="reject", row=20, label=1)
    ask("filter", label=1)
    ask("accept_all", above=0.7)
    changed = review.decisions.corrected(audited()[0]) != audited()[0].Y
    assert np.argwhere(changed).tolist() == [[40, 1]]
    assert ask("undo")["effect"] == "No change to the file. 1 confirmed as given."


def test_a_similar_row_can_be_edited_and_the_queue_goes_on_where_it_was(ask, review):
    near = ask("move", by=1)["card"]["similar"][0]["row"]
    before = ask("open", row=near)["card"]["tags"]
    assert set(ask("edit", label=2)["card"]["tags"]) == set(before) ^ {2}
    assert ask("move", by=-1)["card"]["row"] == 20


def test_the_filter_outlasts_learning(ask, review):
    ask("filter", label=1)
    ask("decide", verdict="accept")
    assert ask("learn")["outdated"]
    data, audit = audited()
    view = ReviewDesk(Queue(data, audit, review.taught), review)({"task": "show"})
    assert (view["outdated"], view["filter"]["label"], view["card"]["row"]) == (False, 1, 40)


def test_a_suggestion_that_injected_feature_noise_may_have_caused_says_so(review):
    data, audit = audited()
    desk = ReviewDesk(Queue(data, audit, review.taught, np.arange(len(TRUE)) == 10), review)
    first, second = desk({"task": "show"}), desk({"task": "move", "by": 1})
    assert [FEATURE_NOISE in view["card"]["why"] for view in (first, second)] == [True, False]
    assert first["bulk"][0]["misled"] == 1


def test_a_command_that_is_sent_again_acts_once(ask, review):
    for _ in range(2):
        ask("decide", verdict="accept", id=0.5)
    assert len(review.decisions.cells) == 1


@pytest.mark.parametrize("fields", [{"row": 150}, {"row": [1]}, {"label": -1}, {"verdict": "maybe"}])
def test_an_impossible_command_is_refused(ask, fields):
    with pytest.raises(BadRequestError):
        ask("decide", **{"verdict": "accept"} | fields)
