"""Which columns are the labels: the user's word comes first, then the XML's, then the data file's own."""

from dataclasses import dataclass, field, replace

import pandas as pd

from trisjfsc.data.choices import NONZERO, Choices
from trisjfsc.data.errors import DataError, LabelChoiceNeeded, other_labels
from trisjfsc.data.schema.labels import chosen_columns, column_finder, is_yes_no, spellings
from trisjfsc.data.schema.nested import with_objects_opened
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.proposal import SAYS_TAGS, doubt_about_count, holds_label_objects, propose
from trisjfsc.data.schema.tag_columns import are_tag_columns
from trisjfsc.data.spelling import is_missing, listing, plain, quoted
from trisjfsc.data.table import Table


@dataclass(frozen=True)
class LabelColumns:
    columns: list[str]
    notes: list[str] = field(default_factory=list)
    question: LabelChoiceNeeded | None = None
    is_users: bool = False  # and not declared by the file
    holds_tags: bool = False


def opened_for_choice(table: Table, choices: Choices) -> tuple[Table, Choices]:
    """The table with its objects opened, but for those that are chosen or may be labels; and exact names for these."""
    find, labels = column_finder(table), choices.labels
    if isinstance(labels, int):
        labels = tuple(chosen_columns(table, labels))
    named = {find(name) for name in ([labels] if isinstance(labels, str) else labels or [])}
    roles = tuple((find(name) or name, role) for name, role in choices.roles)
    named |= {name for name, role in (*roles, *table.roles.items()) if role != "number"} | {table.tag_column}

    def keeps(name: str, column: pd.Series) -> bool:
        is_named = name in named or name == labels or name in dict(roles)
        return is_named or (labels is None and holds_label_objects(name, column))

    return with_objects_opened(table, keeps), replace(choices, labels=labels, roles=roles)


def label_columns(table: Table, choices: Choices, label_lists: dict[str, list[str]]) -> LabelColumns:
    """A column that is given another role is no label."""
    others = {name for name, role in choices.roles if role != "tags"}
    choice = _choice(table, choices, label_lists, others)
    columns = [name for name in choice.columns if name not in others]
    if not columns:
        raise DataError(
            f"{table.name}: roles= gives another role to every label column ({listing(choice.columns)}). Take that "
            "back, or choose other labels.",
            remedies=[other_labels(table.frame)],
        )
    dropped = [name for name in choice.columns if name in others]
    notes = [f"Not taken as labels, as they were given another role: {listing(dropped)}."] if dropped else []
    holds_tags = columns == [table.tag_column] or (choice.is_users and _hold_tags(table.frame[columns], choices))
    return replace(choice, columns=columns, notes=[*choice.notes, *notes], holds_tags=holds_tags)


def _hold_tags(frame: pd.DataFrame, choices: Choices) -> bool:
    if frame.shape[1] > 1:
        return are_tag_columns(frame, choices.meanings)
    return not _holds_answers(frame.iloc[:, 0], choices)


def _holds_answers(column: pd.Series, choices: Choices) -> bool:
    """Whether a lone label column is one label, and not a column of tags."""
    if is_yes_no(column):
        return not _has_leading_zeros(column)
    values = [text for text in spellings(column) if not is_missing(text)]
    if choices.label_values == NONZERO:
        return all(map(looks_numeric, values))
    return set(map(plain, values)) <= set(map(plain, choices.meanings))


def _has_leading_zeros(column: pd.Series) -> bool:
    return any(len(text) > 1 and text.isdigit() for text in spellings(column))


def _choice(table: Table, choices: Choices, label_lists: dict[str, list[str]], others: set[str]) -> LabelColumns:
    labels = choices.labels
    if (options := list(table.label_matrices)) and isinstance(table.labels, list) and labels in (None, *options):
        reason = f"The labels are taken from {quoted(options[0])}. {listing(options[1:])} could be labels too."
        question = LabelChoiceNeeded(f"{table.name}: {reason}", options, options[0], reason)
        return LabelColumns(table.labels, question=question if len(options) > 1 else None)
    if labels is not None:
        return LabelColumns(chosen_columns(table, labels), is_users=True)
    if label_lists:
        return _choice_of_xml(table, label_lists)
    if isinstance(table.labels, int):
        columns = chosen_columns(table, table.labels, f"-C {table.labels} in the header")
        doubt = doubt_about_count(table, table.labels)
        if doubt and not all(is_yes_no(table.frame[name]) for name in columns):
            raise doubt
        return LabelColumns(columns, [f"Warning: {doubt} Until then -C is obeyed."] if doubt else [], doubt)
    if table.labels:
        return LabelColumns(chosen_columns(table, table.labels, "the header"))
    if table.labels == []:
        raise DataError(f"{table.name}: no row has a label, so there is nothing to train on. Give labelled rows.")
    question = propose(table, others)
    tagged = [name for name, role in choices.roles if role == "tags"]
    if isinstance(question.proposed, str) and (SAYS_TAGS.fullmatch(question.proposed) or tagged == [question.proposed]):
        return LabelColumns([question.proposed], question=question, is_users=True)
    raise question


def _choice_of_xml(table: Table, label_lists: dict[str, list[str]]) -> LabelColumns:
    (xml, names), *others = label_lists.items()
    for other, other_names in others:
        if set(other_names) != set(names):
            raise DataError(f"{xml} and {other} name different labels. Give only the one for {table.name}.")
    named = set(chosen_columns(table, names, xml))
    columns = [name for name in table.frame.columns if name in named]
    count = table.labels
    if isinstance(count, int) and columns != list(
        table.frame.columns[slice(count) if count > 0 else slice(count, None)]
    ):
        return LabelColumns(
            columns, [f"{xml} and the header's -C {count} disagree on the labels. The XML is followed."]
        )
    return LabelColumns(columns)
