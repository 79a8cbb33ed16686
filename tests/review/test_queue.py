import numpy as np

from tests.review.planted import TRUE, WRONG, audited
from trisjfsc import Noise
from trisjfsc.data import from_arrays
from trisjfsc.review.clues import Clues
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.injected import audit_with_noise
from trisjfsc.review.queue import Queue

NONE = Decisions()


def flags(queue, decisions=NONE):
    return list(map(tuple, np.argwhere(queue.after(decisions).audit.flagged)))


def test_accepting_the_queue_restores_the_planted_tags():
    queue = Queue(*audited())
    turns = queue.after(NONE).turns(5, np.ones(TRUE.shape, dtype=bool))
    assert turns == [(row, (label,)) for row, label in WRONG]
    accepted, rejected = (NONE.after(queue.deciding(NONE, WRONG, accept=accept)) for accept in (True, False))
    np.testing.assert_array_equal(accepted.corrected(queue.data), TRUE)
    np.testing.assert_array_equal(rejected.corrected(queue.data), queue.data.Y)
    assert not queue.waiting(rejected)


def test_only_checks_teach_and_a_corrected_file_keeps_none():
    queue = Queue(*audited())
    checks, on_faith = (
        NONE.after(queue.deciding(NONE, WRONG[:3], accept=True, checked=each)) for each in (True, False)
    )
    before, taught, untaught = (queue.after(each).chance[WRONG[4]] for each in (NONE, checks, on_faith))
    assert before == untaught < taught
    assert flags(queue, on_faith) == WRONG[3:]
    step = checks.cells | queue.deciding(NONE, WRONG[3:], accept=False)
    assert Decisions.taken_up(step, queue.data) == step
    corrected = queue.data.with_labels(checks.corrected(queue.data))
    assert {each.questioned for each in Decisions.taken_up(step, corrected).values()} == {None}


def test_an_edit_that_is_turned_back_leaves_a_decision_only_on_a_suspect():
    queue, decisions = Queue(*audited()), NONE
    for cell in [(0, 0), (0, 0), (10, 0), (10, 0)]:
        decisions = decisions.after(queue.toggling(decisions, *cell, asked=cell in WRONG))
    assert {cell.row: decision.value for cell, decision in decisions.cells.items()} == {10: queue.data.Y[10, 0]}


def test_accepted_injected_noise_stays_out_of_the_file():
    data = audited()[0].with_labels(TRUE)
    result = audit_with_noise(data, Noise("label", 0.1), 0)
    queue = Queue(data, result.audit)
    accepted = NONE.after(queue.deciding(NONE, flags(queue), accept=True))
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
