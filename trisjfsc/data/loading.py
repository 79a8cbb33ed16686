"""The way from files to a data set: bytes, a raw table, a schema for it, and reading by that schema.

Only the proposal of the schema guesses. What reading has to say comes as a `Note` (what was dropped, filled or
guessed), a `Question` (what the file leaves open, and what was assumed) or a `DataError` (why it is refused). Each has
its `remedies`: the choices that lead on.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.dataset import Dataset, digest
from trisjfsc.data.embedding import embed_pictures, embedded, with_album
from trisjfsc.data.errors import DataError, LabelSet, another_sheet
from trisjfsc.data.formats import read_tables
from trisjfsc.data.formats.base import Wanted
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.formats.packing import File, opened, unpacked
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.pictures.files import separated, table_of_folders
from trisjfsc.data.pictures.matching import illustrated
from trisjfsc.data.progress import Progress
from trisjfsc.data.schema.columns import loose_name
from trisjfsc.data.schema.definition import Schema
from trisjfsc.data.schema.edits import Edits, LabelChoice, LabelValues
from trisjfsc.data.schema.keys import combined
from trisjfsc.data.schema.proposal import guessed_frame, propose, proposed_label_sets
from trisjfsc.data.schema.reading import read, read_features
from trisjfsc.data.schema.roles import NUMBER, PICTURE
from trisjfsc.data.source import Source
from trisjfsc.data.steps import steps_told_to, tell
from trisjfsc.data.table import Table


@dataclass(frozen=True, eq=False)
class _Input:
    table: Table
    label_lists: dict[str, list[str]]  # the names in each XML file
    digests: tuple[str, ...]
    files: tuple[Source, ...]  # as they were given; none if a DataFrame was among them
    album: Album


@dataclass(frozen=True, eq=False)
class RowsToScore:
    frame: pd.DataFrame
    table: Table
    items: Ints  # the place in the frame of each of the table's rows
    files: tuple[Source, ...]


def load(
    *files: File | pd.DataFrame,
    labels: LabelChoice | None = None,
    roles: Mapping[str, str] | None = None,
    key: str | None = None,
    label_values: LabelValues | None = None,
    sheet: str | None = None,
    skipped: str | None = None,
    shapes: bool = True,
    schema: Schema | None = None,
    progress: Progress | None = None,
    embed: bool = True,
) -> Dataset:
    """Read a multi-label data set. A schema is proposed for it unless one is given, and the choices edit that.

    Files with the same columns are parts, and are joined with the training rows first. A file that repeats another, or
    all the parts, is left out. Tables with different columns are joined on the ID that they share, even as `id` and
    `item_id`; rows without a partner are left out and counted, and repeated IDs are refused, except in a table of only
    IDs and tags, with `key`. Without an ID, as for X.csv and y.csv, equally many rows are paired in their order, with a
    `Question`.

    Args:
        *files: Paths, `Source`s or DataFrames, in any order: CSV and its kin, xlsx, JSON, JSON Lines, Parquet, ARFF
            with or without Mulan's XML, NumPy, MATLAB, LIBSVM or fastText, plain or packed; and a zip file or a folder
            of pictures.
        labels: 6 for the first six columns, -6 for the last six, the names of the label columns or of the columns of
            tags, the wording of a question, or the name of a matrix in a MATLAB or NumPy file. It overrides the files.
        roles: For some columns, what they are for. A column with another role than "tags" is no label.

            - "number": one feature. Cells that are no number are missing.
            - "category": a 0/1 feature for each value.
            - "tags": several answers in a cell, with a 0/1 feature for each.
            - "words": a feature for each of the commonest words.
            - "embeddings": those, and a pretrained encoder's vector.
            - "picture": the name of a picture, which gives a pretrained encoder's vector.
            - "id": no feature. The first names the rows in reviews and predictions.
            - "group": no feature. Rows that share it stay separate, and on one side of every split.
            - "rater": who gave the row's labels. An item's label is then its raters' majority.
            - "ignore": not used.
        key: The column that identifies an item. Tables are joined on it, and rows that share it are merged: the item
            gets all their labels, the mean of their numbers and the first of their texts.
        label_values: What the labels' values or tags mean, as in `{"R": 1, "S": 0, "I": None}`: 1 is present, 0 absent
            and None unknown. Or "nonzero", for counts.
        sheet: The sheet of a workbook. By default the fullest, or those named as train and test parts.
        skipped: The labels of a row that has none: "unknown" if it skipped the question, or "absent" for none of these.
        shapes: False reads column by column, and proposes no groups, raters, tick boxes or questions over several
            columns.
        schema: Another data set's. These files are then read as its were, or refused. `labels` and `key` cannot be
            given with it.
        progress: Called with the share that is done, or 0 while that is unknown. Printed, the share is a sentence on
            the present step.
        embed: False reads the table alone, which is quick and needs no encoder. The features of embeddings and pictures
            are then lacking.

    Returns:
        The data. Its `notes` tell what was dropped, filled or guessed, and its `choices` hold these arguments.

    Raises:
        LabelChoiceNeeded: If neither the files nor `labels` say which columns are labels. It carries a proposal.
        DownloadNeeded: If an encoder is not on this machine. It gives the size; `download_encoder` gets it.
        DataError: For any other refusal.
    """
    edits = Edits.of(labels, roles, key, label_values, sheet, skipped, shapes)
    schema = None if schema is None else _checked(schema).edited(edits)
    with steps_told_to(progress):
        given = _raw_table(files, edits, schema)
        with _offering(given.table, edits, schema):
            tell("Recognising the columns.")
            data = read(
                given.table, schema or propose(given.table, edits, given.label_lists), given.files, given.digests
            )
    data = with_album(data, given.album)
    return embedded(data, progress=progress) if embed else data


def read_frame(*files: File | pd.DataFrame, like: Schema | None = None, sheet: str | None = None) -> pd.DataFrame:
    """The columns of files with or without labels, for a fitted model to score.

    Args:
        *files: As for `load`.
        like: A model's `reading`, or a data set's `schema`. Each of its features is then read as it was there, or
            refused, and the other columns are left as they are. Pictures need this, and need no table.
        sheet: The sheet of a workbook.
    """
    return rows_to_score(*files, like=like, sheet=sheet).frame


def rows_to_score(*files: File | pd.DataFrame, like: Schema | None, sheet: str | None = None) -> RowsToScore:
    """`read_frame`, with where the rows came from."""
    try:
        given = _raw_table(files, Edits.of(sheet=sheet), None if like is None else _checked(like).of_features())
        if like is None:
            return RowsToScore(rows := guessed_frame(given.table), given.table, np.arange(len(rows)), given.files)
        rows, items = read_features(given.table, like)
        embed_pictures(rows, like.roles, given.album)
        return RowsToScore(rows, given.table, items, given.files)
    except DataError as error:
        error.remedies = tuple(remedy for remedy in error.remedies if remedy.argument == "sheet")
        raise


def label_sets(*files: File | pd.DataFrame, sheet: str | None = None) -> tuple[LabelSet, ...]:
    """All that could be the labels of these files, such as the questions of a survey, with options and counts."""
    return proposed_label_sets(_raw_table(files, Edits.of(sheet=sheet), None).table)


def _checked(schema: object) -> Schema:
    if not isinstance(schema, Schema):
        raise DataError(f"A {type(schema).__name__} is no schema. Give data.schema, or Schema.from_json(text).")
    return schema


def _raw_table(files: Sequence[File | pd.DataFrame], edits: Edits, schema: Schema | None) -> _Input:
    frames, given, others, album = _apart(files, schema)
    tables = list(map(read_data_frame, frames))
    digests = [digest(pd.util.hash_pandas_object(table.frame).to_numpy(), *table.frame.columns) for table in tables]
    sources = unpacked(others) if others or not tables else []
    found, label_lists = read_tables(sources, _wanted_by_schema(schema, edits.sheet) if schema else _wanted(edits))
    edits = Edits(schema.edits.labels, key=schema.key) if schema else edits
    if not tables and not found:
        raise DataError(f"{sources[0].name} only names the labels. Give the ARFF file together with it.")
    table = combined([*tables, *found], edits, schema.joined_on if schema else None)
    digests += sorted(digest(source.content) for source in sources)
    folders = {Path(os.path.expanduser(file)).parent for file in given if not isinstance(file, Source)}
    table, pictures = illustrated(table, album, sorted(folders), edits, schema)
    if album and PICTURE not in (schema.roles if schema else table.roles | dict(edits.roles)).values():
        with suppress(DataError):
            others = opened(given)  # a correction then gives the whole archive back
    return _Input(table, label_lists, tuple(digests), () if tables else tuple(others), pictures)


def _apart(
    files: Sequence[File | pd.DataFrame], schema: Schema | None
) -> tuple[list[pd.DataFrame], list[File], list[Source], Album]:
    """The frames; the other files as given; the tables among those; and the pictures. Lone pictures get a table."""
    frames = [file for file in files if isinstance(file, pd.DataFrame)]
    given = [file for file in files if not isinstance(file, pd.DataFrame)]
    found = separated(given, has_table=bool(frames))
    tables = opened(found.tables)
    if found.album and not (frames or tables):
        roles = schema.roles if schema and schema.labels is None else {}
        if column := next((name for name in roles if roles[name] == PICTURE), None):  # rows to score
            frames = [pd.DataFrame({column: list(found.album.places)})]
        else:
            tables = [table_of_folders(found.album, found.name)]
    return frames, given, tables, found.album


def _wanted(edits: Edits) -> Wanted:
    """A column that the user names may be wanted as it is written. So may any, if its values get a meaning."""
    named = set(map(loose_name, ("labels", "tags", *edits.label_names, edits.key or "", *dict(edits.roles))))
    return Wanted(
        edits.sheet,
        matrix=edits.labels if isinstance(edits.labels, str) else None,
        any_label_values=bool(edits.label_values),
        shapes=edits.shapes,
        may_be_numbers=lambda name: edits.label_values is None and loose_name(name) not in named,
    )


def _wanted_by_schema(schema: Schema, sheet: str | None) -> Wanted:
    labels, names = schema.labels, (*schema.by_name, *(each.name for each in schema.nested))
    matrix, are_meant = (labels.matrix, labels.are_meant) if labels else (None, False)
    plain = {each.name for each in schema.columns if (each.role, each.decimal_mark, each.unit) == (NUMBER, ".", "")}
    return Wanted(sheet, schema.sheet, matrix, are_meant, names, schema.edits.shapes, plain.__contains__)


@contextmanager
def _offering(table: Table, edits: Edits, schema: Schema | None) -> Iterator[None]:
    """A refusal offers the workbook's other sheets, and nothing that a given schema settles."""
    try:
        yield
    except DataError as error:
        if schema is not None:
            error.remedies = tuple(
                remedy
                for remedy in error.remedies
                if remedy.argument == "label_values" or (remedy.argument == "roles" and remedy.column in schema.by_name)
            )
        if table.sheets and edits.sheet is None:
            error.remedies += (another_sheet(table.sheets),)
        raise
