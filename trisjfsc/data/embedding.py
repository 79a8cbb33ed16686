"""The last step of reading: the vectors of the columns that a pretrained encoder turns into features."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from trisjfsc.data.dataset import Dataset, digest
from trisjfsc.data.errors import DataError, Note, Question
from trisjfsc.data.features.embeddings import KIND_OF_ROLE, carried, carry, unusable_pictures
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.limits import check_shape
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.pictures.decoding import embedded_pictures
from trisjfsc.data.pictures.matching import matched, unused_pictures
from trisjfsc.data.pretrained.encoders import PICTURES, TEXTS, Encoder, Kind, allowed_encoder
from trisjfsc.data.pretrained.vectors import Embedded, embedded_texts
from trisjfsc.data.progress import Progress
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import as_text, counted, listing, quoted
from trisjfsc.data.steps import steps_told_to


def columns_to_embed(roles: Mapping[str, str]) -> dict[Kind, list[str]]:
    columns = {kind: [name for name in roles if roles[name] == role] for role, kind in KIND_OF_ROLE.items()}
    return {kind: names for kind, names in columns.items() if names}


def with_album(data: Dataset, given: Album) -> Dataset:
    """The data with those of the given pictures that it names. None is decoded yet."""
    if not (columns := columns_to_embed(data.roles).get(PICTURES)):
        return data
    album = matched(given, dict.fromkeys(_cells(data.frame, columns)))
    album.check_limits(data.name)
    holders = {id(place.holder): place.holder for place in album.places.values()}.values()
    uploads = (holder.content for holder in holders if isinstance(holder, Source))
    notes = [*data.notes, *unused_pictures(given, album)]
    return replace(data, album=album, notes=notes, fingerprint=digest(data.fingerprint, *uploads))


def needed_encoders(data: Dataset) -> tuple[Encoder, ...]:
    """Raises DataError, or DownloadNeeded, if the data cannot be embedded. It is quick."""
    columns = columns_to_embed(data.roles)
    if PICTURES in columns:
        _check_found(data.frame, columns[PICTURES], data.album)
    encoders = tuple(allowed_encoder(kind)[0] for kind in columns)
    width = sum(encoder.width * len(names) for encoder, names in zip(encoders, columns.values(), strict=True))
    check_shape(f"{data.name}, once embedded,", len(data.Y), width)
    return encoders


def embedded(data: Dataset, at_most: int | None = None, progress: Progress | None = None) -> Dataset:
    """The data with the features of its texts and pictures, and without the rows whose pictures cannot be used.

    If more than ``at_most`` are not in the store, only that many are embedded, and the result `is_sample`.
    """
    if not needed_encoders(data):
        return data
    columns, frame, found = columns_to_embed(data.roles), data.frame.copy(deep=False), dict[str, Embedded]()
    embedders: dict[Kind, Callable[[list[str], int | None], Embedded]]
    embedders = {TEXTS: embedded_texts, PICTURES: partial(embedded_pictures, data.album or Album())}
    is_known = np.ones(len(frame), dtype=bool)
    for kind, names in reversed(columns.items()):
        # Samples of several columns would share hardly a row.
        cells, limit = _cells(frame[is_known], names), at_most if len(names) == 1 and not found else None
        with steps_told_to(progress):
            found[kind.name] = new = embedders[kind](cells, limit)
        is_known[is_known] = ~np.isnan(new.of(cells, 0)).reshape(-1, len(names)).any(axis=1)
        carry(frame, found)
        unusable = unusable_pictures(frame, _cells(frame, columns.get(PICTURES, names)))
        if not is_known.any():
            raise DataError(f"{data.name}: no row has a picture that can be used. {unusable}")
    notes = [*data.notes, *_notes(columns, found)]
    if unusable:
        lacking = frame[columns[PICTURES]].apply(as_text).isin(list(found[PICTURES.name].faults)).any(axis=1)
        notes.append(Question(f"{counted(int(lacking.sum()), 'row')} set aside, for lack of a picture. {unusable}"))
    data = replace(data, frame=frame)
    data = with_carried_features(data if is_known.all() else data.take(is_known))
    return replace(data, notes=notes, fingerprint=digest(data.fingerprint, *(each.digest for each in found.values())))


def with_carried_features(data: Dataset) -> Dataset:
    """The data with the vectors that its frame carries among its features."""
    encoding, weights = Encoding.learned(data.frame)
    X = encoding.encode(data.frame, weights)
    return replace(data, X=X, feature_names=encoding.feature_names, feature_columns=encoding.feature_columns)


def embed_pictures(rows: pd.DataFrame, roles: Mapping[str, str], given: Album) -> None:
    """Let rows to score carry the vectors of their pictures. Their texts can wait until they are prepared."""
    if columns := [name for name in columns_to_embed(roles).get(PICTURES, []) if name in rows]:
        album = matched(given, dict.fromkeys(cells := _cells(rows, columns)))
        _check_found(rows, columns, album)
        carry(rows, {PICTURES.name: embedded_pictures(album, cells)})


def is_sample(data: Dataset) -> bool:
    return any(each.n_waiting for each in carried(data.frame).values())


def _cells(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    """Row by row."""
    return np.column_stack([as_text(frame[name]) for name in columns]).ravel().tolist()


def _check_found(frame: pd.DataFrame, columns: list[str], album: Album | None) -> None:
    if album:
        return
    example = f"Column {quoted(columns[0])} names pictures, such as {quoted(_cells(frame, columns)[0])}"
    if album is not None and album.faults:
        raise DataError(f"{example}, but several files have each name. Write the names with their folders.")
    raise DataError(f"{example}, but none of them is there. Give them too, in a zip file or a folder.")


def _notes(columns: Mapping[Kind, list[str]], found: Mapping[str, Embedded]) -> Iterator[Note]:
    for kind, names in columns.items():
        encoder = found[kind.name].encoder
        reach = " It reads only the start of a long text." if kind is TEXTS else ""
        yield Note(
            f"Each {kind.name} in {listing(names)} gives {counted(encoder.width, 'feature')} from the encoder "
            f"{encoder.name}.{reach}"
        )
