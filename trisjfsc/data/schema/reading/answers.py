"""Labels that have an answer in each row, such as 1 or "no"."""

from collections.abc import Callable
from functools import cache
from typing import NoReturn

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Remedy, other_labels
from trisjfsc.data.schema.columns import is_yes_no, spellings
from trisjfsc.data.schema.definition import Labels
from trisjfsc.data.schema.edits import NONZERO
from trisjfsc.data.schema.numerals import looks_numeric, numeral
from trisjfsc.data.spelling import BLANK, UNKNOWN, as_text, listing, plain, quoted, truth
from trisjfsc.data.table import Table

MOST_VALUES = 50  # that a refusal offers to give a meaning


def answer_reader(labels: Labels) -> Callable[[str], float | None]:
    """A function from a text to 1, 0, or NaN for unknown. It gives None for a blank, and for what has no meaning."""
    meant = {plain(value): meaning for value, meaning in labels.meanings} | dict(labels.meanings)

    @cache
    def answer(text: str) -> float | None:
        word = plain(text)
        if text in meant or word in meant:
            meaning = meant[text if text in meant else word]
            return np.nan if meaning is None else meaning
        if (labels.are_counts or labels.least_score is not None) and (number := numeral(text)):
            value = next(iter(number.values.values()))
            if labels.are_counts and value < 0:
                return None  # no count is negative; it may be a code for "not known"
            return float(value > 0 and (labels.are_counts or value >= (labels.least_score or 0)))
        return np.nan if word in UNKNOWN else truth(text)

    return answer


def answer_matrix(table: Table, labels: Labels) -> Floats:
    """0, 1 or NaN for each row and label. The table has a column for each label."""
    names, answer, blank_is_absent = list(labels.names), answer_reader(labels), set(labels.blank_is_absent)
    is_usual = not labels.are_meant and labels.least_score is None
    Y, n_marked = np.empty((len(table.frame), len(names)), order="F"), 0
    for place, name in enumerate(names):
        column = table.frame[name]
        if is_usual and {"0", "-1"} <= set(map(plain, spellings(column))) and is_yes_no(column):
            raise DataError(
                f"{table.name}: label column {quoted(name)} holds both 0 and -1. Either may mean absent or unknown.",
                remedies=[_say_meanings(table, names, name)],
            )
        if is_usual and column.dtype != "category" and is_yes_no(column):
            Y[:, place] = np.maximum(column.to_numpy(), 0)
            continue
        codes, texts = pd.factorize(as_text(column, missing="?" if answer("") is None else ""))
        answers = list(map(answer, texts))
        for at in (at for at, each in enumerate(answers) if each is None):
            if plain(texts[at]) not in BLANK:
                _refuse_value(table, labels, name, int((codes == at).argmax()))
        n_marked += name in blank_is_absent and None in answers
        blank = 0 if name in blank_is_absent else np.nan
        Y[:, place] = np.array([blank if each is None else each for each in answers])[codes]
    if np.isnan(Y).all() or (n_marked == len(names) and not (Y == 1).any()):
        raise DataError(
            f"{table.name}: all {Y.size:,} label cells are missing, so there is nothing to train on or to score "
            "against. Give a file with known labels; a fitted model can still predict these rows."
        )
    return np.ascontiguousarray(Y)


def _found(table: Table, names: list[str]) -> list[str]:
    return sorted({text for name in names for text in spellings(table.frame[name])}, key=lambda t: (len(t), t))


def _say_meanings(table: Table, names: list[str], name: str) -> Remedy:
    return Remedy("Say what the values mean", "label_values", None, name, tuple(_found(table, names)[:MOST_VALUES]))


def _refuse_value(table: Table, labels: Labels, name: str, row: int) -> NoReturn:
    names, value = list(labels.names), as_text(table.frame[name])[row]
    said = [text for text in _found(table, names) if plain(text) not in BLANK | UNKNOWN]
    remedies, advice = [_say_meanings(table, names, name), other_labels(table.frame)], ""
    has_zeros = "0" in map(plain, said) or any(table.frame[each].isin(BLANK).any() for each in names)
    if has_zeros and all(looks_numeric(text) and not text.startswith("-") for text in said):
        remedies.insert(0, Remedy("Take every number but 0 as present", "label_values", NONZERO, name))
    elif len(said) > 2 and len(names) > 1 and not _repeats_in_a_row(table, names, said):
        advice = " If each of these columns holds one of a row's tags, join them in one column, as cat;dog."
    raise DataError(
        f"{table.place(row, name)}: label column {quoted(name)} holds {quoted(value)}, so it is not a yes/no label; "
        f"its values are {listing(_found(table, [name]))}.{advice}",
        remedies=remedies,
    )


def _repeats_in_a_row(table: Table, names: list[str], values: list[str]) -> bool:
    cells = table.frame[names[:50]].iloc[:200].astype(object)
    return bool((cells.isin(values).sum(axis=1) > cells.where(cells.isin(values)).nunique(axis=1)).any())
