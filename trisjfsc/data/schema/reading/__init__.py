"""Reading a raw table by a schema. Nothing here guesses: what does not fit the schema is refused.

A later file gets the same roles, decimal marks, units, key, categories and labels, in the same order, however few its
rows. Its format, encoding and separator may differ, and so may the order and letter case of its column names.

| In the later file | What happens |
|---|---|
| A feature, label or key column is lacking | Refused. One that was set aside may be lacking. |
| Another unit, a new word among numbers, a vector of another size | Refused |
| `3.200`, where its other numbers have another decimal mark than the schema's | Refused |
| A new tag | Refused. `label_values={"new": 0}` passes over it. |
| A new value of a category | One more feature, with a note. A fitted `Preparation` takes it as missing. |
| A new column | Left out, with a note |
| A workbook without the schema's sheet | The sheet with the schema's columns is read. |
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, cast

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.dataset import Dataset, digest, encoded_dataset, tag_cells
from trisjfsc.data.errors import DataError, Note
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.schema.columns import with_columns
from trisjfsc.data.schema.definition import BY_ENTRY, BY_ROW, NAMES, OBJECT, Labels, Schema
from trisjfsc.data.schema.keys import item_numbers, merged, merged_labels
from trisjfsc.data.schema.marks import mark
from trisjfsc.data.schema.reading.ballots import ballots_of, counted_votes, void_rows, with_verdicts
from trisjfsc.data.schema.reading.groups import read_groups
from trisjfsc.data.schema.reading.labels import read_labels
from trisjfsc.data.schema.reading.nested import opened
from trisjfsc.data.schema.reading.values import as_texts, typed_frame
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_ROLES, IGNORED, LABEL, TAGS
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import counted, listing, plain, quoted
from trisjfsc.data.table import Table
from trisjfsc.data.votes import Votes


def read(table: Table, schema: Schema, files: tuple[Source, ...], digests: tuple[str, ...]) -> Dataset:
    """The data set in a table. ``files`` are those that it came from, and ``digests`` stand for their content."""
    labels = cast(Labels, schema.labels)  # `Schema.edited` refuses one without them
    table, own_names = _matched(table, schema)
    needed = (column.name for column in schema.columns if column.role in (*FEATURE_ROLES, LABEL, TAGS))
    others = filter(None, [schema.key, labels.rater if labels.votes == BY_ROW else "", labels.verdict])
    present = set(table.frame.columns.tolist())
    if lacking := [name for name in [*needed, *others] if name not in present]:
        raise DataError(
            f"{table.name} lacks {counted(len(lacking), 'column')} of the schema: {listing(lacking)}. Its own are "
            f"{listing(list(table.frame))}. Add what is lacking, or give it that name."
        )
    columns = [column for column in schema.columns if column.name in present]
    table.refuse_faults(column.name for column in columns if column.role != IGNORED)
    features = typed_frame(table, [column for column in columns if column.role not in (LABEL, TAGS)])
    items = item_numbers(table.frame, schema.key)
    features, merge_notes = merged(features, items, schema.key)
    Y, spellings, votes, cells = _labels_of_items(table, labels, items)
    frame, holder = _with_labels(table, schema, features, Y), table.holder(labels.columns[0])
    row_items = np.full(sum(len(part.lines) for part in holder.parts), -1)
    row_items[holder.part_rows] = items
    if labels.form == OBJECT:
        spellings = dict(zip(labels.tags, schema.label_names, strict=True))
    label_columns = tuple(own_names.get(name, name) for name in labels.columns)
    places = _places(table, items)
    groups, group_notes = read_groups(frame, schema, places["part_sizes"])
    values = ascii([column.values for column in columns if column.values])
    return encoded_dataset(
        _short_name(table),
        frame,
        Y,
        schema,
        notes=[
            *table.notes,
            *schema.notes,
            *_beyond_schema(table, schema, features),
            *([] if votes or labels.verdict else merge_notes),
            *group_notes,
        ],
        # Y and the first row tell the order of the parts, which their names decide.
        fingerprint=digest(*digests, schema.outline().to_json(), values, Y, frame.iloc[0].to_json()),
        groups=groups,
        votes=votes,
        provenance=Provenance(
            holder.parts, row_items, np.arange(len(Y)), label_columns, spellings, files, digests, cells
        ),
        **places,
    )


def read_features(table: Table, schema: Schema) -> tuple[pd.DataFrame, Ints]:
    """The table for a model to score: the features that it has of the schema's, and its other columns as they are.

    Also gives the place there of each of the table's rows, since those of one key are merged.
    """
    schema = schema.of_features()
    table = _matched(table, schema)[0]
    columns = [column for column in schema.columns if column.name in table.frame]
    table.refuse_faults(column.name for column in columns)
    frame = with_columns(table.frame, typed_frame(table, columns))
    key = schema.key if schema.key in frame else None
    frame = merged(frame, items := item_numbers(frame, key), key)[0]
    mark(frame, Schema(tuple(replace(column, role="", values=(), reason="") for column in columns)))
    return frame, items


def _labels_of_items(
    table: Table, labels: Labels, items: Ints
) -> tuple[Floats, dict[str, str], Votes | None, Ints | None]:
    """The labels, with ``Provenance.spellings``; and if there are raters, their votes and ``Provenance.ballots``."""
    ballots = ballots_of(table, labels)
    Y, spellings = read_labels(ballots.table, ballots.labels)
    if labels.verdict:
        Y = with_verdicts(Y, table.frame[labels.verdict])
    if labels.void and labels.votes != BY_ENTRY:
        Y[void_rows(table, labels)[ballots.rows]] = np.nan
    if not labels.votes:
        Y = merged_labels(Y, items)
    if labels.skipped_is_unknown:
        Y[~(Y == 1).any(axis=1)] = np.nan
    if not labels.votes:
        return Y, spellings, None, None
    votes, numbers = counted_votes(ballots, Y, items)
    rows = table.holder(labels.columns[0]).part_rows[ballots.rows]
    return votes.majority(), spellings, votes, np.column_stack([rows, ballots.slots, numbers])


def _matched(table: Table, schema: Schema) -> tuple[Table, dict[str, str]]:
    """The table with its nested columns opened, under the schema's names; and its own names, where they differ."""
    own_names, waiting = dict[str, str](), list(schema.nested)
    while True:
        wanted = [*schema.by_name, *(each.name for each in waiting), *filter(None, [schema.key])]
        spare = {plain(name): name for name in table.frame.columns.difference(wanted)}
        names = {
            spare[plain(name)]: name for name in wanted if spare and name not in table.frame and plain(name) in spare
        }
        table, own_names = _renamed(table, names), own_names | {new: old for old, new in names.items()}
        # A file may have the entries as columns already.
        ready = [each for each in waiting if each.name in table.frame and not set(each.columns) <= set(table.frame)]
        if not ready:
            break
        texts = {each.name: as_texts(table.frame[each.name]) for each in ready}
        table = opened(replace(table, frame=with_columns(table.frame, texts)), ready)
        waiting = [each for each in waiting if each not in ready]
    if table.omits_zeros:
        zeros = [name for name in schema.by_name if name not in table.frame and re.fullmatch(r"\w+ \d+", name)]
        table = replace(table, frame=table.frame.reindex(columns=[*table.frame, *zeros], fill_value=0.0))
    return table, own_names


def _renamed(table: Table, names: dict[str, str]) -> Table:
    if not names:
        return table
    return replace(
        table,
        frame=table.frame.rename(columns=names),
        faults={names.get(name, name): fault for name, fault in table.faults.items()},
        partners=tuple(_renamed(partner, names) for partner in table.partners),
    )


def _with_labels(table: Table, schema: Schema, features: pd.DataFrame, Y: Floats) -> pd.DataFrame:
    if not (labels := schema.labels) or labels.form != NAMES:
        cells = pd.DataFrame(Y, columns=schema.label_names, copy=False)
    elif len(Y) == len(table.frame):
        cells = table.frame[list(labels.columns)]
    else:
        cells = tag_cells(Y, labels)
    frame = pd.concat([features, cells], axis="columns")
    return frame[pd.Index(list(schema.roles)).intersection(frame.columns, sort=False)]


def _beyond_schema(table: Table, schema: Schema, features: pd.DataFrame) -> Iterable[Note]:
    if others := [name for name in table.frame.columns.tolist() if name not in schema.by_name]:
        yield Note(f"{counted(len(others), 'column')} left out, as not in the schema: {listing(others)}.")
    for column in (column for column in schema.columns if column.role == CATEGORY and column.values):
        if values := features[column.name].cat.categories.difference(column.values).tolist():
            yield Note(f"Column {quoted(column.name)} has values that are not in the schema: {listing(values)}.")


def _places(table: Table, items: Ints) -> dict[str, Any]:
    """An item belongs to the part, and has the number, of its first row."""
    firsts = np.unique(items, return_index=True)[1]
    parts, rows = (each[firsts] for each in table.places())
    return {"part_sizes": tuple(map(int, np.unique_counts(parts).counts)), "row_numbers": rows + 1}


def _short_name(table: Table) -> str:
    """One file's name, or the name that its parts share."""
    name = PurePosixPath(table.parts[0].name.partition(" [")[0]).name
    shared = re.sub(r"[-_. ]*train(ing)?", "", PurePosixPath(name).stem, flags=re.IGNORECASE).strip("-_. ")
    return name if len(table.parts) == 1 or " [" in table.name else shared or table.name
