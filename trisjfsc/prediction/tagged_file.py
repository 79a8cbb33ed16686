"""The user's own file back, with the columns "predicted tags" and "… chance" added.

CSV and its kin, xlsx, JSON records and Parquet come back in their own format and packing, and any other file as CSV.
"""

import warnings
from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np
import pandas as pd

from trisjfsc.data import DataError, Source
from trisjfsc.data.export import csv_bytes, zip_bytes
from trisjfsc.data.formats.packing import File, repacked
from trisjfsc.data.formats.widening import widened
from trisjfsc.data.loading import RowsToScore, rows_to_score
from trisjfsc.data.spelling import distinct_names, listing
from trisjfsc.prediction.card import GUESSED
from trisjfsc.prediction.model import Model
from trisjfsc.review.corrected.correction import SUFFIXES

TAGS = "predicted tags"


@dataclass(frozen=True, eq=False)
class TaggedFile:
    """What to offer as a download.

    Attributes:
        name: The file's name, with "-tagged". Several files come as "tagged.zip".
        content: Its bytes.
        rows: The rows as they were scored.
        added: Their new columns.
        predictions: `Model.predictions` of those rows.
        notes: Sentences on values that were not taken as they stand, on guessed tags, and on a change of format.
    """

    name: str
    content: bytes = field(repr=False)
    rows: pd.DataFrame = field(repr=False)
    added: pd.DataFrame = field(repr=False)
    predictions: pd.DataFrame = field(repr=False)
    notes: list[str]


def tagged_file(model: Model, *files: File, sheet: str | None = None) -> TaggedFile:
    """Score files, and add the tags and each label's chance to them. A model without chances adds its scores.

    Args:
        model: The files are read as its training file was.
        *files: Paths or `Source`s.
        sheet: The sheet of a workbook.
    """
    given, c = rows_to_score(*files, like=model.reading, sheet=sheet), len(model.label_names)
    with warnings.catch_warnings(action="ignore"):  # they are among the doubts
        predictions = model.predictions(given.frame)
    notes, n_blocks = model.preparation.doubts(given.frame), 2 if model.calibration is None else 3
    is_tagged, names = predictions.iloc[:, -n_blocks * c :].to_numpy()[:, :c] == 1, np.array(model.label_names)
    added = predictions.iloc[:, -c:].round(3)
    added.insert(0, TAGS, ["; ".join(names[row]) for row in is_tagged], allow_duplicates=True)
    taken = list(dict.fromkeys([*given.table.frame, *given.frame]))
    added.columns = distinct_names([*taken, *added])[len(taken) :]
    if model.card and (guessed := names[is_tagged.any(axis=0) & (np.array(model.card.verdicts) == GUESSED)].tolist()):
        notes.append(f"These tags are no better than guesses, by the card: {listing(guessed)}.")
    try:
        name, content = _in_own_format(given, added.iloc[given.items])
    except DataError as error:
        whole = pd.concat([given.table.frame, added.iloc[given.items].reset_index(drop=True)], axis=1)
        name, content = f"{PurePath(given.table.parts[0].name).stem}-tagged.csv", csv_bytes(whole)
        notes.append(f"{error.text} The download is a CSV file of its columns.")
    return TaggedFile(name, content, given.frame, added, predictions, notes)


def _in_own_format(given: RowsToScore, added: pd.DataFrame) -> tuple[str, bytes]:
    """``added`` has a row for each of the table's."""
    table, contents, start = given.table, dict[Source, bytes](), 0
    added = added.set_axis(table.part_rows).reindex(range(sum(len(part.lines) for part in table.parts)))
    if not given.files or added.isna().any(axis=None) or any(part.source is None for part in table.parts):
        raise DataError(f"The rows of {table.name} do not each stand in a table of their own.")
    for part in table.parts:
        assert part.source is not None
        own, start = added.iloc[start : start + len(part.lines)], start + len(part.lines)
        contents[part.source] = widened(part, contents.get(part.source, part.source.content), own)
    names = distinct_names(SUFFIXES.sub(r"-tagged\g<0>", file.name, count=1) for file in given.files)
    files = {name: repacked(file, contents) for name, file in zip(names, given.files, strict=True)}
    return next(iter(files.items())) if len(files) == 1 else ("tagged.zip", zip_bytes(files))
