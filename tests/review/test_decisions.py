import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.data.samples import read
from tests.review.planted import tickets
from trisjfsc import Schema
from trisjfsc.data import DataError, Source, from_arrays
from trisjfsc.review.decisions import Cell, Decision, Decisions, effect
from trisjfsc.review.decisions_file import decisions_bytes, read_decisions
from trisjfsc.review.identity import Identity

STORED = Path(__file__).with_name("stored")
DATA = read({"pets.csv": (STORED / "pets.csv").read_bytes()}, labels="tags")
STEP = {Cell(0, "dog"): Decision(1, 0.9, 0), Cell(1, "cat"): Decision(0, 0.625), Cell(2, "=wild"): Decision(0, 0.75)}
UNCHECKED = {cell: decision._replace(questioned=None) for cell, decision in STEP.items()}
WAITING = {Cell(4, "cat"): Decision(1, 0.6)}
DECISIONS = Decisions().after(STEP)
LIST = (STORED / "decisions-2.csv").read_bytes()


def listed(content, data=DATA):
    return read_decisions(Source("list.csv", content), Identity(data)).decided


def test_steps_are_undone_one_by_one():
    changed = DECISIONS.after({Cell(0, "dog"): Decision(0), Cell(1, "cat"): None})
    assert changed.after({Cell(1, "cat"): None}) is changed
    assert changed.undone().cells == STEP
    assert changed.undone().undone().undone().cells == {}


def test_the_effect_counts_what_changes():
    assert effect(DECISIONS, DATA) == "2 changes to the file, in 2 rows: 1 added, 1 removed. 1 confirmed as given."
    assert (DECISIONS.corrected(DATA) != DATA.Y).sum() == 2


def test_a_decision_on_injected_noise_counts_only_while_that_is_shown():
    shown = 1 - DATA.Y
    decisions = Decisions().after({Cell(0, "dog", injected=True): Decision(1)})
    np.testing.assert_array_equal(decisions.corrected(DATA), DATA.Y)
    assert effect(decisions, DATA, shown).startswith("No change to the file. 1 decision on injected noise")
    assert np.nansum(decisions.truth(DATA, shown)) == 1
    assert listed(decisions_bytes(decisions, Identity(DATA))) == {}


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_list_is_read(version):
    assert listed((STORED / f"decisions-{version}.csv").read_bytes()) == (STEP if version > 1 else UNCHECKED)


def test_what_we_write_is_the_stored_list_with_the_schema_on_one_line():
    ours = decisions_bytes(DECISIONS, Identity(DATA), STEP | WAITING)
    written, stored = (pd.read_csv(io.BytesIO(content)) for content in (ours, LIST))
    pd.testing.assert_frame_equal(written.drop(columns="schema"), stored.drop(columns="schema"))
    for table in (written, stored):  # compressed bytes may differ between platforms
        assert list(map(Schema.unpacked, table["schema"].dropna())) == [DATA.schema.outline()]


def test_the_stored_list_finds_its_rows_and_waiting_suggestions_in_a_sorted_file():
    head, *rows = (STORED / "pets.csv").read_bytes().splitlines()
    data = read({"pets.csv": b"\n".join([head, *rows[::-1]])}, labels="tags")
    found = read_decisions(Source("list.csv", LIST), Identity(data))
    for now, then in ((found.decided, STEP), (found.waiting, WAITING)):
        assert now == {cell._replace(row=5 - cell.row): decision for cell, decision in then.items()}


def test_a_waiting_suggestion_that_was_decided_in_a_spreadsheet_counts():
    assert listed(LIST.replace(b"waiting,0,,", b"waiting,0,0,")) == STEP | {Cell(4, "cat"): Decision(0, 0.6)}


def test_a_list_that_a_spreadsheet_sorted_and_saved_is_read():
    head, *lines = LIST.decode().replace(",", ";").replace("0.", "0,").splitlines()
    assert listed("\n".join([head, *lines[::-1], ";;;"]).encode("utf-16")) == STEP


def test_a_list_that_was_touched_up_by_hand_is_read():
    head, *lines = LIST.decode().splitlines()
    touched = "\n".join([head.upper(), "  ", *(line.replace(",1,", ",1.0,").replace(",", ", ") for line in lines)])
    assert listed(touched.encode()) == STEP


def test_a_label_keeps_the_space_in_front_of_its_name():
    data = from_arrays(DATA.X, DATA.Y, label_names=[" cat", "cat", "dog"])
    step = {Cell(0, " cat"): Decision(1, 0.9)}
    assert listed(decisions_bytes(Decisions().after(step), Identity(data)), data) == step


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a list of decisions"),
        (bytes(range(256)), "not a list of decisions"),
        (tickets(), "not a list of decisions"),
        (LIST[:-12], "line 5 is cut short"),
        (LIST.replace(b"decisions 2", b"decisions 3"), "Upgrade trisjfsc"),
        (LIST.replace(b"added,0,1", b"added,0,yes"), "line 2: decided must be 0 or 1"),
        (LIST.replace(b"0.9,1,1,", b"0.9,1,2,"), "line 2: .* must stay as they were written"),
        (LIST + LIST.splitlines()[1].replace(b"added,0,1", b"added,0,0"), "line 6: an earlier line"),
    ],
    ids=["empty", "binary", "data", "cut", "newer", "word", "moved", "conflict"],
)
def test_a_bad_list_is_refused_with_its_cause(content, message):
    with pytest.raises(DataError, match=message):
        listed(content)
