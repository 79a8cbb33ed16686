import numpy as np

from tests.review.planted import TRUE, WRONG, audited
from trisjfsc import Noise
from trisjfsc.data import from_arrays
from trisjfsc.review.clues import Clues
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.injected import audit_with_noise
from trisjfsc.review.queue import Filter, Queue, still_open

NONE = Decisions()


def cells(table):
    return sorted(zip(table["row"], table["label"], strict=True))


def test_accepting_the_queue_restores_the_planted_tags():
    queue = Queue(*audited(), NONE)
    listing = queue.listing(NONE, Filter())
    assert cells(listing) == WRONG
    assert listing["chance"].is_monotonic_decreasing
    assert cells(queue.listing(NONE, Filter(label=1))) == [(20, 1), (40, 1)]
    accepted, rejected = (NONE.after(queue.deciding(listing, accept=accept)) for accept in (True, False))
    np.testing.assert_array_equal(accepted.corrected(queue.data), TRUE)
    np.testing.assert_array_equal(rejected.corrected(queue.data), queue.data.Y)
    assert still_open(queue.suspects(rejected), 0.5).empty


def test_a_new_audit_does_not_ask_again_unless_the_decision_is_taken_back():
    first = Queue(*audited(), NONE)
    taught = NONE.after(first.deciding(first.listing(NONE, Filter(label=1)), accept=False))
    second = Queue(first.data, audit_with_noise(first.data, Noise(), 0, taught).audit, taught)
    assert (first.n_unlearned(taught), second.n_unlearned(taught)) == (2, 0)
    assert second.listing(taught, Filter(label=1, least_chance=0.05))["row"].isin([20, 40]).sum() == 0
    assert cells(second.listing(taught, Filter(decided=True))) == [(20, 1), (40, 1)]
    assert cells(second.listing(taught.undone(), Filter(label=1))) == [(20, 1), (40, 1)]


def test_an_edit_that_is_turned_back_leaves_a_decision_only_on_a_suspect():
    queue, decisions = Queue(*audited(), NONE), NONE
    for cell in [(0, 0), (0, 0), (10, 0), (10, 0)]:
        decisions = decisions.after(queue.toggling(decisions, *cell))
    assert {cell.row: decision.value for cell, decision in decisions.cells.items()} == {10: queue.data.Y[10, 0]}


def test_accepted_injected_noise_stays_out_of_the_file():
    data = audited()[0].with_labels(TRUE)
    result = audit_with_noise(data, Noise("label", 0.1), 0, NONE)
    queue = Queue(data, result.audit, NONE)
    accepted = NONE.after(queue.deciding(queue.listing(NONE, Filter()), accept=True))
    assert len(accepted.cells) > result.wrong.sum() / 2
    assert result.found_tags().startswith(f"Found {len(accepted.cells)} of {result.wrong.sum()} injected")
    np.testing.assert_array_equal(accepted.corrected(data), TRUE)


def test_a_clue_gives_counts_that_can_be_checked():
    data = audited()[0]
    wishes = data.frame["wish"].to_numpy()
    others = np.delete(data.Y[:, 2], 30)[np.delete(wishes, 30) == wishes[30]]
    clue = Clues(data, data.Y).of(30, 2)[0]
    assert clue.sentence.startswith(
        f"{others.sum():.0f} of the {len(others)} other rows where 'wish' is '{wishes[30]}'"
    )
    assert Clues(data, data.Y).of(31, 2) == []


def test_other_tags_are_clues_only_where_they_are_trusted():
    Y = np.repeat(TRUE[:, :1], 2, axis=1).astype(float)
    row = int(Y[:, 0].argmax())
    Y[row, 1] = 0
    clues = Clues(from_arrays(np.random.default_rng(1).normal(size=(len(Y), 2)), Y), Y)
    assert "other rows tagged" in clues.of(row, 1)[0].sentence
    assert clues.of(row, 1, trust_tags=False) == []


def test_labels_that_nothing_bears_on_get_almost_no_clues():
    rng = np.random.default_rng(0)
    data = from_arrays(rng.normal(size=(200, 30)), rng.random((200, 6)) < 0.5)
    clues = Clues(data, data.Y)
    assert np.mean([bool(clues.of(row, label)) for row in range(50) for label in range(6)]) <= 0.02
