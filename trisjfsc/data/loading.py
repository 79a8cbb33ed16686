"""The way from files to a data set."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import pandas as pd

from trisjfsc.data.choices import Choices
from trisjfsc.data.dataset import Dataset, assemble, digest, with_columns
from trisjfsc.data.errors import DataError, LabelChoiceNeeded
from trisjfsc.data.readers import read_sources
from trisjfsc.data.readers.sources import File, unpacked
from trisjfsc.data.table import Table
from trisjfsc.data.tables.column_types import typed_frame
from trisjfsc.data.tables.encoding import OMITS_ZEROS
from trisjfsc.data.tables.labels import LabelChoice, chosen_columns, is_yes_no, label_matrix
from trisjfsc.data.tables.parts import joined
from trisjfsc.data.tables.proposal import SAYS_TAGS, doubt_about_count, propose
from trisjfsc.data.tables.roles import LABEL, TAGS
from trisjfsc.data.tables.tags import read_tags


@dataclass(frozen=True)
class _Choice:
    columns: list[str]
    notes: list[str] = field(default_factory=list)
    question: LabelChoiceNeeded | None = None
    may_be_tags: bool = False


def load(*files: File, labels: LabelChoice | None = None) -> Dataset:
    """Read a multi-label data set.

    Parameters
    ----------
    *files : path or Source
        ARFF, CSV, TSV, xlsx, MATLAB or LIBSVM files, plain or packed. Train and test parts and Mulan's XML
        file of labels may come in any order.
    labels : int, str or list of str, optional
        6 for the first six columns, -6 for the last six, the names of the label columns, or the name of a
        column of tags or of a MATLAB variable. It overrides what the files say.

    Raises
    ------
    LabelChoiceNeeded
        If neither the files nor ``labels`` say which columns are labels. It carries a proposal.
    DataError
        For any other refusal.
    """
    sources = unpacked(files)
    choices = Choices.of(labels)
    labels = choices.labels
    tables, label_lists = read_sources(sources, labels if isinstance(labels, str) else None)
    table = joined(tables)
    choice = _choice(table, labels, label_lists)
    frame, typing_notes = typed_frame(table, leave=choice.columns)
    first, separator = choice.columns[0], ";"
    if choice.may_be_tags and len(choice.columns) == 1 and not is_yes_no(table.frame[first]):
        tags = read_tags(table, first)
        Y, names, label_notes, separator, role = tags.Y, tags.names, tags.notes, tags.separator, TAGS
    else:
        (Y, label_notes), names, role = label_matrix(table, choice.columns), choice.columns, LABEL
        frame = with_columns(frame, pd.DataFrame(Y, columns=names, copy=False))
    contents = sorted(digest(source.content) for source in sources)
    return assemble(
        _short_name(table),
        frame,
        Y,
        names,
        table.roles | dict.fromkeys(choice.columns, role),
        notes=[*choice.notes, *table.notes, *typing_notes, *label_notes],
        part_sizes=[len(part.lines) for part in table.parts],
        fingerprint=digest(*contents, Y, frame.iloc[0].to_json(), *names),
        tag_separator=separator,
        open_question=choice.question,
        choices=choices,
    )


def read_frame(*files: File) -> pd.DataFrame:
    """The columns of files with or without labels, for a fitted model to score. Reads what ``load`` reads."""
    table = joined(read_sources(unpacked(files))[0])
    frame = typed_frame(table)[0]
    if table.omits_zeros:
        frame.attrs[OMITS_ZEROS] = True
    return frame


def _choice(table: Table, labels: LabelChoice | None, label_lists: dict[str, list[str]]) -> _Choice:
    """The user's word comes first, then the XML's, then the data file's own."""
    if table.question and isinstance(table.labels, list) and (labels is None or labels in table.question.columns):
        return _Choice(table.labels, question=table.question if len(table.question.columns) > 1 else None)
    if labels is not None:
        return _Choice(chosen_columns(table, labels), may_be_tags=True)
    if label_lists:
        return _choice_of_xml(table, label_lists)
    if isinstance(table.labels, int):
        columns = chosen_columns(table, table.labels, f"-C {table.labels} in the header")
        doubt = doubt_about_count(table, table.labels)
        if doubt and not all(is_yes_no(table.frame[name]) for name in columns):
            raise doubt
        return _Choice(columns, [f"Warning: {doubt} Until then -C is obeyed."] if doubt else [], doubt)
    if table.labels:
        return _Choice(chosen_columns(table, table.labels, "the header"))
    if table.labels == []:
        raise DataError(f"{table.name}: no row has a label, so there is nothing to train on. Give labelled rows.")
    question = propose(table)
    if isinstance(question.proposed, str) and SAYS_TAGS.fullmatch(question.proposed):
        return _Choice([question.proposed], question=question, may_be_tags=True)
    raise question


def _choice_of_xml(table: Table, label_lists: dict[str, list[str]]) -> _Choice:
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
        return _Choice(columns, [f"{xml} and the header's -C {count} disagree on the labels. The XML is followed."])
    return _Choice(columns)


def _short_name(table: Table) -> str:
    """One file's name, or the name that its parts share."""
    name = PurePosixPath(table.parts[0].name.partition(" [")[0]).name
    shared = re.sub(r"[-_. ]*train(ing)?", "", PurePosixPath(name).stem, flags=re.IGNORECASE).strip("-_. ")
    return name if len(table.parts) == 1 or " [" in table.name else shared or table.name
