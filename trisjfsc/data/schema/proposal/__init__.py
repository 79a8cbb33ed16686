"""Proposing a schema for a raw table. Every guess about what its columns mean is made in this package.

## Labels

A label column holds 0/1, ±1, true/false or yes/no, in any letter case. If it has no explicit no, a blank is absent;
otherwise a blank or `?` is unknown. Counts, and words that are not recognised, need `label_values=`. One column may
also hold all labels, as Python, NumPy, JSON, R or a database prints them. Another printout, such as `List(a, b)`, is
refused.

- `a;b`, `a#b`, `['a', 'b']`, `{a,b}`, `c("a", "b")` and `{"choices": ["a", "b"]}` are tags. A blank cell has none. With
  `?`, or a null among the lists of a JSON or Parquet file, all are unknown.
- `[1, 0, 1]`, `[1. 0. 1.]` and `1;0;1`, all of one length, have a numbered label in each place.
- In `{"a": 1, "b": 0}` and `a:1;b:0`, the values decide if all rows have the same keys, or if they say yes and no;
  otherwise the keys are the tags. Scores count above 0, or from 0.5 up if they look like probabilities, with a warning.
- Columns such as `tag1` and `tag2` hold one tag a cell if they hold words, share some, and hardly ever repeat one in a
  row. Beside a tag, `NA`, `?` or `none` is an empty cell. Numbered tags could be counts, and must be in one column.

## Features

- **Numbers.** A few words among them, such as `TBD`, are missing. A column that cannot be read, such as ages `060Y` and
  `013M`, is set aside with a warning. A vector in a cell gives a feature an entry, and an object a column a key.
- **Categories.** Spellings that differ only in case, spacing or a final period are one value. Among words, `NA` is a
  value. Postcodes, account numbers and running numbers are categories or IDs, and keep their digits.
- **Words** are proposed for sentences that a third of the rows have. Beside more than three measurements, they must be
  long, or be named like `text` or `title`.
- **Set aside** are IDs, other free text, constants and dates; a spreadsheet's day number is a date if it is named so.
  So is a yes/no column next to the labels that sums them up, with a warning.

## Exports

The rules go by the shape of a table, and the tools are examples. `shapes=False` turns them off, and the raters' too.

- **A header that repeats**, with a tag in each column (Jira), is one list of tags. Naming the first column takes all.
- **A comma is inside an option** (Google and Microsoft Forms) if it stands in brackets, goes on in lower case after
  capitals, or has a space where the separators have none. Pieces that only occur together, in three rows or more, are
  one option too, with a warning.
- **`;` in some rows and `,` in others** part the same tags. A tag that keeps a separator gets a warning, unless it
  stands between the others, as `Models, Biological` does (Zotero).
- **A column for each option** (REDCap, LimeSurvey) is one question if the names start alike. Checked and Unchecked, or
  X and Not X, are yes and no.
- **A column of its own text or nothing** (SurveyMonkey, Typeform) is a tick box, as a label or as a feature.
- **The codes 1, 2 and 9** (SPSS) are yes, no and unknown, with a warning. So are 0 for no, and 8, 98, 99 or a negative
  code for unknown.
- **Of a question both joined and split** (KoboToolbox, ODK), the split columns are the labels, whichever you name. The
  joined one is no feature, nor is the question's write-in.
- **In two or three header rows** (Qualtrics, SurveyMonkey), the questions are the names. `labels=` and `roles=` take
  the codes too. Cells such as `2,3` that always rise list options.
- **With a row for each item and tag** (Prodigy, a melted table), a column such as `value` or `answer` says whether the
  tag applies. A tag that has no row is unknown.
- **A row without an answer** is unknown if the question has an option for none, or if such rows left much else blank;
  otherwise it has no labels. A warning offers the other reading.
- **Hashes, addresses, timestamps and a tool's own measures** (Label Studio, MTurk) are set aside. A rejected or ignored
  task counts as not labelled.

## Raters

Where several labelled an item, the label is their majority, and a tie is unknown. Each rater may have:

- a row, with a column named like `annotator`, `rater` or `WorkerId`, and an ID or text that repeats with the same
  features. For another name give the role `rater`, and `key=` if need be. Columns that differ between the raters are
  set aside;
- a file, where the files hold the same items with other labels;
- a column of tags or a column for each label, named like `coder1` or `coder1_bus`;
- an entry of a list, with a field such as `completed_by` beside the labels.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, LabelChoiceNeeded, LabelSet, Note, Question, Remedy, leave_out
from trisjfsc.data.schema.columns import chosen_columns, column_finder
from trisjfsc.data.schema.definition import BY_BLOCK, CHOSEN, COLUMNS, NAMES, Column, Labels, Nested, Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.keys import item_numbers, merged, merged_labels
from trisjfsc.data.schema.marks import mark
from trisjfsc.data.schema.printed import opens_like_structure
from trisjfsc.data.schema.proposal.bookkeeping import words_a_cell
from trisjfsc.data.schema.proposal.groups import with_group
from trisjfsc.data.schema.proposal.label_columns import DECLARED, proposed_label_columns
from trisjfsc.data.schema.proposal.label_forms import proposed_form
from trisjfsc.data.schema.proposal.label_sets import label_sets
from trisjfsc.data.schema.proposal.likely_labels import holds_label_objects
from trisjfsc.data.schema.proposal.nested import proposed_vectors, with_objects_opened
from trisjfsc.data.schema.proposal.options import listed_options
from trisjfsc.data.schema.proposal.raters import proposed_raters
from trisjfsc.data.schema.proposal.roles import (
    TICK_BOX,
    evident_roles,
    key_question,
    many_valued,
    proposed_roles,
    summary_column,
)
from trisjfsc.data.schema.proposal.surveys import whole_question, with_companions, with_skipped
from trisjfsc.data.schema.proposal.types import proposed_types
from trisjfsc.data.schema.reading.ballots import ballots_of
from trisjfsc.data.schema.reading.nested import opened
from trisjfsc.data.schema.roles import (
    CATEGORY,
    CHOSEN_ROLES,
    FEATURE_TAGS,
    ID,
    IGNORED,
    LABEL,
    NUMBER,
    PICTURE,
    RATER,
    TAGS,
    Role,
    is_often_skipped,
)
from trisjfsc.data.schema.tag_cells import distinct_tags, split_tags
from trisjfsc.data.spelling import as_text, quoted
from trisjfsc.data.table import Table

LONG_CHOICE = 150  # characters. The wording of a question stands for longer names.
NAMES_PICTURES = "It names pictures."
UNREAD = Role(IGNORED, "It cannot be read.")
COLUMN_BY_COLUMN = Note(
    "The table is read column by column.",
    Remedy("Look for raters, groups and the questions of a survey", "shapes", True),
)


def propose(table: Table, edits: Edits, label_lists: Mapping[str, list[str]]) -> Schema:
    """The likeliest schema that follows the user's edits. `label_lists` are the names in each XML file.

    Raises:
        LabelChoiceNeeded: If neither the files nor the edits say which columns are labels.
        DataError: If the edits do not fit the table, or the labels can be read in no way.
    """
    try:
        return _proposed(table, edits, label_lists)
    except LabelChoiceNeeded as error:
        error.label_sets = proposed_label_sets(table)
        accepted = next((each for each in error.label_sets if list(each.columns) == error.proposed), None)
        if accepted and accepted.wording and len(repr(error.proposed)) > LONG_CHOICE:
            error.remedies = (replace(error.remedies[0], value=accepted.wording), *error.remedies[1:])
        with suppress(DataError):
            error.questions = _proposed(table, edits.changed(labels=error.proposed), {}).questions
        raise


def proposed_label_sets(table: Table) -> tuple[LabelSet, ...]:
    return label_sets(_opened_for_labels(table, Edits())[0])


def _proposed(table: Table, edits: Edits, label_lists: Mapping[str, list[str]]) -> Schema:
    table, exact, objects = _opened_for_labels(table, edits)
    labels, notes = proposed_label_columns(table, exact, label_lists)
    labels, known, shape_notes = (
        whole_question(table, labels, exact) if edits.shapes else (labels, {}, [COLUMN_BY_COLUMN])
    )
    notes += shape_notes
    table, chosen, nested, unread = _opened_features(table, exact, labels)
    key = chosen_columns(table, edits.key, "key")[0] if edits.key is not None else None
    if key in labels.columns:
        raise DataError(f"{table.name}: {quoted(key)} cannot be both the key and a label. Choose another key.")
    declared = {name: role for name, role in table.roles.items() if name not in labels.columns}
    given = declared | chosen
    table.refuse_faults([*labels.columns, *(name for name, role in given.items() if role != IGNORED)])
    unread |= {name: DataError(fault) for name, fault in table.faults.items() if name not in given}
    if RATER in given.values() or (edits.shapes and table.untyped):
        raters = proposed_raters(table, labels, key, given)
        labels, key, known, notes = raters.labels, raters.key, known | raters.roles, notes + raters.notes
    labels, Y, form_notes = _with_form(table, labels, key, edits)
    if edits.shapes and len(Y) == len(table.frame):
        labels, companions, companion_notes = with_companions(table, labels, Y, given)
        known, form_notes = known | companions, form_notes + companion_notes
    known |= dict.fromkeys(unread, UNREAD)
    open_names = table.frame.columns.difference([*labels.columns, *given, *known], sort=False)
    evident = evident_roles(table, open_names) if edits.shapes else {}
    texts = set(table.frame.select_dtypes("category")).union(unread)  # floats that are set aside stay floats
    settled = {name: role.name for name, role in (evident | known).items() if name in texts} | (
        given if table.untyped else chosen
    )
    typed = proposed_types(table, labels.columns, settled, shapes=edits.shapes)
    unread |= typed.unread
    notes += [*typed.notes, *form_notes, *(_unread_question(name, error) for name, error in unread.items())]

    known |= dict.fromkeys(unread, UNREAD)
    known |= {name: Role(role, NAMES_PICTURES if role == PICTURE else DECLARED) for name, role in declared.items()}
    known |= {name: Role(role, CHOSEN) for name, role in chosen.items()}
    may_sum_up = labels.reason == CHOSEN and labels.form == COLUMNS and typed.frame.shape[1] > 1
    if may_sum_up and (summary := summary_column(table.frame, labels.columns, Y)) and summary not in known:
        known[summary] = Role(IGNORED, "It sums up the labels.")
        notes.append(_summary_question(summary))
    items = item_numbers(table.frame, key)
    features = merged(typed.frame, items, key)[0]
    is_listed = labels.form == NAMES and not (labels.votes or labels.verdict)
    if is_listed and key is None:
        notes += key_question(features, Y)
    elif is_listed and len(features) < len(Y) and Y.shape[1] > 1 and (merged_labels(Y, items) == 1).all():
        raise DataError(
            f"{table.name}: every item has a row for every tag in {quoted(labels.columns[0])}. If another column "
            "says whether the tag applies, keep only the rows where it does."
        )
    for name in {key, table.key}.intersection(features).difference(known):
        is_short = as_text(features[name].iloc[:1])[0].count(" ") <= 2
        if is_short and not (edits.shapes and words_a_cell(str(name), features[name]) > 3):  # a text may be its own key
            known[str(name)] = Role(ID, "It is the key.")
    roles, role_notes = proposed_roles(table.name, features, evident | known, not table.untyped, edits.shapes)
    if edits.shapes:
        roles, role_notes = with_group(table, features, roles, known, role_notes)
        roles |= many_valued(features, roles, known)

    columns = {column.name: _with_role(column, roles[column.name], features, edits) for column in typed.columns}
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


def _opened_features(
    table: Table, edits: Edits, labels: Labels
) -> tuple[Table, dict[str, str], list[Nested], dict[str, DataError]]:
    """The table with its other objects and vectors opened, the chosen roles, what was opened, and what resisted."""
    roles = {name: CHOSEN_ROLES[role] for name, role in edits.roles if name not in labels.columns}
    whole = {*labels.columns, *(name for name, role in (table.roles | roles).items() if role != NUMBER)}
    table, objects = with_objects_opened(table, lambda name, _: name in whole)
    vectors = proposed_vectors(table, whole, as_numbers=roles)
    unread = {}
    for each in vectors:
        try:
            table = opened(table, [each])
        except DataError as error:
            if each.name in roles or not error.remedies:
                raise
            unread[each.name] = error
    vectors = [each for each in vectors if each.name not in unread]
    gone = {each.name for each in vectors}
    chosen = {chosen_columns(table, name, "roles")[0]: role for name, role in roles.items() if name not in gone}
    return table, chosen, objects + vectors, unread


def _with_form(table: Table, labels: Labels, key: str | None, edits: Edits) -> tuple[Labels, Floats, list[Note]]:
    """The labels with their spelling, those of each row or rater, and notes."""
    ballots = ballots_of(table, labels)
    spelled, Y, notes = proposed_form(ballots.table, ballots.labels, None if labels.votes else key, edits.shapes)
    if labels.votes == BY_BLOCK:
        spelled = replace(spelled, form=NAMES, tags=labels.tags)
    labels, skip_notes = with_skipped(table, replace(spelled, columns=labels.columns), Y, edits)
    return labels, Y, notes + skip_notes


def _unread_question(name: str, error: DataError) -> Question:
    remedies = [remedy for remedy in error.remedies if remedy != leave_out(name)]
    if remedies:
        remedies.insert(0, Remedy("Read its numbers, with the rest as missing", "roles", {name: "number"}, name))
    return Question(f"{quoted(name)} is set aside, as it cannot be read. {error.text}", *remedies)


def _summary_question(column: str) -> Question:
    return Question(
        f"{quoted(column)} is left out, as it sums up the labels and so gives away whether a row has any.",
        Remedy(f"Use {quoted(column)} as a feature", "roles", {column: "number"}, column),
    )


def _with_role(column: Column, role: Role, features: pd.DataFrame, edits: Edits) -> Column:
    column = column.because(role.reason, role=role.name)
    if role.name not in (CATEGORY, FEATURE_TAGS) or (cells := features[column.name]).dtype != "category":
        return column
    texts = cells.cat.categories.tolist()
    if role.name == CATEGORY:
        return replace(column, values=tuple(texts), blank_is_value=is_often_skipped(cells) or role.reason == TICK_BOX)
    separator, lists = split_tags(texts := sorted(texts, key=lambda text: (text.casefold(), text)))
    is_plain = edits.shapes and not any(map(opens_like_structure, texts))
    if is_plain and (options := listed_options(cells.value_counts().to_dict(), separator)).tags:
        separator, lists = split_tags(texts, options.separator, options.tags)
    return replace(column, values=tuple(distinct_tags(lists)), separator=separator)
