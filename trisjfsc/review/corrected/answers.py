"""How to spell a yes or a no of which a file has no example."""

import re

import numpy as np

from trisjfsc.data.schema.definition import Labels
from trisjfsc.data.spelling import NO_AND_YES, plain


def new_answer(old: str, value: float, labels: Labels) -> str:
    """The word for 0, 1 or NaN that goes with the one that a cell holds now."""
    meaning = None if np.isnan(value) else int(value)
    if words := [word for word, meant in labels.meanings if meant == meaning]:
        return words[0]
    if meaning is None:
        return "?"
    word = next((pair for pair in NO_AND_YES if plain(old) in pair), NO_AND_YES[0])[meaning]
    if decimals := re.search(r"\.0*$", old):
        return word + decimals[0]
    return word.title() if old.istitle() else word.upper() if old.isupper() else word
