"""Proposing a schema for a raw table. Every guess about what its columns mean is made in this package."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from trisjfsc.data.errors import DataError, Question, Remedy
from trisjfsc.data.schema.columns import chosen_columns, column_finder
from trisjfsc.data.schema.definition import CHOSEN, COLUMNS, NAMES, Column, Labels, Nested, Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.keys import item_numbers, merged, merged_labels
from trisjfsc.data.schema.marks import mark
from trisjfsc.data.schema.proposal.groups import with_group
from trisjfsc.data.schema.proposal.label_columns import DECLARED, proposed_label_columns
from trisjfsc.data.schema.proposal.label_forms import proposed_form
from trisjfsc.data.schema.proposal.likely_labels import holds_label_objects
from trisjfsc.data.schema.proposal.nested import proposed_vectors, with_objects_opened
from trisjfsc.data.schema.proposal.roles import Role, key_question, proposed_roles, summary_column
from trisjfsc.data.schema.proposal.types import proposed_types
from trisjfsc.data.schema.reading.nested import opened
from trisjfsc.data.schema.roles import CATEGORY, CHOSEN_ROLES, ID, IGNORED, LABEL, NUMBER, TAGS, is_often_skipped
from trisjfsc.data.spelling import as_text, quoted
from trisjfsc.data.table import Table


def propose(table: Table, edits: Edits, label_lists: Mapping[str, list[str]] | None = None) -> Schema:
    """The likeliest schema that follows the user's edits. ``label_lists`` are the names in each XML file.

    Raises
    ------
    LabelChoiceNeeded
        If neither the files nor the edits say which columns are labels.
    DataError
        If the edits do not fit the table, or a column can be read in no way.
    """
    table, exact, objects = _opened_for_labels(table, edits)
    labels, notes = proposed_label_columns(table, exact, label_lists or {})
    table, chosen, nested = _opened_features(table, exact, labels)
    key = chosen_columns(table, edits.key, "key")[0] if edits.key is not None else None
    if key in labels.columns:
        raise DataError(f"{table.name}: {quoted(key)} cannot be both the key and a label. Choose another key.")
    declared = {name: role for name, role in table.roles.items() if name not in labels.columns}
    given = declared | chosen
    table.refuse_faults(name for name in table.frame if given.get(name) != IGNORED)
    typed = proposed_types(table, labels.columns, given if table.untyped else chosen)
    labels, Y, form_notes = proposed_form(table, labels, key)
    notes += typed.notes + form_notes

    known = {name: Role(role, DECLARED) for name, role in declared.items()}
    known |= {name: Role(role, CHOSEN) for name, role in chosen.items()}
    if labels.reason == CHOSEN and labels.form == COLUMNS and typed.frame.shape[1] > 1:
        summary = summary_column(table.frame, labels.columns, Y)
        if summary is not None and summary not in known:
            known[summary] = Role(IGNORED, "It sums up the labels.")
            notes.append(_summary_question(summary))
    items = item_numbers(table.frame, key)
    features = merged(typed.frame, items, key)[0]
    if labels.form == NAMES and key is None:
        notes += key_question(features, Y)
    elif labels.form == NAMES and len(features) < len(Y) and Y.shape[1] > 1 and (merged_labels(Y, items) == 1).all():
        raise DataError(
            f"{table.name}: every item has a row for every tag in {quoted(labels.columns[0])}. If another column "
            "says whether the tag applies, keep only the rows where it does."
        )
    for name in {key, table.key}.intersection(features).difference(known):
        if as_text(features[name].iloc[:1])[0].count(" ") <= 2:  # a text may be its own key
            known[str(name)] = Role(ID, "It is the key.")
    roles, role_notes = proposed_roles(table.name, features, known, is_typed=not table.untyped)
    roles, role_notes = with_group(table, features, roles, known, role_notes)

    columns = {column.name: _with_role(column, roles[column.name], features) for column in typed.columns}
    columns |= {
        name: Column(name, TAGS if labels.form == NAMES else LABEL, reason=labels.reason) for name in labels.columns
    }
    sheets = {part.sheet for part in table.parts}
    return Schema(
        columns=tuple(columns[name] for name in table.frame),
        labels=labels,
        nested=(*objects, *nested),
        key=key,
        joined_on=table.key,
        sheet=sheets.pop() if table.sheets and len(sheets) == 1 else None,
        omits_zeros=table.omits_zeros,
        edits=edits,
        notes=(*notes, *role_notes),
    )


def guessed_frame(table: Table) -> pd.DataFrame:
    """Rows to score where no schema is at hand. No column is refused, and nested ones stand both whole and opened."""
    flat = with_objects_opened(table, lambda *_: False)[0]
    for vectors in proposed_vectors(flat):
        with suppress(DataError):
            flat = opened(flat, [vectors])
    whole = table.frame.drop(columns=flat.frame.columns, errors="ignore")
    table = replace(flat, frame=pd.concat([flat.frame, whole], axis="columns"))
    table.refuse_faults(table.frame)
    typed = proposed_types(table, (), {}, is_strict=False)
    mark(typed.frame, Schema(tuple(typed.columns), omits_zeros=table.omits_zeros))
    return typed.frame


def _opened_for_labels(table: Table, edits: Edits) -> tuple[Table, Edits, list[Nested]]:
    """Objects are opened unless they are chosen or may be labels. The edits get the table's own names."""
    find, labels = column_finder(table), edits.labels
    if isinstance(labels, int):
        labels = tuple(chosen_columns(table, labels))
    roles = tuple((find(name) or name, role) for name, role in edits.roles)
    named = {find(name) or name for name in ([labels] if isinstance(labels, str) else labels or [])}
    named |= {*dict(roles), *(name for name, role in table.roles.items() if role != NUMBER)}

    def keeps(name: str, column: pd.Series) -> bool:
        return name in named or name == table.tag_column or (labels is None and holds_label_objects(name, column))

    opened_table, objects = with_objects_opened(table, keeps)
    return opened_table, replace(edits, labels=labels, roles=roles), objects


def _opened_features(table: Table, edits: Edits, labels: Labels) -> tuple[Table, dict[str, str], list[Nested]]:
    """The table with a column for each entry of its other objects and vectors; and the roles that were chosen."""
    roles = {name: CHOSEN_ROLES[role] for name, role in edits.roles if name not in labels.columns}
    whole = {*labels.columns, *(name for name, role in (table.roles | roles).items() if role != NUMBER)}
    table, objects = with_objects_opened(table, lambda name, _: name in whole)
    vectors = proposed_vectors(table, whole, as_numbers=roles)
    table, gone = opened(table, vectors), {each.name for each in vectors}
    chosen = {chosen_columns(table, name, "roles")[0]: role for name, role in roles.items() if name not in gone}
    return table, chosen, objects + vectors


def _summary_question(column: str) -> Question:
    return Question(
        f"{quoted(column)} is left out, as it sums up the labels and so gives away whether a row has any.",
        Remedy(f"Use {quoted(column)} as a feature", "roles", {column: "number"}, column),
    )


def _with_role(column: Column, role: Role, features: pd.DataFrame) -> Column:
    column = replace(column, role=role.name).because(role.reason)
    if role.name != CATEGORY or (cells := features[column.name]).dtype != "category":
        return column
    return replace(column, values=tuple(cells.cat.categories), blank_is_value=is_often_skipped(cells))
