"""From a choice of columns to the label matrix."""

from collections.abc import Callable, Iterable
from typing import NoReturn

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.choices import NONZERO, Meanings
from trisjfsc.data.errors import DataError, Notes, Remedy, other_labels
from trisjfsc.data.schema.numerals import numeral
from trisjfsc.data.spelling import BLANK, UNKNOWN, as_text, counted, listing, number_text, plain, quoted, truth
from trisjfsc.data.table import Table

MOST_VALUES = 50  # that a refusal offers to give a meaning


def column_finder(table: Table) -> Callable[[str], str | None]:
    """A function from a name, perhaps in another letter case or spacing, to the column that it means."""
    exact, similar = set(table.frame.columns), {_loose(column): column for column in table.frame.columns}
    return lambda name: name if name in exact else similar.get(_loose(name))


def chosen_columns(table: Table, choice: int | str | Iterable[str], argument: str = "labels") -> list[str]:
    """The columns that a count or some names stand for. ``argument`` is that of `load`, or else who chose."""
    columns = table.frame.columns.tolist()
    chooser = f"the choice of {argument}" if argument in ("labels", "roles", "key") else argument
    argument = argument if argument in ("roles", "key") else "labels"
    remedies = [Remedy(f"Choose the {argument}", argument, found=tuple(columns))]
    if isinstance(choice, int):
        if not 0 < abs(choice) < len(columns):
            raise DataError(
                f"{table.name}: {chooser} asks for {counted(abs(choice), 'label')}, but there are "
                f"{counted(len(columns), 'column')}. Choose at least one label, and leave at least one feature.",
                remedies=remedies,
            )
        return columns[:choice] if choice > 0 else columns[choice:]
    names = [choice] if isinstance(choice, str) else list(choice)
    if not names:
        raise DataError(f"{table.name}: no label is chosen. Choose at least one column.", remedies=remedies)
    found = list(map(column_finder(table), names))
    if lacking := [name for name, column in zip(names, found, strict=True) if column is None]:
        raise DataError(
            f"{table.name}: {chooser} names {listing(lacking)}, but there is no such column. "
            f"Check that it belongs to this file, whose last columns are {listing(columns[-6:])}.",
            remedies=remedies,
        )
    return list(dict.fromkeys(filter(None, found)))


def spellings(column: pd.Series) -> list[str]:
    """The distinct values of a column, as text."""
    if column.dtype == "category":
        return column.cat.categories.tolist()
    values = pd.unique(column.to_numpy())
    return [number_text(value) for value in values[~np.isnan(values)]]


def is_yes_no(column: pd.Series) -> bool:
    """Whether every cell says yes, says no, or says nothing."""
    if column.dtype != "category":
        values = column.to_numpy()
        return not (np.abs(values[values != 0]) - 1)[~np.isnan(values[values != 0])].any()
    return all(_answer(text, None) is not None or plain(text) in BLANK for text in column.cat.categories)


def label_matrix(table: Table, names: list[str], meanings: Meanings = None) -> tuple[Floats, Notes]:
    """0, 1 or NaN for each row and label column, and notes on how blanks were read."""
    Y, marked = np.empty((len(table.frame), len(names)), order="F"), []
    meant = dict(meanings) if isinstance(meanings, tuple) else {}
    meant = {plain(value): meaning for value, meaning in meant.items()} | meant
    for place, name in enumerate(names):
        column = table.frame[name]
        if meanings is None and {"0", "-1"} <= set(map(plain, spellings(column))) and is_yes_no(column):
            _refuse_signs(table, names, name)
        if meanings is None and column.dtype != "category" and is_yes_no(column):
            Y[:, place] = np.maximum(column.to_numpy(), 0)
            continue
        codes, texts = pd.factorize(as_text(column, missing="" if "" in meant else "?"))
        answers = [_answer(text, meant or meanings) for text in texts]
        blanks = [at for at, text in enumerate(texts) if answers[at] is None and plain(text) in BLANK]
        if odd := [at for at, answer in enumerate(answers) if answer is None and at not in blanks]:
            _refuse_values(table, names, name, int((codes == odd[0]).argmax()), meanings)
        values = np.array(answers, dtype=float)
        if blanks and 0 not in answers:
            values[blanks] = 0
            marked.append(name)
        Y[:, place] = values[codes]
    if np.isnan(Y).all() or (len(marked) == len(names) and not (Y == 1).any()):
        raise DataError(
            f"{table.name}: all {Y.size:,} label cells are missing, so there is nothing to train on or to score "
            "against. Give a file with known labels; a fitted model can still predict these rows."
        )
    note = f"Blank means absent in {counted(len(marked), 'label column')} with no explicit no: {listing(marked)}."
    return np.ascontiguousarray(Y), {note: None} if marked else {}


def _loose(name: str) -> str:
    return " ".join(name.replace("\\", "").replace("_", " ").casefold().split())


def _answer(text: str, meanings: Meanings | dict[str, int | None]) -> float | None:
    """1, 0, or NaN for unknown. None for a blank, and for a value that has no meaning."""
    word = plain(text)
    if isinstance(meanings, dict) and (text in meanings or word in meanings):
        meaning = meanings[text if text in meanings else word]
        return np.nan if meaning is None else meaning
    if meanings == NONZERO and (number := numeral(text)):
        value = next(iter(number.values.values()))
        return None if value < 0 else float(value > 0)  # no count is negative; it may be a code for "not known"
    return np.nan if word in UNKNOWN else truth(text)


def _found(table: Table, names: list[str]) -> list[str]:
    return sorted({text for name in names for text in spellings(table.frame[name])}, key=lambda t: (len(t), t))


def _refuse_signs(table: Table, names: list[str], name: str) -> NoReturn:
    found = tuple(_found(table, names)[:MOST_VALUES])
    raise DataError(
        f"{table.name}: label column {quoted(name)} holds both 0 and -1, and either may mean absent or unknown. "
        "Say which, as in label_values={1: 1, 0: 0, -1: None} (on the command line, --label-values 1=1,0=0,-1=?).",
        remedies=[Remedy("Say what the values mean", "label_values", None, name, found)],
    )


def _refuse_values(table: Table, names: list[str], name: str, row: int, meanings: Meanings) -> NoReturn:
    value, found = as_text(table.frame[name])[row], _found(table, names)
    said = [text for text in found if plain(text) not in BLANK | UNKNOWN]
    are_counts = all(numeral(text) and not text.startswith("-") for text in said)
    remedies = [Remedy("Say what the values mean", "label_values", None, name, tuple(found[:MOST_VALUES]))]
    if are_counts:
        remedies.insert(0, Remedy("Take every number but 0 as present", "label_values", NONZERO, name))
        advice = "If they are counts, give label_values='nonzero' (on the command line, --label-values nonzero)"
    elif len(said) > 2 and meanings is None and all(len(set(spellings(table.frame[n])) & {*said}) < 2 for n in names):
        ticks = dict.fromkeys(said, 1)  # surveys write the answer's own text where it was ticked
        remedies.insert(0, Remedy("Take every filled cell as present", "label_values", ticks, name))
        advice = f"If a filled cell means present, give each value the meaning 1, as in label_values={ {value: 1} }"
    elif len(said) > 2 and len(names) > 1 and not _repeats_in_a_row(table, names, said):
        advice = (
            "Say what the values mean, with label_values=. Or, if each of these columns holds one of a row's tags, "
        )
        advice += "join them in one column, as cat;dog"
    else:
        example = dict(meanings) if isinstance(meanings, tuple) else {}
        example |= {value: 1} | {
            text: 0 for text in spellings(table.frame[name])[:3] if text in said and text != value and not example
        }
        advice = f"Say which values mean present (1), absent (0) and unknown (None), as in label_values={example}"
    raise DataError(
        f"{table.place(row, name)}: label column {quoted(name)} holds {quoted(value)}, so it is not a yes/no label; "
        f"its values are {listing(_found(table, [name]))}. {advice}; or choose other columns.",
        remedies=[*remedies, other_labels(table.frame)],
    )


def _repeats_in_a_row(table: Table, names: list[str], values: list[str]) -> bool:
    cells = table.frame[names[:50]].iloc[:200].astype(object)
    return bool((cells.isin(values).sum(axis=1) > cells.where(cells.isin(values)).nunique(axis=1)).any())
