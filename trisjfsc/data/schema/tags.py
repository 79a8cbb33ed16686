"""Labels that are written as tags, or in one column as a vector of 0 and 1 or as an object."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.choices import NONZERO, Choices
from trisjfsc.data.dataset import numbered
from trisjfsc.data.errors import DataError, Notes, Remedy, other_labels
from trisjfsc.data.limits import check_shape
from trisjfsc.data.provenance import NAMES, OBJECT, VECTOR
from trisjfsc.data.schema.labels import label_matrix
from trisjfsc.data.schema.tag_cells import SEPARATORS, Content, cell_contents
from trisjfsc.data.schema.tag_columns import NO_TAG, SEPARATOR, is_filler, joined_cells
from trisjfsc.data.spelling import (
    BLANK,
    UNKNOWN,
    as_text,
    counted,
    is_missing,
    listing,
    plain,
    quoted,
    truth,
    usual_spellings,
)
from trisjfsc.data.table import Table

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class Tags:
    Y: Floats
    names: list[str]
    form: str
    separator: str
    notes: Notes
    spellings: dict[str, str] = field(default_factory=dict)  # the label of each tag as it is written


@dataclass(frozen=True, eq=False)
class _Cells:
    """The distinct cells of the column. Those of several columns are joined."""

    table: Table
    columns: list[str]
    codes: Ints  # of each row's cell
    texts: list[str]
    contents: list[Content]  # None where the labels are unknown

    @property
    def column(self) -> str:
        return self.columns[0]

    @property
    def title(self) -> str:
        return f"column{'s' * (len(self.columns) > 1)} {listing(self.columns)}"

    def refusal(self, cell: int, cause: str) -> DataError:
        place = self.table.place(int((self.codes == cell).argmax()), self.column)
        return DataError(f"{place}: column {quoted(self.column)} holds {quoted(self.texts[cell])}, {cause}")


def read_tags(table: Table, column: str, choices: Choices) -> Tags:
    """A blank cell has no labels. In a cell with "?", all are unknown."""
    texts = as_text(table.frame[column], missing="?")
    cells, separator = _split(table, [column], texts, _given_separator(table, texts, choices), choices)
    how = f"split at {separator!r}" if separator else "one to a row"
    return _as_objects(cells, choices) or _as_vectors(cells, choices) or _as_names(cells, separator, how, choices)


def read_tag_columns(table: Table, columns: list[str], choices: Choices) -> Tags:
    """Columns such as tag1, tag2 and tag3 are read like one column that lists a row's tags."""
    meanings, written = choices.meanings, [as_text(table.frame[name]) for name in columns]
    texts = np.array([joined_cells(row, meanings) for row in zip(*written, strict=True)], dtype=object)
    how = "one to a cell"
    if fillers := sorted(text for text in set().union(*written) - BLANK if is_filler(text, meanings)):
        how += f"; beside a tag, {listing(fillers)} counts as an empty cell"
    return _as_names(_split(table, columns, texts, SEPARATOR, choices)[0], SEPARATOR, how, choices)


def _split(
    table: Table, columns: list[str], rows: NDArray[np.object_], separator: str | None, choices: Choices
) -> tuple[_Cells, str]:
    """The distinct cells with their contents, and the separator, unless it is given."""
    codes, distinct = pd.factorize(rows)
    texts = distinct.tolist()
    separator, contents = cell_contents(["" if text.lower() in UNKNOWN else text for text in texts], separator)
    cells = _Cells(table, columns, codes, texts, contents)
    for at, content in enumerate(contents):
        if content is None or (isinstance(content, list) and "..." in content and _are_numbers(set(content) - {"..."})):
            raise cells.refusal(at, "a list that is cut short or not closed. Export the column again, in full.")
    tags = {tag for content in contents for tag in content or []}
    tags |= {tag for tag, is_tag in choices.meanings.items() if is_tag}
    for at, text in enumerate(texts):
        if text.lower() in UNKNOWN:  # NA is a tag if it also stands beside others, as in EU;NA
            contents[at] = [text] if text in tags and text != "?" else None
    return cells, separator


def _given_separator(table: Table, texts: NDArray[np.object_], choices: Choices) -> str | None:
    """Where each row is one tag of an item, a space or a slash belongs to the tag."""
    has_a_row_a_tag = choices.key in table.frame and table.frame[choices.key].duplicated().mean() > 0.1
    return "" if has_a_row_a_tag and not re.search(f"[{SEPARATORS}#]", "".join(texts)) else None


def _are_numbers(texts: set[str]) -> bool:
    return bool(texts) and all(map(_NUMBER.fullmatch, texts))


def _as_objects(cells: _Cells, choices: Choices) -> Tags | None:
    """The values decide if all rows have the same keys, or if they say yes and no."""
    objects = [content for content in cells.contents if content]
    if not objects or not all(isinstance(content, dict) for content in objects):
        return None
    values = {value for each in objects if isinstance(each, dict) for value in each.values() if not is_missing(value)}
    answers = set(map(truth, values))
    names = list(dict.fromkeys(key for content in objects for key in content))
    are_alike = all(len(content) == len(names) for content in objects)
    if not (choices.label_values or answers == {0, 1} or (are_alike and values and answers != {1})):
        return None
    _check_size(cells, len(names))
    rows = [
        [content.get(name, "0") or "?" for name in names]
        if isinstance(content, dict)
        else ["?" if content is None or are_alike else "0"] * len(names)
        for content in cells.contents
    ]
    note = f"The labels are the {counted(len(names), 'key')} of the objects in column {quoted(cells.column)}"
    notes: Notes = {
        f"{note}, and their values decide.{'' if are_alike else ' A key that is left out is absent.'}": None
    }
    if None in answers and not choices.label_values and _are_numbers(values):
        rows, note = _scores_as_answers(rows, cells.column)
        notes[note] = Remedy("Take every score but 0 as present", "label_values", NONZERO, cells.column)
    return _decided(cells, rows, names, OBJECT, notes, choices)


def _scores_as_answers(rows: list[list[str]], column: str) -> tuple[list[list[str]], str]:
    scores = np.array([[np.nan if is_missing(text) else float(text) for text in row] for row in rows])
    are_chances = np.nanmax(scores) <= 1 and (scores == 0).mean() < 0.1
    present = scores >= 0.5 if are_chances else scores > 0
    note = (
        f"Warning: the values in column {quoted(column)} are scores, and a label is taken as present "
        f"{'from 0.5 up' if are_chances else 'above 0'}. To decide otherwise, give label_values=."
    )
    return np.where(np.isnan(scores), "?", np.where(present, "1", "0")).tolist(), note


def _as_vectors(cells: _Cells, choices: Choices) -> Tags | None:
    """Lists of one length with an answer for each label. A list of label numbers never repeats one."""
    lists = {at: list(content) for at, content in enumerate(cells.contents) if content}
    bits = [entries[0] for entries in lists.values() if len(entries) == 1 and re.fullmatch("[01]{2,}", entries[0])]
    if len(bits) == len(lists) and len(set(map(len, bits))) == 1 and any(text[0] == "0" for text in bits):
        lists = {at: list(entries[0]) for at, entries in lists.items()}
    values = {entry for entries in lists.values() for entry in entries if not is_missing(entry)}
    size = max(Counter(map(len, lists.values())).most_common(1), default=(0, 0))[0]
    are_answers = all(truth(value) is not None for value in values) and len(set(map(plain, values))) <= 3
    are_meant = values <= choices.meanings.keys()
    n_repeating = sum(len(set(entries)) < len(entries) for entries in lists.values())
    odd = next((at for at, entries in lists.items() if len(entries) != size), None)
    if size < 2 or not values:
        return None
    if odd is not None:
        if are_answers and n_repeating > len(lists) / 2:
            raise cells.refusal(odd, f"but the other lists have {size} entries. Give one entry for each label.")
        return None
    if not (are_answers or are_meant or (_are_numbers(values) and (n_repeating or choices.label_values == NONZERO))):
        return None
    _check_size(cells, size)
    rows = [[entry or "?" for entry in lists.get(at, [""] * size)] for at in range(len(cells.texts))]
    note = f"The labels are the {size:,} places of the lists in column {quoted(cells.column)}, and are numbered."
    return _decided(cells, rows, numbered("label", size), VECTOR, {note: None}, choices)


def _decided(cells: _Cells, rows: list[list[str]], names: list[str], form: str, notes: Notes, choices: Choices) -> Tags:
    """Labels from one answer each, which are read like the cells of label columns."""
    columns = zip(names, zip(*rows, strict=True), strict=True)
    frame = pd.DataFrame({name: pd.Categorical(answers)[cells.codes] for name, answers in columns})
    Y, more = label_matrix(replace(cells.table.holder(cells.column), frame=frame), names, choices.label_values)
    return Tags(Y, names, form, ",", notes | more)


def _as_names(cells: _Cells, separator: str, how: str, choices: Choices) -> Tags:
    table, column = cells.table, cells.column
    meant = {plain(tag): meaning for tag, meaning in choices.meanings.items()}
    counts = Counter[str]()
    for content, count in zip(cells.contents, np.bincount(cells.codes), strict=True):
        counts.update({tag: count for tag in content or [] if tag and (not meant or meant.get(plain(tag), 1))})
    if not counts or (_are_numbers(set(counts)) and any(float(tag) % 1 for tag in counts)):
        raise DataError(
            f"{table.name}: column {quoted(column)} holds {'measurements' if counts else 'nothing'}, and no labels. "
            "Choose yes/no columns, or one column of tags such as cat;dog.",
            remedies=[other_labels(table.frame, column)],
        )
    usual = usual_spellings(counts)
    names = sorted(set(usual.values()), key=lambda name: (name.zfill(20) if name.isdigit() else name.casefold(), name))
    _check_size(cells, len(names))
    places = {name: place for place, name in enumerate(names)}
    sets = np.zeros((len(cells.texts), len(names)))
    for row, text, content in zip(sets, cells.texts, cells.contents, strict=True):
        meanings = [meant.get(plain(tag), 1) for tag in content or [text]] if meant else []
        row[:] = np.nan if None in meanings or (content is None and 0 not in meanings) else 0
        row[[places[usual[tag]] for tag in content or [] if tag in usual]] = 1
    notes: Notes = {f"The labels are the {counted(len(names), 'tag')} in {cells.title}, {how}.": None}
    if len(names) < len(usual):
        notes["Tags that differ only in letter case, spacing or a final period are taken as one."] = None
    return Tags(sets[cells.codes], names, NAMES, separator or ";", notes | _doubts(cells, names, meant), usual)


def _doubts(cells: _Cells, names: list[str], meant: dict[str, int | None]) -> Notes:
    column, notes = quoted(cells.column), Notes()
    if objects := [content for content in cells.contents if isinstance(content, dict)]:
        has_zeros = any(truth(value) == 0 for content in objects for value in content.values())
        note = f"The objects in column {column} differ in their keys, so the keys are the tags, whatever their values."
        remedy = Remedy("Take a value of 0 as absent", "label_values", NONZERO, cells.column)
        notes[f"Warning: {note} Some are 0; label_values='nonzero' leaves those out." if has_zeros else note] = (
            remedy if has_zeros else None
        )
    unknown = [text for text, content in zip(cells.texts, cells.contents, strict=True) if content is None]
    for words, effect in (
        ([name for name in names if plain(name) in NO_TAG | UNKNOWN], "is taken as a label of its own"),
        ([text for text in unknown if text != "?"], "is taken to mean that the row's labels are unknown"),
    ):
        if words := [word for word in words if plain(word) not in meant]:
            value = dict(meant) | dict.fromkeys(words, 0)
            note = (
                f"Warning: {listing(words)} in {cells.title} {effect}. If it means no tag, give label_values={value}."
            )
            notes[note] = Remedy("Read it as no tag", "label_values", value, cells.column, tuple(words))
    if len(names) > max(10, len(cells.codes) / 2) and all(len(content or []) < 2 for content in cells.contents):
        note = (
            f"Warning: column {column} looks like an ID, not like tags: its {len(cells.codes):,} rows hold "
            f"{len(names):,} different values, one each. Choose other labels with labels=."
        )
        notes[note] = other_labels(cells.table.frame, cells.column)
    return notes


def _check_size(cells: _Cells, n_labels: int) -> None:
    name = f"{cells.table.name}, with {n_labels:,} different tags in {cells.title},"
    check_shape(name, len(cells.codes), n_labels + cells.table.frame.shape[1])
