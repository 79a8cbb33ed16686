"""The label matrix, from a column a label or from cells that hold several."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError, Remedy
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.columns import value_finder
from trisjfsc.data.schema.definition import COLUMNS, NAMES, VECTOR, Labels
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.reading.answers import answer_matrix
from trisjfsc.data.schema.tag_cells import Content, cell_contents
from trisjfsc.data.schema.tag_columns import joined_cells
from trisjfsc.data.spelling import UNKNOWN, as_text, listing, plain, quoted
from trisjfsc.data.table import Table


@dataclass(frozen=True, eq=False)
class Cells:
    """The distinct cells that hold the labels. Those of several columns are joined."""

    table: Table
    columns: tuple[str, ...]
    codes: Ints  # of each row's cell
    texts: list[str]
    contents: list[Content]  # None where the labels are unknown
    separator: str
    style: str

    @property
    def title(self) -> str:
        return f"{'column' if len(self.columns) == 1 else 'columns'} {listing(self.columns)}"

    def refusal(self, cell: int, cause: str, *remedies: Remedy) -> DataError:
        place = self.table.place(int((self.codes == cell).argmax()), self.columns[0])
        holds = "holds" if len(self.columns) == 1 else "hold"
        return DataError(f"{place}: {self.title} {holds} {quoted(self.texts[cell])}, {cause}", remedies=remedies)


def read_labels(table: Table, labels: Labels) -> tuple[Floats, dict[str, str]]:
    """0, 1 or NaN for each row and label; and for NAMES, the label of each tag as these cells spell it."""
    if labels.form == COLUMNS:
        return answer_matrix(table, labels), {}
    return cell_labels(label_cells(table, labels, labels.separator, labels.style), labels)


def cell_labels(cells: Cells, labels: Labels) -> tuple[Floats, dict[str, str]]:
    """`read_labels`, for cells that are split already."""
    return (
        _tag_matrix(cells, labels) if labels.form == NAMES else (answer_matrix(answer_table(cells, labels), labels), {})
    )


def label_cells(table: Table, labels: Labels, separator: str | None, style: str | None) -> Cells:
    """A blank cell has no labels. In a cell with "?", all are unknown. The proposal leaves the last two open."""
    meanings = dict(labels.meanings)
    if len(labels.columns) == 1:
        rows = as_text(table.frame[labels.columns[0]], missing="?")
    else:
        written = zip(*(as_text(table.frame[name]) for name in labels.columns), strict=True)
        rows = np.array([joined_cells(row, meanings) for row in written], dtype=object)
    codes, distinct = pd.factorize(rows)
    texts = distinct.tolist()
    said = ["" if text.lower() in UNKNOWN else text for text in texts]
    separator, contents, style = cell_contents(said, separator, style, labels.known_tags)
    cells = Cells(table, labels.columns, codes, texts, contents, separator, style)
    for at, content in enumerate(contents):
        is_cut = (
            isinstance(content, list) and "..." in content and set(map(looks_numeric, {*content} - {"..."})) == {True}
        )
        if content is None or is_cut:
            cause = "a list that is cut short, not closed, or printed in a way that is not read"
            raise cells.refusal(at, f"{cause}. Export the column again in full, as in cat;dog or as JSON.")
    tags = {tag for content in contents for tag in content or []}.union(labels.tags)
    tags |= {tag for tag, is_tag in meanings.items() if is_tag}
    for at, text in enumerate(texts):
        if text.lower() in UNKNOWN:  # NA is a tag if it also stands beside others, as in EU;NA
            contents[at] = [text] if text in tags and text != "?" else None
    return cells


def vector_entries(content: Content) -> list[str]:
    """The answers in a cell, which may also stand without a separator, as in 0110."""
    entries = list(content or [])
    return list(entries[0]) if len(entries) == 1 and re.fullmatch("[01]{2,}", entries[0]) else entries


def answer_table(cells: Cells, labels: Labels) -> Table:
    """Vectors or objects as a column for each label."""
    _check_size(cells, labels)
    names, rows = labels.tags, []
    for at, content in enumerate(cells.contents):
        if labels.form == VECTOR:
            row = vector_entries(content) or ["?"] * len(names)
            if len(row) != len(names):
                raise cells.refusal(at, f"but the other lists have {len(names)} entries. Give one for each label.")
        elif isinstance(content, dict) and content.keys() <= set(names):
            row = [content.get(name, "0" if labels.omits_absent or not content else "?") for name in names]
        elif not content:
            row = ["0" if content is not None and labels.omits_absent else "?"] * len(names)
        else:
            raise cells.refusal(at, f"but the labels are objects with the keys {listing(names)}. Give only those.")
        rows.append([entry or "?" for entry in row])
    columns = zip(names, zip(*rows, strict=True), strict=True)
    frame = pd.DataFrame({name: pd.Categorical(answers)[cells.codes] for name, answers in columns})
    return replace(cells.table.holder(cells.columns[0]), frame=frame)


def _tag_matrix(cells: Cells, labels: Labels) -> tuple[Floats, dict[str, str]]:
    _check_size(cells, labels)
    meant, find = {plain(tag): meaning for tag, meaning in labels.meanings}, value_finder(labels.tags)
    written = dict.fromkeys(tag for content in cells.contents for tag in content or [] if tag)
    found = {tag: find(tag) for tag in written if not meant or meant.get(plain(tag), 1)}
    if new := [tag for tag in found if found[tag] is None]:
        raise cells.refusal(
            next(at for at, content in enumerate(cells.contents) if new[0] in (content or ())),
            f"but the schema's labels are {listing(labels.tags)}, and do not include {listing(new)}.",
            Remedy("Pass over these tags", "label_values", dict.fromkeys(new, 0), cells.columns[0]),
        )
    spellings = {tag: label for tag, label in found.items() if label is not None}
    places = {name: place for place, name in enumerate(labels.tags)}
    sets = np.zeros((len(cells.texts), len(places)))
    for row, text, content in zip(sets, cells.texts, cells.contents, strict=True):
        meanings = [meant.get(plain(tag), 1) for tag in content or [text]] if meant else []
        row[:] = np.nan if None in meanings or (content is None and 0 not in meanings) else 0
        row[[places[spellings[tag]] for tag in content or [] if tag in spellings]] = 1
    return sets[cells.codes], {name: name for name in labels.tags} | spellings


def _check_size(cells: Cells, labels: Labels) -> None:
    name = f"{cells.table.name}, with {len(labels.tags):,} different tags in {cells.title},"
    check_shape(name, len(cells.codes), len(labels.tags) + cells.table.frame.shape[1])
