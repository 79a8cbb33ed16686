"""Vectors on disk, so that no text or picture is embedded twice, by any process.

**Format, version 1.** `vectors-1.sqlite` has one table, `vectors`, of a `key` and a `vector`. It holds the last
250,000, and may be deleted at any time. SHAKE-256, of the weights' SHA-256 in hexadecimal followed by the bytes of the
content's, gives the 16 bytes of the key and then a mask. The vector is little-endian 32-bit floats, XOR that mask.

So the store holds no text or picture, and only someone who has one can find its vector, or learn that it was embedded.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pooch
from numpy.typing import NDArray

from trisjfsc.data.errors import DataError
from trisjfsc.data.pretrained.encoders import Encoder

FOLDER_VARIABLE = "TRISJFSC_VECTORS"
FILE = "vectors-1.sqlite"  # the version changes with the layout, and with the way that vectors are computed
MOST_VECTORS = 250_000  # the oldest give way
Vectors = NDArray[np.float32]


class Store:
    """One encoder's vectors, by the SHA-256 of what was embedded."""

    def __init__(self, database: sqlite3.Connection, encoder: Encoder) -> None:
        self._database, self._encoder = database, encoder

    def get(self, digest: bytes) -> Vectors | None:
        key, mask = self._key_and_mask(digest)
        found = self._database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return found and (np.frombuffer(found[0], np.uint8) ^ mask).view("<f4")

    def put(self, digests: Sequence[bytes], vectors: Vectors) -> None:
        with self._database:
            for digest, vector in zip(digests, vectors, strict=True):
                key, mask = self._key_and_mask(digest)
                masked = (vector.astype("<f4").view(np.uint8) ^ mask).tobytes()
                self._database.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (key, masked))
            self._database.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (MOST_VECTORS,)
            )

    def _key_and_mask(self, digest: bytes) -> tuple[bytes, NDArray[np.uint8]]:
        stream = hashlib.shake_256(self._encoder.sha256.encode() + digest).digest(16 + 4 * self._encoder.width)
        return stream[:16], np.frombuffer(stream[16:], np.uint8)


@contextmanager
def opened_store(encoder: Encoder) -> Iterator[Store]:
    folder = Path(os.environ.get(FOLDER_VARIABLE) or pooch.os_cache("trisjfsc")).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield Store(database, encoder)
    except sqlite3.Error as error:
        raise _unusable(folder, error) from error


def _unusable(folder: Path, error: Exception) -> DataError:
    return DataError(
        f"The embeddings cannot be kept in {folder / FILE} ({error}). Delete that file if it is damaged, or name "
        f"another folder in {FOLDER_VARIABLE}."
    )
