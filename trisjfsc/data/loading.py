"""The way from files to a data set."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.choices import Choices, LabelChoice, LabelValues
from trisjfsc.data.dataset import Dataset, assemble, digest, tag_cells
from trisjfsc.data.errors import DataError, Note, Notes, Remedy, another_sheet
from trisjfsc.data.features.encoding import OMITS_ZEROS, skipped_questions
from trisjfsc.data.formats import read_tables
from trisjfsc.data.formats.frames import read_data_frame
from trisjfsc.data.formats.packing import File, opened, unpacked
from trisjfsc.data.progress import Progress
from trisjfsc.data.provenance import COLUMNS, NAMES, OBJECT, Provenance
from trisjfsc.data.reading import VECTORS, ColumnReading, Reading
from trisjfsc.data.schema.column_types import typed_frame, typed_like
from trisjfsc.data.schema.keys import combined, item_numbers, key_proposal, merged
from trisjfsc.data.schema.label_choice import LabelColumns, label_columns, opened_for_choice
from trisjfsc.data.schema.labels import chosen_columns, label_matrix
from trisjfsc.data.schema.nested import with_objects_opened, with_vectors_opened
from trisjfsc.data.schema.role_proposal import proposed_roles, summary_column
from trisjfsc.data.schema.roles import CHOSEN_ROLES, FEATURE_ROLES, ID, IGNORED, LABEL, NUMBER, TAGS
from trisjfsc.data.schema.tags import Tags, read_tag_columns, read_tags
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import as_text, distinct_names, plain, quoted
from trisjfsc.data.steps import steps_told_to, tell
from trisjfsc.data.table import Table


@dataclass(frozen=True, eq=False)
class _Input:
    table: Table
    label_lists: dict[str, list[str]]  # the names in each XML file
    digests: list[str]
    files: tuple[Source, ...]  # as they were given; none if a DataFrame was among them


def load(
    *files: File | pd.DataFrame,
    labels: LabelChoice | None = None,
    roles: Mapping[str, str] | None = None,
    key: str | None = None,
    label_values: LabelValues | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Read a multi-label data set.

    Parameters
    ----------
    *files : path, Source or DataFrame
        ARFF, CSV, TSV, xlsx, JSON, JSON Lines, Parquet, NumPy, MATLAB or LIBSVM files, plain or packed. Train and
        test parts, tables that share an ID, and Mulan's XML file of labels may come in any order.
    labels : int, str or list of str, optional
        6 for the first six columns, -6 for the last six, the names of the label columns or of the columns of
        tags, or the name of a matrix in a MATLAB or NumPy file. It overrides what the files say.
    roles : dict of str to str, optional
        For some columns, "number", "category", "words", "tags" (several answers in a cell), "id" or "ignore".
    key : str, optional
        The column that identifies an item. Rows that share it are merged, and tables are joined on it.
    label_values : dict or "nonzero", optional
        What the values of the labels mean: 1 is present, 0 absent and None unknown. "nonzero" is for counts.
    sheet : str, optional
        The sheet of a workbook. By default the fullest, or those named as train and test parts.
    progress : callable, optional
        Gets the share that is done (0 while unknown). Printed, that is a sentence on the present step.

    Raises
    ------
    LabelChoiceNeeded
        If neither the files nor ``labels`` say which columns are labels. It carries a proposal.
    DataError
        For any other refusal. Its ``remedies`` are the choices that lead on.
    """
    choices = Choices.of(labels, roles, key, label_values, sheet)
    with steps_told_to(progress):
        given = _read(files, choices)
        try:
            return _dataset(given, choices)
        except DataError as error:
            if (sheets := given.table.sheets) and sheet is None:
                error.remedies += (another_sheet(sheets),)
            raise


def read_frame(*files: File | pd.DataFrame, like: Reading | None = None, sheet: str | None = None) -> pd.DataFrame:
    """The columns of files with or without labels, for a fitted model to score. Reads what ``load`` reads.

    Parameters
    ----------
    *files : path, Source or DataFrame
    like : Reading, optional
        A model's or a data set's ``reading``. Each column that training used is then read as it was there, or
        refused, and the others are left as they are.
    sheet : str, optional
        The sheet of a workbook.
    """
    key = like.key if like else None
    table = _read(files, Choices(key=key, sheet=sheet)).table
    if like is None:
        frame, columns = _frame_of_unknown_use(table)
    else:
        frame, columns = _frame_like(table, like)
        if key in frame and (items := item_numbers(frame[key])).max() + 1 < len(frame):
            frame = merged(frame, items, str(key))[0]
    Reading(columns, key).mark(frame)
    if table.omits_zeros:
        frame.attrs[OMITS_ZEROS] = True
    return frame


def _read(files: Sequence[File | pd.DataFrame], choices: Choices) -> _Input:
    tables = [read_data_frame(file) for file in files if isinstance(file, pd.DataFrame)]
    digests = [digest(pd.util.hash_pandas_object(table.frame).to_numpy(), *table.frame.columns) for table in tables]
    others = opened(file for file in files if not isinstance(file, pd.DataFrame))
    sources = unpacked(others) if others or not tables else []
    matrix = choices.labels if isinstance(choices.labels, str) else None
    read, label_lists = read_tables(sources, choices.sheet, matrix, bool(choices.label_values))
    if not tables and not read:
        raise DataError(f"{sources[0].name} only names the labels. Give the ARFF file together with it.")
    digests += sorted(digest(source.content) for source in sources)
    return _Input(combined([*tables, *read], choices), label_lists, digests, () if tables else tuple(others))


def _frame_of_unknown_use(table: Table) -> tuple[pd.DataFrame, dict[str, ColumnReading]]:
    """No column is refused, as the model may not use it. Vectors and objects stand both whole and opened."""
    flat = with_objects_opened(table, lambda *_: False)
    flat = with_vectors_opened(flat, leave=(), is_strict=False)[0]
    whole = table.frame.drop(columns=flat.frame.columns, errors="ignore")
    return typed_like(replace(flat, frame=pd.concat([flat.frame, whole], axis="columns")), None)


def _frame_like(table: Table, like: Reading) -> tuple[pd.DataFrame, dict[str, ColumnReading]]:
    known = {plain(name): how for name, how in like.columns.items()}
    table = with_objects_opened(table, lambda name, _: plain(name) in known)
    wanted = {name: how for name in table.frame if (how := known.get(plain(name))) and how.kind == VECTORS}
    table, sizes = with_vectors_opened(table, set(table.frame) - set(wanted), wanted)
    for name, size in sizes.items():
        if size != wanted[name].size:
            raise DataError(
                f"{table.name}: the vectors in column {quoted(name)} have {size:,} entries, but they had "
                f"{wanted[name].size:,} in training. Make them as the training rows' were made."
            )
    columns = {name: how for name in table.frame if (how := like.columns.get(name) or known.get(plain(name)))}
    table.refuse_faults(columns)
    return typed_like(table, columns)


def _dataset(given: _Input, choices: Choices) -> Dataset:
    tell("Recognising the columns.")
    table, choices_by_name = opened_for_choice(given.table, choices)
    choice = label_columns(table, choices_by_name, given.label_lists)
    table, chosen, sizes = _opened_features(table, choices_by_name, choice.columns)
    key = chosen_columns(table, choices.key, "key")[0] if choices.key is not None else None
    if key in choice.columns:
        raise DataError(f"{table.name}: {quoted(key)} cannot be both the key and a label. Choose another key.")
    known = {name: role for name, role in table.roles.items() if name not in choice.columns} | chosen
    table.refuse_faults(name for name in table.frame if known.get(name) != IGNORED)
    typed = typed_frame(table, choice.columns, known if table.untyped else chosen)
    tags = _labels(table, choice, replace(choices, key=key))
    features, Y, notes = typed.frame.drop(columns=choice.columns), tags.Y, typed.notes | tags.notes
    if choice.is_users and tags.form == COLUMNS:
        summary = summary_column(table.frame, choice.columns, Y)
        if summary is not None and summary not in known and features.shape[1] > 1:
            known[summary] = IGNORED
            notes |= _summary_note(summary)
    items = np.arange(len(Y)) if key is None else item_numbers(table.frame[key])
    if items.max() + 1 < len(Y):
        features, merge_notes = merged(features, items, str(key))
        Y, notes = pd.DataFrame(Y).groupby(items).max().to_numpy().copy(order="C"), notes | merge_notes
        if tags.form == NAMES and Y.shape[1] > 1 and (Y == 1).all():
            raise DataError(
                f"{table.name}: every item has a row for every tag in {quoted(choice.columns[0])}. If another column "
                "says whether the tag applies, keep only the rows where it does."
            )
    elif key is None and tags.form == NAMES:
        notes |= key_proposal(features, Y)
    for name in {key, table.key} - {None, *known}:
        if name is not None and not as_text(features[name].iloc[:1])[0].count(" ") > 2:  # a text may be its own key
            known[name] = ID
    frame, label_names, label_roles = _with_labels(table.frame, features, choice.columns, tags, Y, items)
    if tags.form == OBJECT:
        tags = replace(tags, spellings=dict(zip(tags.names, label_names, strict=True)))
    roles, proposed, role_notes = proposed_roles(table.name, frame, known | label_roles, is_typed=not table.untyped)
    readings = {name: typed.columns.get(name, ColumnReading()) for name in roles if roles[name] in FEATURE_ROLES}
    Reading(readings | {name: ColumnReading(VECTORS, size=size) for name, size in sizes.items()}, key).mark(frame)
    told = {note: note.remedies[0] if isinstance(note, Note) and note.remedies else None for note in table.notes}
    notes = dict.fromkeys(choice.notes) | told | notes | role_notes
    # Stored results are found by the fingerprint. So it takes in the readings that its first parts cannot tell.
    ignored = [name for name in known if known[name] == IGNORED]
    reread = sorted({*typed.reread, *proposed, *ignored, *skipped_questions(frame, roles)})
    extras = [*reread, *([others.to_json()] if (others := replace(choices, labels=None)) != Choices() else [])]
    data = assemble(
        _short_name(table),
        frame,
        Y,
        label_names,
        roles,
        notes=list(notes),
        fingerprint=digest(*given.digests, Y, frame.iloc[0].to_json(), *label_names, *extras),
        tag_separator=tags.separator,
        open_question=choice.question,
        choices=choices,
        remedies={note: remedy for note, remedy in notes.items() if remedy},
        groups=None if (name := key or table.key) is None else as_text(frame[name]),
        provenance=_provenance(table.holder(choice.columns[0]), items, choice.columns, tags, given.files),
    )
    return _with_places(data, table, items)


def _opened_features(table: Table, choices: Choices, labels: list[str]) -> tuple[Table, dict[str, str], dict[str, int]]:
    """The table with a column for each entry of its vectors and objects; the roles chosen; the vectors' sizes."""
    roles = {name: CHOSEN_ROLES[role] for name, role in choices.roles if name not in labels}
    whole = {*labels, *(name for name, role in (table.roles | roles).items() if role != NUMBER)}
    table = with_objects_opened(table, lambda name, _: name in whole)
    table, sizes = with_vectors_opened(table, whole, as_numbers=roles)
    roles = {name: role for name, role in roles.items() if name not in sizes}
    return table, {chosen_columns(table, name, "roles")[0]: role for name, role in roles.items()}, sizes


def _labels(table: Table, choice: LabelColumns, choices: Choices) -> Tags:
    if choice.holds_tags and len(choice.columns) > 1:
        return read_tag_columns(table, choice.columns, choices)
    if choice.holds_tags:
        return read_tags(table, choice.columns[0], choices)
    Y, notes = label_matrix(table, choice.columns, choices.label_values)
    return Tags(Y, choice.columns, COLUMNS, ";", notes)


def _summary_note(column: str) -> Notes:
    note = (
        f"Warning: {quoted(column)} is left out, as it sums up the labels and so gives away whether a row has any. "
        f"To use it as a feature all the same, give roles={{{column!r}: 'number'}}."
    )
    return {note: Remedy(f"Use {quoted(column)} as a feature", "roles", {column: "number"}, column)}


def _with_labels(
    read: pd.DataFrame, features: pd.DataFrame, columns: list[str], tags: Tags, Y: Floats, items: Ints
) -> tuple[pd.DataFrame, list[str], dict[str, str]]:
    """The frame with the labels in their place, their names, and the roles of their columns."""
    first, order = columns[0], read.columns.tolist()
    if tags.form == NAMES:
        cells = read[columns] if len(Y) == len(items) else tag_cells(Y, tags.names, tags.separator, columns)
        return features.assign(**cells)[order], tags.names, dict.fromkeys(columns, TAGS)
    names = tags.names
    if tags.form != COLUMNS:
        names = distinct_names([*features.columns, *names])[features.shape[1] :]
        order[order.index(first) : order.index(first) + 1] = names
    frame = pd.concat([features, pd.DataFrame(Y, columns=names, copy=False)], axis="columns")[order]
    return frame, names, dict.fromkeys(names, LABEL)


def _provenance(holder: Table, items: Ints, columns: list[str], tags: Tags, files: tuple[Source, ...]) -> Provenance:
    row_items = np.full(sum(len(part.lines) for part in holder.parts), -1)
    row_items[holder.part_rows] = items
    all_items = np.arange(items.max() + 1)
    return Provenance(holder.parts, row_items, all_items, tuple(columns), tags.form, tags.spellings, files)


def _with_places(data: Dataset, table: Table, items: Ints) -> Dataset:
    """An item belongs to the part, and has the number, of its first row."""
    rows = table.part_rows[np.unique(items, return_index=True)[1]]
    starts = np.cumsum([0, *(len(part.lines) for part in table.parts)])
    parts = np.searchsorted(starts, rows, side="right") - 1
    sizes = tuple(map(int, np.unique_counts(parts).counts))
    return replace(data, part_sizes=sizes, row_numbers=rows - starts[parts] + 1)


def _short_name(table: Table) -> str:
    """One file's name, or the name that its parts share."""
    name = PurePosixPath(table.parts[0].name.partition(" [")[0]).name
    shared = re.sub(r"[-_. ]*train(ing)?", "", PurePosixPath(name).stem, flags=re.IGNORECASE).strip("-_. ")
    return name if len(table.parts) == 1 or " [" in table.name else shared or table.name
