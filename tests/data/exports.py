"""The same answers, as several tools would export them."""

import csv
import io

import numpy as np

from trisjfsc import load
from trisjfsc.data import LabelChoiceNeeded, Source
from trisjfsc.review.corrected import corrected_file

MODES = ["bike", "bus", "car", "tram"]
_RANDOM = np.random.default_rng(0)
Y = (_RANDOM.random((60, 4)) < 0.45).astype(int)
Y[:2] = [[0, 0, 0, 0], [1, 1, 0, 1]]
AGES = _RANDOM.integers(18, 80, 60).tolist()
TEXTS = [" ".join(_RANDOM.choice(["late", "again", "the", "road", "was", "wet", "long"], 8)) for _ in Y]
AFTER = Y.copy()
AFTER[:3] = [[0, 1, 0, 0], [0, 1, 1, 1], 1 - Y[2]]


def chosen(row, names=MODES):
    return [name for name, bit in zip(names, row, strict=True) if bit]


def table(*rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def opened(*texts, name="export{}.csv", **choices):
    """As a user would: with the proposal accepted."""
    files = [
        Source(name.format(at), text if isinstance(text, bytes) else text.encode()) for at, text in enumerate(texts)
    ]
    try:
        return load(*files, **choices)
    except LabelChoiceNeeded as question:
        return load(*files, **choices, labels=question.proposed)


def corrected(data, labels=AFTER):
    return [file.content.decode() for file in corrected_file(data, labels).files]
