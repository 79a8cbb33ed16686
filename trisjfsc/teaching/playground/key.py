"""A sketch as one word of a link: the value of `sketch` on the Playground, and of `points` on the other pages.

Version 1 is `1.` and then a zlib stream in URL-safe base 64, without padding. Its checksum shows up a link that was
cut or changed. The stream holds:

- a JSON list of `shape`, `n_labels`, `n_useless`, `mu1`, `mu2`, `lambda1`, `lambda2`, `n_neighbors`, `rival` and
  `knob`, and a line feed;
- each point's `x`, `y`, `tags` and `number`, as signed 16-bit numbers: the high bytes of all x, then their low bytes,
  then those of y, and so on. x and y count the board's steps, and bit j of `tags` is label j. `number` tells a
  point's useless features.
"""

import base64
import json
import zlib

import numpy as np

from trisjfsc.data import DataError, Dataset
from trisjfsc.teaching.playground.sketch import Point, Sketch

VERSION = "1"
MOST_BYTES = 4096  # unpacked; the largest sketch takes under half
_SETTINGS = ("shape", "n_labels", "n_useless", "mu1", "mu2", "lambda1", "lambda2", "n_neighbors", "rival", "knob")


def write_key(sketch: Sketch) -> str:
    settings = json.dumps([getattr(sketch, name) for name in _SETTINGS], separators=(",", ":"))
    # Like bytes side by side pack best: nearly all high bytes are zero.
    columns = np.array(sketch.points, dtype=">i2").view(np.uint8).T
    packed = zlib.compress(settings.encode() + b"\n" + columns.tobytes(), level=9)
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def read_key(key: str) -> Sketch:
    """The sketch that `write_key` was given. Raises DataError."""
    version, _, text = key.partition(".")
    if version != VERSION and version.isdecimal() and text:
        raise DataError("The link's points were written by a newer version of this app.")
    damaged = DataError("The link's points are damaged; perhaps the link was cut short.")
    try:
        stream = zlib.decompressobj()
        header, _, body = stream.decompress(base64.urlsafe_b64decode(text + "=="), MOST_BYTES).partition(b"\n")
        points = np.frombuffer(body, np.uint8).reshape(2 * len(Point._fields), -1).T.copy().view(">i2")
        sketch = Sketch.from_dict(dict(zip(_SETTINGS, json.loads(header), strict=True), points=points.tolist()))
    except (DataError, RecursionError, TypeError, ValueError, zlib.error):
        raise damaged from None
    if version != VERSION or not stream.eof:
        raise damaged
    return sketch


def playground_points(key: str) -> Dataset:
    """The points of a Playground link, as a data set.

    Its features are x and y, from 0 to 1 on the board, and any useless ones. Its labels are the given ones.

    Args:
        key: The value of `sketch` or `points` in the page's address.

    Raises:
        DataError: If the key is damaged or too new, or nothing can be learned from its points.
    """
    return read_key(key).dataset()
