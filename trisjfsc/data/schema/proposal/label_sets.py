"""All that could be the labels of a table, such as the questions of a survey, with their options and counts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from trisjfsc.data.arrays import Bools
from trisjfsc.data.errors import DataError, LabelSet
from trisjfsc.data.schema.definition import NAMES, Labels
from trisjfsc.data.schema.proposal.families import (
    families,
    joined_column,
    option_names,
    repeated_headers,
    wording_of,
    write_ins,
)
from trisjfsc.data.schema.proposal.label_forms import proposed_form
from trisjfsc.data.schema.proposal.likely_labels import list_columns
from trisjfsc.data.schema.proposal.surveys import present_in
from trisjfsc.data.table import Table

MOST_SETS = 100


def label_sets(table: Table) -> tuple[LabelSet, ...]:
    """In the order of the columns. A question that is there both joined and split comes once."""
    places = {name: place for place, name in enumerate(table.frame.columns)}
    found = sorted(_sets(table), key=lambda each: places[each.columns[0]]) if table.untyped else []
    wordings = [each.wording for each in found]
    return tuple(
        each if wordings.count(each.wording) == 1 else LabelSet("", each.columns, each.options, each.n_answered)
        for each in found
    )


def _sets(table: Table) -> Iterator[LabelSet]:
    frame = table.frame
    lists = {name: [name] for name in list_columns(frame)}
    for first, columns in repeated_headers(frame).items():
        lists = {name: each for name, each in lists.items() if name not in columns} | {first: columns}
    for family in families(table)[:MOST_SETS]:
        with suppress(DataError):
            present = present_in(table, family)
            among = [name for name in frame if name in lists or name == family.wording]
            for name in write_ins(frame, family.columns):
                lists.pop(name, None)
            if joined := joined_column(frame, family.columns, present, among):
                lists.pop(joined.columns[0], None)
            yield _counted(family.wording, family.columns, option_names(family.columns), present)
    for first, columns in list(lists.items())[:MOST_SETS]:
        with suppress(DataError):
            labels, Y, _ = proposed_form(table, Labels(tuple(columns), NAMES))
            if ((Y == 1).sum(axis=0) > 2).any():  # else they are a few remarks
                yield _counted(wording_of(first), columns, labels.tags, Y == 1)


def _counted(wording: str, columns: Sequence[str], options: Sequence[str], present: Bools) -> LabelSet:
    counts = sorted(zip(options, present.sum(axis=0).tolist(), strict=True), key=lambda pair: -pair[1])
    return LabelSet(wording, tuple(columns), tuple(counts), int(present.any(axis=1).sum()))
