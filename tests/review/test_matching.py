"""A list of decisions, given with another version or reading of its file."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.data.samples import read
from tests.review.planted import GIVEN, LABELS, TRUE, WRONG, tickets
from trisjfsc.data import DataError, Source
from trisjfsc.review.decisions import Cell, Decision, Decisions
from trisjfsc.review.decisions_file import decisions_bytes, read_decisions
from trisjfsc.review.identity import Identity

STEP = {Cell(row, LABELS[label]): Decision(int(TRUE[row, label]), 0.9) for row, label in WRONG}
BY_ID = {(f"T-{cell.row:03}", cell.label): decision for cell, decision in STEP.items()}


def table(Y=GIVEN):
    return pd.read_csv(io.BytesIO(tickets(Y)), skiprows=2, dtype=str, keep_default_na=False)


def as_data(frame, labels="tags", **choices):
    return read({"a.csv": frame.to_csv(index=False).encode()}, labels=labels, **choices)


def taken_up(then, now, step=STEP):
    return read_decisions(Source("list.csv", decisions_bytes(Decisions(step), Identity(then))), Identity(now))


def by_id(found, frame):
    return {(frame["id"].iloc[cell.row], cell.label): decision for cell, decision in found.decided.items()}


def with_cell(frame, row, column, text):
    frame = frame.copy()
    frame.loc[row, column] = text
    return frame


def with_new_row(frame):
    new = pd.DataFrame([["T-999", "101.5", "2.2", "advice", "late;brand new"]], columns=frame.columns)
    return pd.concat([frame[:15], new, frame[15:]])


CHANGES = {
    "none": lambda frame: frame,
    "a typo mended": lambda frame: with_cell(frame, 5, "amount", "123.45"),
    "a row added": with_new_row,
    "rows deleted": lambda frame: frame.drop([0, 35]),
    "sorted": lambda frame: frame.sort_values("amount"),
    "a column added": lambda frame: frame.assign(weight=np.arange(len(frame)) % 7),
    "columns moved": lambda frame: frame[frame.columns[::-1]],
}


@pytest.mark.parametrize("roles", [{}, {"wish": "ignore", "delay": "words", "id": "ignore"}], ids=["", "other roles"])
@pytest.mark.parametrize("Y", [GIVEN, TRUE], ids=["original", "corrected"])
@pytest.mark.parametrize("change", CHANGES)
def test_each_decision_finds_its_own_row(change, Y, roles):
    frame = CHANGES[change](table(Y))
    found = taken_up(as_data(table()), as_data(frame, roles=roles))
    assert (by_id(found, frame), found.left_out) == (BY_ID, [])


def test_a_typo_that_had_changed_how_its_column_was_read_may_be_mended():
    then = as_data(with_cell(table(), 5, "amount", "12x.45"), roles={"amount": "category"})
    assert taken_up(then, as_data(table())).decided == STEP


def test_decisions_on_a_changed_or_deleted_row_are_named_and_go_to_no_other():
    frame = with_cell(table(), 20, "delay", "99").drop(30)
    found = taken_up(as_data(table()), as_data(frame))
    assert [(line.row, line.cell.label) for line in found.left_out] == [
        ("22 · T-020", "late"),
        ("32 · T-030", "refund"),
    ]
    assert by_id(found, frame) == {key: each for key, each in BY_ID.items() if key[0] not in ("T-020", "T-030")}


@pytest.mark.parametrize("seed", range(10))
def test_a_decision_never_goes_to_a_twin_with_other_labels(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"size": rng.integers(0, 300, 200), "a": rng.integers(0, 2, 200), "b": np.arange(200) % 2})
    edited = frame.drop(rng.choice(200, 5)).sample(frac=1, random_state=seed)
    # The chance names the row that a decision was made on.
    step = {Cell(row, "a"): Decision(1, row / 1000) for row in range(200)}
    found = taken_up(as_data(frame, ["a", "b"]), as_data(edited, ["a", "b"]), step)
    assert len(found.decided) + len(found.left_out) == 200
    assert found.left_out
    for cell, decision in found.decided.items():
        assert edited.iloc[cell.row].tolist() == frame.iloc[round(1000 * decision.chance)].tolist()


def test_a_list_is_refused_by_other_rows_and_by_labels_that_mean_the_opposite():
    frame = (
        table()
        .assign(a=np.where(GIVEN[:, 0], "up", "down"), b=np.where(GIVEN[:, 1], "up", "down"))
        .drop(columns="tags")
    )
    then, step = as_data(frame, ["a", "b"], label_values={"up": 1, "down": 0}), {Cell(3, "a"): Decision(1)}
    for now in (
        as_data(frame, ["a", "b"], label_values={"up": 0, "down": 1}),
        as_data(frame.assign(amount=frame["amount"][::-1].to_numpy()), ["a", "b"], label_values={"up": 1, "down": 0}),
    ):
        with pytest.raises(DataError, match="belongs to other data"):
            taken_up(then, now, step)


def test_a_label_that_needed_a_meaning_may_be_mended():
    frame = (
        table().assign(a=np.where(GIVEN[:, 0], "yes", "no"), b=np.where(GIVEN[:, 1], "yes", "no")).drop(columns="tags")
    )
    then = as_data(with_cell(frame, 5, "a", "yse"), ["a", "b"], label_values={"yse": 1})
    step = {Cell(3, "a"): Decision(1)}
    assert taken_up(then, as_data(frame, ["a", "b"]), step).decided == step
