"""The last step of reading: the vectors of the columns that a pretrained encoder turns into features."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data.dataset import Dataset, digest
from trisjfsc.data.errors import Note
from trisjfsc.data.features.embeddings import KIND_OF_ROLE, carried, carry
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.limits import check_shape
from trisjfsc.data.pretrained.encoders import TEXTS, Kind, allowed_encoder
from trisjfsc.data.pretrained.vectors import Embedded, embedded_texts
from trisjfsc.data.progress import Progress
from trisjfsc.data.spelling import as_text, counted, listing
from trisjfsc.data.steps import steps_told_to


def columns_to_embed(roles: Mapping[str, str]) -> dict[Kind, list[str]]:
    columns = {kind: [name for name in roles if roles[name] == role] for role, kind in KIND_OF_ROLE.items()}
    return {kind: names for kind, names in columns.items() if names}


def embedded(data: Dataset, at_most: int | None = None, progress: Progress | None = None) -> Dataset:
    """The data with the features of its texts and pictures. The same, if it has none to embed.

    If more than ``at_most`` are not in the store, only that many are embedded, and the result `is_sample`.
    """
    if not (columns := columns_to_embed(data.roles)):
        return data
    widths = (allowed_encoder(kind)[0].width * len(names) for kind, names in columns.items())
    check_shape(f"{data.name}, once embedded,", len(data.Y), sum(widths))
    with steps_told_to(progress):
        found = {kind.name: embedded_texts(_cells(data.frame, names), at_most) for kind, names in columns.items()}
    is_known = np.ones(len(data.Y), dtype=bool)
    for kind, names in columns.items():
        for name in names:
            is_known &= ~np.isnan(found[kind.name].of(as_text(data.frame[name]), 0))
    notes = [*data.notes, *_notes(columns, found)]
    data = data if is_known.all() else data.take(is_known)
    carry(frame := data.frame.copy(deep=False), found)
    encoding, weights = Encoding.learned(frame)
    return replace(
        data,
        frame=frame,
        X=encoding.encode(frame, weights),
        feature_names=encoding.feature_names,
        feature_columns=encoding.feature_columns,
        notes=notes,
        fingerprint=digest(data.fingerprint, *(each.digest for each in found.values())),
    )


def is_sample(data: Dataset) -> bool:
    return any(each.n_waiting for each in carried(data.frame).values())


def _cells(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    """Row by row."""
    return np.column_stack([as_text(frame[name]) for name in columns]).ravel().tolist()


def _notes(columns: Mapping[Kind, list[str]], found: Mapping[str, Embedded]) -> Iterator[Note]:
    for kind, names in columns.items():
        encoder = found[kind.name].encoder
        reach = " It reads only the start of a long text." if kind is TEXTS else ""
        yield Note(
            f"Each {kind.name} in {listing(names)} gives {counted(encoder.width, 'feature')} from the encoder "
            f"{encoder.name}.{reach}"
        )
