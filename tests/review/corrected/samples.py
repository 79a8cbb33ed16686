import io

import numpy as np

from trisjfsc.data import Source, load
from trisjfsc.review.corrected import corrected_file

NAMES = ["bitter", "salty", "sweet"]
BEFORE = np.array([[1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 0, 0], [0, 1, 0], [1, 1, 1], [1, 0, 0], [0, 1, 1]] * 2)
AFTER = np.vstack([[[0, 1, 0], [1, 0, 1], [0, 0, 0], [0, 1, 1], [0, 0, 1], [1, 0, 1], [1, 1, 1]], BEFORE[7:]])
X = (np.arange(32).reshape(16, 2) * 7 % 11) / 4


def tags(row):
    return [name for name, present in zip(NAMES, row, strict=True) if present]


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def sources(files):
    return [Source(name, text.encode() if isinstance(text, str) else text) for name, text in files.items()]


def corrected(files, Y=AFTER, **choices):
    return corrected_file(load(*sources(files), **choices), Y)


def assert_as_if_written_anew(write, **choices):
    """The corrected files are those that the same program would have written for the new labels."""
    assert list(corrected(write(BEFORE), **choices).files) == sources(write(AFTER))
