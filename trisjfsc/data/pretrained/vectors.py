"""The vectors of texts and pictures: from the store, or else from the network, in batches and with progress."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from trisjfsc.data.features.words import without_markup
from trisjfsc.data.pretrained.encoders import TEXTS, Encoder, Kind, allowed_encoder
from trisjfsc.data.pretrained.store import Vectors, opened_store
from trisjfsc.data.steps import tell

BATCH = 16
MOST_LETTERS = 10_000  # far more than an encoder takes of a text


@dataclass(frozen=True, eq=False)
class Embedded:
    """The vector of each distinct cell of a column. It is NaN for a picture that is missing or damaged."""

    encoder: Encoder
    places: dict[str, int]
    vectors: Vectors
    digest: str  # of the encoder, and of the cells' contents
    n_waiting: int = 0  # cells that are NaN as only a sample was asked for
    faults: Mapping[str, str] = field(default_factory=dict)  # why other cells are

    def of(self, cells: Iterable[str], entries: int | slice = slice(None)) -> Vectors:
        return self.vectors[[self.places[cell] for cell in cells], entries]


def embedded_texts(texts: Sequence[str], at_most: int | None = None) -> Embedded:
    """``at_most`` limits how many are embedded anew."""
    cells = sorted(set(texts), key=lambda text: (len(text), text))  # so that a batch needs little padding
    prose = [" ".join(without_markup(text).split())[:MOST_LETTERS] for text in cells]

    def compute(folder: Path, places: list[int]) -> Vectors:
        from trisjfsc.data.pretrained.networks import text_network

        return text_network(folder).vectors([prose[place] for place in places])

    digests = [hashlib.sha256(text.encode(errors="replace")).digest() for text in prose]
    return embedded_cells(TEXTS, cells, digests, compute, at_most)


def embedded_cells(
    kind: Kind,
    cells: Sequence[str],
    digests: Sequence[bytes | None],
    compute: Callable[[Path, list[int]], Vectors],
    at_most: int | None,
) -> Embedded:
    """``digests`` stand for the cells' contents, where they have any. ``compute`` embeds the cells at some places."""
    encoder, folder = allowed_encoder(kind)
    vectors = np.full((len(cells), encoder.width), np.nan, np.float32)
    lacking = dict[bytes, list[int]]()
    with opened_store(encoder) as store:
        for place, digest in enumerate(digests):
            if digest and (stored := store.get(digest)) is not None:
                vectors[place] = stored
            elif digest:
                lacking.setdefault(digest, []).append(place)
        later = [] if at_most is None else sorted(lacking)[at_most:]  # hashes are in random order
        n_waiting = sum(len(lacking.pop(digest)) for digest in later)
        new, total = list(lacking), len(cells) - n_waiting
        for start in range(0, len(new), BATCH):
            done, batch = total - len(new) + start, new[start : start + BATCH]
            tell(f"{done:,} of {total:,} {kind.name}s are embedded.", done / total)
            computed = compute(folder, [lacking[digest][0] for digest in batch])
            sound = np.flatnonzero(np.isfinite(computed).all(axis=1))
            store.put([batch[row] for row in sound], computed[sound])
            for digest, vector in zip(batch, computed, strict=True):
                vectors[lacking[digest]] = vector
    contents = hashlib.sha256(b"".join([encoder.sha256.encode(), *(digest or b"" for digest in digests)]))
    places = {cell: place for place, cell in enumerate(cells)}
    return Embedded(encoder, places, vectors, contents.hexdigest(), n_waiting)
