"""The whole question to which some label columns belong: its other columns, its codes, and who skipped it."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.schema.columns import is_empty, is_yes_no, spellings
from trisjfsc.data.schema.definition import BY_BLOCK, BY_COLUMN, CHOSEN, COLUMNS, NAMES, Labels
from trisjfsc.data.schema.edits import AS_ABSENT, AS_UNKNOWN, NONZERO, Edits
from trisjfsc.data.schema.proposal.families import (
    SURELY_A_QUESTION,
    Family,
    families,
    joined_column,
    option_names,
    repeated_headers,
    stem_of,
    write_ins,
)
from trisjfsc.data.schema.proposal.label_forms import proposed_form
from trisjfsc.data.schema.proposal.meanings import Meanings, proposed_meanings
from trisjfsc.data.schema.proposal.raters import rater_blocks, rater_columns
from trisjfsc.data.schema.reading.labels import label_cells
from trisjfsc.data.schema.roles import IGNORED, Role
from trisjfsc.data.spelling import BLANK, counted, folded, is_missing, listing, plain, quoted, truth
from trisjfsc.data.table import Table

_ASKS = re.compile(r"\?|all that apply|choice=|___|selected choice", re.IGNORECASE)
_NONE_OF_THESE = re.compile(r"(none|nothing|neither|keine?s?|aucune?|ningun[oa])( of .*| de .*)?", re.IGNORECASE)
_AGAIN = "It holds the labels again, and would give them away."


def whole_question(table: Table, labels: Labels, edits: Edits) -> tuple[Labels, dict[str, Role], list[Note]]:
    """The labels with all their columns and the meanings of their answers; and the roles that this settles."""
    frame, columns, others = table.frame, list(labels.columns), dict(edits.roles)
    if labels.reason != CHOSEN and labels.form != NAMES:  # the file declares them
        return labels, {}, []
    repeats = repeated_headers(frame).get(columns[0], [])
    if set(columns) <= set(repeats):
        note = Note(f"The {len(repeats):,} columns called {quoted(columns[0])} are one list of tags.")
        return replace(labels, columns=tuple(name for name in repeats if name not in others), form=NAMES), {}, [note]
    if len(columns) > 1 and rater_columns(frame[columns]) == columns:
        return replace(labels, form=NAMES, votes=BY_COLUMN), {}, []
    if (meanings := proposed_meanings(frame[columns])) is not None:
        if blocks := rater_blocks(columns):
            labels, notes = _with_meanings(table, labels, meanings) if meanings.values else (labels, [])
            return replace(labels, columns=blocks[0], form=NAMES, tags=blocks[1], votes=BY_BLOCK), {}, notes
        is_lone_word = len(columns) == 1 and not meanings.is_sure
        if meanings.values and not labels.are_counts and not is_lone_word:
            labels, notes = _with_meanings(table, labels, meanings)
            return labels, {}, notes
    elif labels.form == NAMES and len(columns) == 1 and not labels.are_meant:
        return _split_columns(table, labels, others)
    return labels, {}, []


def with_companions(
    table: Table, labels: Labels, Y: Floats, given: Collection[str]
) -> tuple[Labels, dict[str, Role], list[Note]]:
    """Finds the other columns of the labels' question, which are no features. ``Y`` has a row for each of the table."""
    spelled_out = Role(IGNORED, "It belongs to the labels' own question.")
    roles = {name: spelled_out for name in write_ins(table.frame, labels.columns) if name not in given}
    if labels.form != COLUMNS or len(labels.columns) < 2 or not table.untyped:
        return labels, roles, []
    beside = table.holder(labels.columns[0]).frame.columns
    among = beside.intersection(table.frame.columns).difference(labels.columns, sort=False).tolist()
    if (joined := joined_column(table.frame, labels.columns, Y == 1, among)) is None:
        return labels, roles, []
    [name] = joined.columns
    text = f"{quoted(name)} lists the labels again. A corrected file updates both"
    if name in given:
        return replace(labels, joined=joined), roles, [Note(f"{text}.")]
    note = Note(f"{text}, and it is no feature.")
    return replace(labels, joined=joined), roles | {name: Role(IGNORED, _AGAIN)}, [note]


def with_skipped(table: Table, labels: Labels, Y: Floats, edits: Edits) -> tuple[Labels, list[Note]]:
    """A row without any answer may mean "none of these", or that the person skipped the question."""
    if edits.skipped is not None:
        return replace(labels, skipped_is_unknown=edits.skipped == AS_UNKNOWN), []
    is_ticked = labels.form == COLUMNS and labels.blank_is_absent == labels.columns
    is_numbered = SURELY_A_QUESTION.search(stem_of(labels.columns))
    is_asked = _ASKS.search(labels.columns[0]) or (labels.form == COLUMNS and ("", 0) in labels.meanings)
    is_settled = labels.votes or labels.verdict or "" in edits.meanings
    if is_settled or not edits.shapes or not (is_asked or (is_ticked and is_numbered)):
        return labels, []
    if not (is_blank := (Y == 0).all(axis=1)).any() or is_blank.all():
        return labels, []
    rows = f"{counted(is_blank.sum(), 'row')} gave no answer to the labels' question"
    if any(map(_NONE_OF_THESE.fullmatch, option_names(labels.names))):
        why = "although it has an option for none"
    elif _skipped_others(table, labels, is_blank):
        why = "and left much else blank"
    else:
        remedy = Remedy("Take them as skipped, with unknown labels", "skipped", AS_UNKNOWN)
        return labels, [Question(f"{rows}. That is taken to mean none of these.", remedy)]
    remedy = Remedy("Take it to mean none of these", "skipped", AS_ABSENT)
    question = Question(f"{rows}, {why}. They are taken to have skipped it, so their labels are unknown.", remedy)
    return replace(labels, skipped_is_unknown=True), [question]


def present_in(table: Table, family: Family) -> Bools:
    meanings = tuple(family.meanings.values.items())
    return np.asarray(proposed_form(table, Labels(tuple(family.columns), meanings=meanings))[1] == 1)


def _with_meanings(table: Table, labels: Labels, meanings: Meanings) -> tuple[Labels, list[Note]]:
    """What the user said of some values stands."""
    said = {plain(value) for value, _ in labels.meanings}
    own = {value: meaning for value, meaning in meanings.values.items() if plain(value) not in said}
    if said and all(not value or truth(value) is not None for value in own):
        return labels, []
    values = own | dict(labels.meanings)
    labels = replace(labels, form=COLUMNS, meanings=tuple(sorted(values.items())))
    text = f"The labels' answers are read thus: {meanings._replace(values=values)}."
    if meanings.is_sure:
        return labels, [Note(text)]
    remedies = [Remedy("Say what the values mean", "label_values", None, labels.columns[0], tuple(values))]
    has_zeros = "0" in map(plain, values) or table.frame[list(labels.columns)].isin(BLANK).any(axis=None)
    if has_zeros and all(value.isdigit() for value in map(plain, values)):
        remedies.insert(0, Remedy("Take them as counts", "label_values", NONZERO, labels.columns[0]))
    if {"1", "2"} <= set(map(plain, values)):
        swapped = {value: None if meaning is None else 1 - meaning for value, meaning in values.items()}
        remedies.insert(0, Remedy("Swap yes and no", "label_values", swapped, labels.columns[0]))
    return labels, [Question(text, *remedies)]


def _split_columns(table: Table, labels: Labels, given: Collection[str]) -> tuple[Labels, dict[str, Role], list[Note]]:
    """A column for each option says the same as the list, and leaves no doubt where an option ends."""
    frame, [name] = table.frame, labels.columns
    words = folded(" ".join(spellings(frame[name], 1000)))
    namesakes = [
        other
        for other, column in frame.items()
        if folded(other) in words and is_yes_no(column) and not is_empty(column)
    ]
    for family in [*families(table), Family("", namesakes, Meanings({}))] if table.untyped else []:
        if len(family.columns) < 2 or not set(family.columns).isdisjoint(given):
            continue
        with suppress(DataError):
            present = present_in(table, family)
            if (joined := joined_column(frame, family.columns, present, [name])) is None:
                continue
            cells = label_cells(table, joined, joined.separator, joined.style)
            listed = np.array([[tag in (content or ()) for tag in joined.tags] for content in cells.contents])
            if not np.array_equal(listed[cells.codes], present):
                note = Note(f"{listing(family.columns, 3)} are left out, as they say nearly the same as the labels.")
                return labels, dict.fromkeys(family.columns, Role(IGNORED, _AGAIN)), [note]
            meanings = tuple(sorted(family.meanings.values.items()))
            return replace(labels, columns=tuple(family.columns), form=COLUMNS, meanings=meanings), {}, []
    return labels, {}, []


def _skipped_others(table: Table, labels: Labels, is_blank: Bools) -> bool:
    """Whether these rows lack many of the answers that the other rows mostly gave."""
    gaps = []
    for name in [name for name in table.frame if name not in labels.columns][:300]:
        column = table.frame[name]
        lacks = (column.isna() | column.isin(list(filter(is_missing, spellings(column, 50))))).to_numpy()
        if lacks[~is_blank].mean() < 0.3 and lacks.any():
            gaps.append(lacks[is_blank].mean() - lacks[~is_blank].mean())
    return sum(gap > 0.4 for gap in gaps) >= max(len(gaps) / 4, 1) and is_blank.sum() > 2
