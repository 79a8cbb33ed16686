import json

import numpy as np
import pytest

from tests.data.samples import read
from tests.review.planted import TRUE, audited
from trisjfsc import audit_labels
from trisjfsc.data import from_arrays
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.identity import Identity
from trisjfsc.review.queue import Queue, Turn
from trisjfsc.ui.kept import DECISIONS, Store
from trisjfsc.ui.live.channels import BadRequestError
from trisjfsc.ui.suspects.cards import FEATURE_NOISE, Cards
from trisjfsc.ui.suspects.desk import ReviewDesk
from trisjfsc.ui.suspects.review import Review


@pytest.fixture
def review():
    return Review(Store(), Identity(audited()[0]))


@pytest.fixture
def ask(review):
    data, audit = audited()
    desk = ReviewDesk(Queue(data, audit), review)
    desk({"task": "show"})
    return lambda task, **fields: desk({"task": task, **fields})


def test_suspects_come_worst_first_and_accepting_them_restores_the_truth(ask, review):
    titles = [ask("show")["card"]["title"], *(ask("decide", verdict="accept")["card"]["title"] for _ in range(4))]
    assert titles == ["Line 14", "Line 24", "Line 34", "Line 44", "Line 64"]
    view = ask("decide", verdict="accept")
    assert view["progress"]["found"] == "Errors in your last 5 checks: 5."
    assert view["effect"].startswith("5 changes to the file, in 5 rows")
    np.testing.assert_array_equal(review.decisions.corrected(audited()[0]), TRUE)


def test_undo_returns_to_the_row(ask, review):
    ask("decide", verdict="reject")
    card = ask("undo")["card"]
    assert (card["row"], card["suggestions"][0]["state"], review.decisions.cells) == (10, "open", {})


def desk_with_many_flags(store=None, audited=None):
    """A fifth of all cells is turned round. With the ``store`` of another desk, it is as after a reload."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((300, 2))
    true = (X > 0).astype(float)
    data = from_arrays(X, np.abs(true - (rng.random(X.shape) < 0.2)))
    review = Review(store or Store(), Identity(data))
    review.audited = audited
    desk = ReviewDesk(Queue(data, audit_labels(data)), review)
    return (lambda task, **fields: desk({"task": task, **fields})), review, true


def answered(ask, true, count):
    for _ in range(count):
        card = ask("show")["card"]
        adds = next(each["adds"] for each in card["suggestions"] if each["label"] == card["label"])
        view = ask("decide", verdict="accept" if true[card["row"], card["label"]] == adds else "reject")
    return view


def test_chances_and_counts_come_only_after_checks():
    ask, _, true = desk_with_many_flags()
    first = ask("show")
    assert first["card"]["suggestions"][0]["chance"] is None
    assert "missing" not in first["labels"][0]
    later = answered(ask, true, 10)
    assert later["card"]["suggestions"][-1]["chance"] > 0.5
    assert later["progress"]["outlook"].startswith("Errors left: about")


def test_a_bulk_change_needs_a_spot_check_states_its_effect_and_is_one_step():
    ask, review, true = desk_with_many_flags()
    data = review.identity.data
    ask("show"), ask("spot_check")
    assert answered(ask, true, 29)["sample"]["result"] is None
    with pytest.raises(BadRequestError, match="needs a spot check"):
        ask("accept_all")
    result = answered(ask, true, 1)["sample"]["result"]
    assert "of 30 random flags were right" in result["summary"]
    assert ask("accept_all")["progress"]["last"] == ask("undo")["progress"]["last"]
    assert len(review.decisions.cells) == 30
    ask("accept_all")
    corrected = review.decisions.corrected(data)
    assert corrected.sum(axis=0).tolist() == [label[-1] for label in result["labels"]]
    assert (corrected != true).sum() < 0.5 * (true != data.Y).sum()


def test_a_spot_check_goes_on_after_a_reload_and_speaks_for_the_same_flags():
    ask, review, true = desk_with_many_flags()
    ask("show"), ask("filter", label=1), ask("spot_check")
    before = answered(ask, true, 12)
    store = Store()
    store.take_report(
        {"number": 1, "items": [[DECISIONS, *item] for item in review.store.items(DECISIONS).items()]},
    )
    assert desk_with_many_flags(store, "another seed")[0]("show")["sample"] is None
    resumed = desk_with_many_flags(store)[0]
    after = resumed("show")
    assert (after["filter"], after["sample"]["decided"]) == ({"label": 1, "mode": "sampled"}, 12)
    assert after["card"] == before["card"]
    result = answered(ask, true, 18)["sample"]["result"]
    assert result["count"] > 0
    assert answered(resumed, true, 18)["sample"]["result"] == result


def test_a_spot_check_outlasts_a_look_at_another_label():
    ask, _, true = desk_with_many_flags()
    ask("show"), ask("spot_check")
    before = answered(ask, true, 3)
    assert ask("filter", label=0)["filter"] == {"label": 0, "mode": "ranked"}
    after = ask("filter", mode="sampled")
    assert (after["filter"], after["card"]) == (before["filter"], before["card"])


@pytest.mark.parametrize("fields", [[None, [], []], [None, [1], [2]], [None, [600], [600]], [2, [1], [1]], [0, 1, 1]])
def test_a_damaged_spot_check_is_not_taken_up(fields):
    ask, review, _ = desk_with_many_flags()
    ask("show"), ask("spot_check")
    review.store.write(DECISIONS, review.identity.file, "", {"sample": json.dumps([review.kept.sample.audit, *fields])})
    view = ask("show")
    assert (view["sample"], view["filter"]["mode"]) == (None, "ranked")


def test_flags_that_were_mostly_wrong_cannot_be_accepted():
    ask, review, _ = desk_with_many_flags()
    ask("show"), ask("spot_check")
    assert not answered(ask, review.identity.data.Y, 30)["sample"]["result"]["helps"]
    with pytest.raises(BadRequestError):
        ask("accept_all")


def test_the_card_in_view_stays_while_the_audit_learns(ask, review):
    ask("move", by=1)
    queue = Queue(*audited())
    review.change(review.decisions.after(queue.deciding(review.decisions, [(10, 0), (40, 1)], accept=False)), "")
    assert ask("show")["card"]["row"] == 20


def test_the_card_shows_the_raters_votes():
    rows = [
        f"{item},{name},{item % 7},{int(item % 7 > 3 or name == 'Cy')},{item % 2}"
        for item in range(40)
        for name in ("Ann", "Bo", "Cy")
    ]
    data = read({"votes.csv": "\n".join(["item,rater,size,a,b", *rows]).encode()}, labels=["a", "b"], key="item")
    card = Cards(Queue(data, audit_labels(data))).card(Turn(0, (0,)), 0, Decisions())
    assert card["why"][-1] == "Votes: yes from 'Cy'; no from 'Ann', 'Bo'."


def test_a_similar_row_can_be_edited_and_the_queue_goes_on_where_it_was(ask, review):
    near = ask("move", by=1)["card"]["similar"][0]["row"]
    before = ask("open", row=near)["card"]["tags"]
    assert set(ask("edit", label=2)["card"]["tags"]) == set(before) ^ {2}
    assert ask("move", by=-1)["card"]["row"] == 20


def test_the_filter_keeps_to_a_label_or_to_the_decisions(ask):
    assert ask("filter", label=1)["card"]["row"] == 20
    assert ask("decide", verdict="accept")["card"]["row"] == 40
    assert [each["row"] for each in ask("filter", mode="decided")["list"]] == [20]


def test_a_suggestion_that_injected_feature_noise_may_have_caused_says_so(review):
    data, audit = audited()
    desk = ReviewDesk(Queue(data, audit, np.arange(len(TRUE)) == 10), review)
    first, second = desk({"task": "show"}), desk({"task": "move", "by": 1})
    assert [FEATURE_NOISE in view["card"]["why"] for view in (first, second)] == [True, False]


def test_a_command_that_is_sent_again_acts_once(ask, review):
    for _ in range(2):
        ask("decide", verdict="accept", id=0.5)
    assert len(review.decisions.cells) == 1


@pytest.mark.parametrize("fields", [{"row": 150}, {"row": [1]}, {"label": -1}, {"verdict": "maybe"}])
def test_an_impossible_command_is_refused(ask, fields):
    with pytest.raises(BadRequestError):
        ask("decide", **{"verdict": "accept"} | fields)
