"""Texts and pictures as features: their vectors from a pretrained encoder.

A frame carries the vectors that were computed when it was read, so its rows need no encoder, in any process.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.errors import DataError
from trisjfsc.data.pretrained.encoders import PICTURES, TEXTS, Encoder, allowed_encoder, check_allowed
from trisjfsc.data.pretrained.vectors import Embedded, embedded_texts
from trisjfsc.data.schema.marks import roles_of
from trisjfsc.data.schema.roles import EMBEDDINGS, PICTURE
from trisjfsc.data.spelling import as_text, listing, quoted

KIND_OF_ROLE = {EMBEDDINGS: TEXTS, PICTURE: PICTURES}
MOST_NAMED = 20
CHUNK = 512  # rows that are copied at a time, so that there is no second copy of all


class _Carried(str):
    """A text to pandas, which copies attrs at every step, compares them to join frames, and writes them as JSON."""

    by_kind: Mapping[str, Embedded]

    def __deepcopy__(self, memo: object) -> Self:
        return self


def carry(frame: pd.DataFrame, by_kind: Mapping[str, Embedded]) -> None:
    # A text means the same in every frame, but another zip's "1.jpg" is another picture.
    frame.attrs["vectors"] = mark = _Carried(by_kind[PICTURES.name].digest if PICTURES.name in by_kind else "texts")
    mark.by_kind = by_kind


def carried(rows: pd.DataFrame | pd.Series) -> Mapping[str, Embedded]:
    """The vectors of a frame's texts and of its pictures, by the name of their kind."""
    return getattr(rows.attrs.get("vectors"), "by_kind", {})


def carried_encoders(frame: pd.DataFrame) -> dict[str, Encoder]:
    """The encoder of each column that was embedded."""
    known = carried(frame)
    kinds = {name: KIND_OF_ROLE[role].name for name, role in roles_of(frame).items() if role in KIND_OF_ROLE}
    return {name: known[kind].encoder for name, kind in kinds.items() if kind in known}


def embedding_mask(feature_columns: Sequence[str], encoders: Mapping[str, Encoder]) -> Bools:
    """Which features are entries of vectors: the last of each column that has an encoder."""
    columns, mask = np.array(feature_columns, dtype=object), np.zeros(len(feature_columns), dtype=bool)
    for name, encoder in encoders.items():
        mask[np.flatnonzero(columns == name)[-encoder.width :]] = True
    return mask


def column_encoder(column: pd.Series, role: str) -> Encoder:
    """The encoder with which a column was read, or else the one that is allowed here."""
    kind = KIND_OF_ROLE[role]
    if kind.name in (known := carried(column)):
        return known[kind.name].encoder
    if kind is PICTURES:
        raise _without_pictures(column)
    return allowed_encoder(kind)[0]


def column_vectors(column: pd.Series, encoder: Encoder) -> Floats:
    """Of shape (n_rows, width); NaN for a picture that is missing or damaged."""
    cells, known = as_text(column).tolist(), carried(column).get(encoder.kind)
    if known is None or known.encoder != encoder or not known.places.keys() >= set(cells):
        check_allowed(encoder)
        if encoder.kind == PICTURES.name:
            raise _without_pictures(column)
        known = embedded_texts(cells)
    vectors = np.empty((len(cells), encoder.width))
    for start in range(0, len(cells), CHUNK):
        vectors[start : start + CHUNK] = known.of(cells[start : start + CHUNK])
    return vectors


def unusable_pictures(rows: pd.DataFrame | pd.Series, cells: Iterable[str]) -> str:
    """Those among the cells that give no vector, by cause, as in "Missing: 'a.jpg'.". "" if there are none."""
    known, by_cause = carried(rows).get(PICTURES.name), defaultdict[str, list[str]](list)
    for cell in dict.fromkeys(cells):
        if known and cell in known.faults:
            by_cause[known.faults[cell]].append(cell)
    return " ".join(f"{why[0].upper()}{why[1:]}: {listing(names, MOST_NAMED)}." for why, names in by_cause.items())


def lacking_pictures(column: pd.Series) -> str:
    """A sentence on the rows to score whose pictures cannot be used, if there are any."""
    named = unusable_pictures(column, as_text(column))
    return named and f"Column {quoted(column.name)} names pictures that count as missing values. {named}"


def _without_pictures(column: pd.Series) -> DataError:
    return DataError(
        f"Column {quoted(column.name)} names pictures that were not read with these rows. Read them with "
        "read_frame(table, pictures, like=...), giving the model's reading or the data set's schema."
    )
