"""Writes new labels into the files that a data set came from, and reads them back as a check."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trisjfsc.data.arrays import Floats
from trisjfsc.data.dataset import Dataset
from trisjfsc.data.errors import DataError
from trisjfsc.data.export import dataset_csv, zip_bytes
from trisjfsc.data.formats.packing import repacked
from trisjfsc.data.loading import load
from trisjfsc.data.provenance import Provenance
from trisjfsc.data.schema.definition import COLUMNS, NAMES
from trisjfsc.data.schema.edits import AS_ABSENT
from trisjfsc.data.schema.roles import PICTURE
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import as_text, distinct_names, quoted
from trisjfsc.review.corrected.changes import differs, rewritten

SUFFIXES = re.compile(r"(\.\w+)?(\.(gz|gzip|bz2|xz))?$", re.IGNORECASE)


@dataclass(frozen=True)
class CorrectedFile:
    """What to offer as a download.

    Attributes:
        name: As in "pets-corrected.csv".
        content: The corrected file, or a zip archive of all if there are several.
        files: Each file that was given, changed or not, under its own name and packed as it was.
    """

    name: str
    content: bytes = field(repr=False)
    files: tuple[Source, ...]


def corrected_file(data: Dataset, Y: ArrayLike) -> CorrectedFile:
    """The files of a data set in their own format, with only the changed labels rewritten.

    Args:
        data: As `load` returned it, or some of its rows. Data that came from no file is given as CSV.
        Y: (n_rows, n_labels) the labels that the files are to hold: 0, 1, or NaN for unknown.

    Raises:
        DataError: If the format cannot express a change, or the result would not read back as `Y`.
    """
    changed, data, provenance = data.with_labels(Y).with_all_labels(), data.with_all_labels(), data.provenance
    if provenance is None or not provenance.files:
        file = Source("corrected.csv", dataset_csv(changed))
        return CorrectedFile(file.name, file.content, (file,))
    files = provenance.files
    # A row that skipped the question is written like one that has no label.
    skipped = AS_ABSENT if data.label_format.skipped_is_unknown else None
    before = load(*files, schema=data.schema, skipped=skipped, embed=False)
    wanted = _labels_of_all_rows(before, data, changed.Y, provenance)
    if differs(wanted, before.Y).any():
        contents = rewritten(before, wanted, provenance)
        files = tuple(Source(file.name, repacked(file, contents)) for file in files)
        _check(files, before, wanted)
    if len(files) == 1:
        return CorrectedFile(SUFFIXES.sub(r"-corrected\g<0>", files[0].name, count=1), files[0].content, files)
    names = distinct_names(file.name for file in files)
    archive = zip_bytes({name: file.content for name, file in zip(names, files, strict=True)})
    return CorrectedFile("corrected.zip", archive, files)


def _labels_of_all_rows(before: Dataset, data: Dataset, Y: Floats, provenance: Provenance) -> Floats:
    """An unknown label that was only treated as absent stays unknown, unless its cell is written anew."""
    read = before.Y[provenance.items]
    stays = np.isnan(read) & (data.Y == 0) & (Y == 0)
    if data.label_format.form == NAMES and not (data.votes or data.label_format.verdict):
        stays &= stays.all(axis=1, keepdims=True)
    wanted = before.Y.copy()
    wanted[provenance.items] = np.where(
        stays | (np.isnan(Y) & np.isnan(data.Y) & data.label_format.skipped_is_unknown), read, Y
    )
    return wanted


def _check(files: tuple[Source, ...], before: Dataset, wanted: Floats) -> None:
    refusal = f"{before.name} cannot hold these corrections"
    arguments: dict[str, Any] = {"schema": before.schema}
    loses_its_noes = (before.Y == 0).any(axis=0) & ~(wanted == 0).any(axis=0) & np.isnan(wanted).any(axis=0)
    if before.label_format.form == COLUMNS and loses_its_noes.any():
        # Whoever opens the file without its schema would take the blanks of such a column for absent.
        labels = before.label_format.matrix or before.label_names
        roles = dict(before.choices.roles) | {name: role for name, role in before.roles.items() if role == PICTURE}
        arguments = before.choices.changed(labels=labels, roles=roles).arguments()
    try:
        after = load(*files, **arguments, embed=False)
    except DataError as error:
        raise DataError(f"{refusal}, as it could then not be read: {error.text}") from None
    if len(after.Y) != len(wanted):
        raise DataError(
            f"{refusal}: it would then read as {len(after.Y):,} rows, not {len(wanted):,}. If the files hold the "
            "same rows twice, give only one copy."
        )
    found = after.Y
    key = before.schema.key or before.schema.joined_on
    if key in after.frame and (keys := pd.Index(as_text(after.frame[key]))).is_unique:
        found = found[keys.get_indexer(as_text(before.frame[key]))]  # an item moves if its first row is deleted
    for row, label in np.argwhere(differs(found, wanted))[:1]:
        raise DataError(
            f"{refusal}: in the way that it writes labels, {quoted(before.label_names[label])} would then be read "
            f"wrongly in {before.row_unit} {before.file_rows[row]}. Give each label a column of 0 and 1."
        )
