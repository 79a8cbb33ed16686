"""Which columns are the labels: the user's word comes first, then the XML's, then the data file's own."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from trisjfsc.data.errors import DataError, Note, Question, Remedy, other_labels
from trisjfsc.data.schema.columns import as_count, chosen_columns, column_finder, is_yes_no, spellings
from trisjfsc.data.schema.definition import CHOSEN, COLUMNS, NAMES, Labels
from trisjfsc.data.schema.edits import NONZERO, Edits
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.proposal.families import families, wording_of
from trisjfsc.data.schema.proposal.likely_labels import SAYS_TAGS, doubt_about_count, label_question
from trisjfsc.data.schema.roles import ID_NAME, PICTURE, WORD_ROLES
from trisjfsc.data.schema.tag_columns import are_tag_columns
from trisjfsc.data.spelling import folded, is_missing, listing, plain, quoted
from trisjfsc.data.table import Table

DECLARED = "The file says so."


def proposed_label_columns(
    table: Table, edits: Edits, label_lists: Mapping[str, list[str]]
) -> tuple[Labels, list[Note]]:
    """The form is COLUMNS, or NAMES for cells that hold several. A column that is given another role is no label."""
    others = {name for name, role in edits.roles if role != "tags"}
    labels, notes = _named(table, edits, label_lists, others)
    columns = [name for name in labels.columns if name not in others]
    if not columns:
        raise DataError(
            f"{table.name}: every label column is given another role ({listing(labels.columns)}). Take that back.",
            remedies=[other_labels(table.frame)],
        )
    if dropped := [name for name in labels.columns if name in others]:
        notes.append(Note(f"Not taken as labels, as they were given another role: {listing(dropped)}."))
    is_open = labels.reason == CHOSEN or labels.form == NAMES  # a file that declares labels gives each a column
    form = NAMES if columns == [table.tag_column] or (is_open and _hold_tags(table.frame[columns], edits)) else COLUMNS
    meanings, are_counts = tuple(edits.meanings.items()), edits.label_values == NONZERO
    return replace(labels, columns=tuple(columns), form=form, meanings=meanings, are_counts=are_counts), notes


def _hold_tags(frame: pd.DataFrame, edits: Edits) -> bool:
    if frame.shape[1] > 1:
        return are_tag_columns(frame, edits.meanings)
    texts = spellings(frame.iloc[:, 0])
    if is_yes_no(frame.iloc[:, 0]):
        return any(len(text) > 1 and text.isdigit() for text in texts)  # such as 001, a vector
    values = [text for text in texts if not is_missing(text)]
    if edits.label_values == NONZERO:
        return not all(map(looks_numeric, values))
    return not set(map(plain, values)) <= set(map(plain, edits.meanings))


def _named(
    table: Table, edits: Edits, label_lists: Mapping[str, list[str]], others: set[str]
) -> tuple[Labels, list[Note]]:
    labels, declared, matrices = edits.labels, table.labels, table.label_matrices
    if matrices and isinstance(declared, list) and labels in (None, *matrices):
        return _of_matrix(tuple(declared), matrices, is_chosen=labels is not None), []
    if labels is not None:
        return Labels(tuple(_question_columns(table, labels) or chosen_columns(table, labels)), reason=CHOSEN), []
    if label_lists:
        return _named_by_xml(table, label_lists)
    if isinstance(declared, int):
        columns = tuple(chosen_columns(table, declared, by=f"-C {declared} in the header"))
        if not (doubt := doubt_about_count(table, declared)):
            return Labels(columns, reason=DECLARED), []
        if not all(is_yes_no(table.frame[name]) for name in columns):
            raise doubt
        note = Question(f"{doubt.reason} Until you choose, -C is obeyed.", Remedy("Take those", "labels", -declared))
        return Labels(columns, is_guess=True, reason=doubt.reason), [note]
    if declared:
        return Labels(tuple(chosen_columns(table, declared, by="the header")), reason=DECLARED), []
    if declared == []:
        raise DataError(f"{table.name}: no row has a label, so there is nothing to train on. Give labelled rows.")
    return _guessed(table, edits, others), []


def _guessed(table: Table, edits: Edits, others: set[str]) -> Labels:
    """Raises LabelChoiceNeeded, unless the columns leave little doubt."""
    rich = {name for name, role in (table.roles | dict(edits.roles)).items() if role in (*WORD_ROLES, PICTURE)}
    others = others | rich
    rest = tuple(name for name in table.frame if name not in others and not ID_NAME.search(name))
    if rich and rest and all(is_yes_no(table.frame[name]) for name in rest):
        return Labels(rest, is_guess=True, reason="Beside the text or the pictures, they are all that there is.")
    question = label_question(table, others, edits.shapes)
    tagged = [name for name, role in edits.roles if role == "tags"]
    if isinstance(name := question.proposed, str) and (SAYS_TAGS.fullmatch(name) or tagged == [name]):
        return Labels((name,), NAMES, is_guess=True, reason=question.reason)
    raise question


def _question_columns(table: Table, wording: object) -> list[str]:
    """The columns of the one question that has this wording, or these words in it, if no column has that name."""
    if not isinstance(wording, str) or column_finder(table)(wording):
        return []
    asked = {folded(wording_of(name)): [name] for name in table.frame if wording_of(name) != name}
    asked |= {folded(family.wording): family.columns for family in families(table)}
    words = folded(wording)
    partly = [columns for whole, columns in asked.items() if " " in words and words in whole]
    wide = [columns for columns in partly if len(columns) > 1] or partly
    return (asked.get(words) or (wide[0] if len(wide) == 1 else [])) if words else []


def _of_matrix(columns: tuple[str, ...], matrices: tuple[str, ...], is_chosen: bool) -> Labels:
    reason = f"The labels are taken from {quoted(matrices[0])}."
    if len(matrices) == 1:
        return Labels(columns, reason=reason)
    reason += f" {listing(matrices[1:])} could be labels too."
    return Labels(columns, is_guess=not is_chosen, matrices=matrices, reason=reason)


def _named_by_xml(table: Table, label_lists: Mapping[str, list[str]]) -> tuple[Labels, list[Note]]:
    (xml, names), *others = label_lists.items()
    for other, other_names in others:
        if set(other_names) != set(names):
            raise DataError(f"{xml} and {other} name different labels. Give only the one for {table.name}.")
    named, count, notes = set(chosen_columns(table, names, by=xml)), table.labels, []
    columns = [name for name in table.frame.columns if name in named]
    if isinstance(count, int) and count != as_count(columns, table.frame.columns.tolist()):
        notes.append(Note(f"{xml} and the header's -C {count} disagree on the labels. The XML is followed."))
    return Labels(tuple(columns), reason="The XML file says so."), notes
