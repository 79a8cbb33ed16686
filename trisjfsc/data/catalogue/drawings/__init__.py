"""Pictures that the project draws itself. Their features are stored, so they need no extra and no download."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trisjfsc.data.catalogue.drawings.pen import N_DRAWINGS, THING_OF_TAG, drawing, things_in
from trisjfsc.data.dataset import Dataset, assemble, digest
from trisjfsc.data.embedding import with_carried_features
from trisjfsc.data.features.embeddings import carry
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.pretrained.encoders import PICTURES, Encoder
from trisjfsc.data.pretrained.store import Vectors
from trisjfsc.data.pretrained.vectors import Embedded
from trisjfsc.data.schema.roles import LABEL, PICTURE

KINDS_FILE = Path(__file__).with_name("kinds.npz")  # made by remake.py
ENCODER_NAME = "the drawings' kinds of patch"
NUMBERS = {f"picture {number + 1}": number for number in range(N_DRAWINGS)}
CREDIT = (
    "Generated pictures, tagged with their colours. A rainbow has all four; the sun, the tent, the tree and the "
    "balloon have one each. A feature is the share of one kind of patch, as sorted by DINOv2 (Meta AI)."
)


@dataclass(frozen=True, eq=False)
class Drawings(Album):
    """Each is drawn when it is asked for. A patch's vector has a 1 for its kind."""

    kinds: NDArray[np.uint8] = field(kw_only=True, repr=False)  # (n_drawings, 12, 12)

    def __len__(self) -> int:
        return len(self.kinds)

    def only(self, names: Sequence[str]) -> Album:
        return self

    def stored_patches(self, names: Sequence[str]) -> Vectors:
        return np.eye(self.kinds.max() + 1, dtype=np.float32)[self.kinds[[NUMBERS[name] for name in names]]]

    @contextmanager
    def reading(self, most_bytes: int = 0) -> Iterator[Callable[[str], bytes]]:
        def read(name: str) -> bytes:
            drawing(NUMBERS[name]).save(content := io.BytesIO(), "PNG")
            return content.getvalue()

        yield read


def rainbows() -> Dataset:
    """320 drawn pictures, tagged with their colours. A rainbow bears on all 4 tags, and four things on one each.

    DINOv2's patches were sorted into 32 kinds by k-means, without the tags, and a feature is the share of one kind. So
    here a feature is a region, and the shared and specific maps differ. A model of them cannot tag other pictures.
    """
    with np.load(KINDS_FILE) as stored:
        album = Drawings(kinds=stored["kinds"])
    tags, drawn = list(THING_OF_TAG), map(things_in, NUMBERS.values())
    Y = np.array([["rainbow" in each or thing in each for thing in THING_OF_TAG.values()] for each in drawn], float)
    frame, roles = pd.DataFrame(Y, columns=tags).assign(picture=list(NUMBERS)), dict.fromkeys(tags, LABEL)
    content, vectors = digest(album.kinds, Y), album.stored_patches(list(NUMBERS)).mean(axis=(1, 2))
    data = assemble("Rainbows", frame, Y, tags, roles | {"picture": PICTURE}, fingerprint=content)
    encoder = Encoder(PICTURES.name, ENCODER_NAME, "", content, vectors.shape[1])
    carry(data.frame, {PICTURES.name: Embedded(encoder, NUMBERS, vectors, content)})
    return replace(with_carried_features(data), album=album, credit=CREDIT)
