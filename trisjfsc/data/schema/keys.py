"""Rows that belong to one item: in two tables that share an ID, or in one table that repeats it."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import DataError, Question, Remedy
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.columns import is_yes_no
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.parts import joined
from trisjfsc.data.schema.roles import ID_NAME, RATER_NAME
from trisjfsc.data.spelling import by_text, counted, folded, listing, quoted
from trisjfsc.data.table import Table, part_kind


def combined(tables: list[Table], edits: Edits, joined_on: str | None) -> Table:
    """One table of all: those with the same columns are parts, and those with others are joined on their key.

    ``joined_on`` is the ID on which a schema's tables were joined.
    """
    kinds: dict[frozenset[str], list[Table]] = {}
    for table in tables:
        kinds.setdefault(frozenset(table.frame.columns), []).append(table)
    groups = list(kinds.values())
    in_same_parts = len({frozenset(part_kind(table.name) for table in group) for group in groups}) == 1
    if len(groups) == 1 or any(table.omits_zeros for table in tables) or not (in_same_parts or edits.key):
        return joined(tables)
    first, *others = sorted(map(joined, groups), key=lambda table: _holds_labels(table, edits))
    for other in others:
        if keys := _alike_ids(first, other, edits.key) or _shared_key(first, other, edits.key, joined_on):
            first = _side_by_side(first, other, *keys, may_repeat=edits.key is not None)
        elif _pair_up(first, other):
            note = Question(f"{first.name} and {other.name} share no ID, so their rows are paired in their order.")
            first = _beside(first, other, first.key, [note])
        else:
            return joined(tables)  # which refuses, and names the columns that differ
    return first


def item_numbers(frame: pd.DataFrame, key: str | None) -> Ints:
    """Each row's item, numbered in the order in which they appear. A row without a key is an item of its own."""
    if key is None:
        return np.arange(len(frame))
    texts = _key_texts(frame[key])
    blank = np.flatnonzero(texts == "")
    texts[blank] = blank
    return pd.factorize(texts)[0]


def merged(frame: pd.DataFrame, items: Ints, key: str | None) -> tuple[pd.DataFrame, list[str]]:
    """One row an item, with the mean of its numbers and the first of its texts; and notes on that."""
    if items.max() + 1 == len(items):
        return frame, []
    groups = frame.groupby(items)
    differing = frame.columns[groups.nunique().max() > 1].drop(key, errors="ignore")
    averaged = [name for name in differing if frame[name].dtype == float and not ID_NAME.search(name)]
    result = groups.first()
    result[averaged] = groups[averaged].mean()
    notes = [
        f"Rows that share {quoted(key)} are one item with all their labels: {len(frame):,} rows, {len(result):,} items."
    ]
    if averaged:
        notes.append(f"Numbers that differ within an item are averaged in {listing(averaged)}.")
    if firsts := [name for name in differing if name not in averaged]:
        notes.append(f"Of the values that differ within an item, the first is taken in {listing(firsts)}.")
    return result.reset_index(drop=True), notes


def merged_labels(Y: Floats, items: Ints) -> Floats:
    """An item has the labels of all its rows."""
    return Y if items.max() + 1 == len(items) else pd.DataFrame(Y).groupby(items).max().to_numpy().copy(order="C")


def _holds_labels(table: Table, edits: Edits) -> tuple[bool, float]:
    """Sorts the table of features first, so that its order of rows is kept."""
    is_declared = bool(table.labels or set(edits.label_names) & set(table.frame.columns))
    return is_declared, float(np.mean([is_yes_no(table.frame[name]) for name in table.frame.columns[-50:]]))


def _key_texts(key: pd.Series) -> np.ndarray:
    return by_text(key, lambda text: re.sub(r"^(\d+)\.0$", r"\1", text))


def _share_no_name(one: Table, two: Table) -> bool:
    return set(map(folded, one.frame.columns)).isdisjoint(map(folded, two.frame.columns))


def _ids(table: Table, key: str | None = None) -> list[str]:
    return [name for name in table.frame.columns if name == key or ID_NAME.search(name)]


def _alike_ids(one: Table, two: Table, key: str | None) -> tuple[str, str] | None:
    """The only pair of IDs with the same values under other names, such as "id" and "item_id"."""
    if not _share_no_name(one, two):
        return None
    left, right = ({name: set(_key_texts(table.frame[name])) for name in _ids(table, key)[:10]} for table in (one, two))
    pairs = [
        (name, other)
        for name, other in product(left, right)
        if key in (None, name) and len(left[name] & right[other]) > min(len(left[name]), len(right[other])) / 2
    ]
    return pairs[0] if len(pairs) == 1 else None


def _pair_up(one: Table, two: Table) -> bool:
    """Whether two tables are like X.csv and y.csv: other columns, as many rows, and no IDs to tell another order."""
    sizes = [[len(part.lines) for part in table.parts] for table in (one, two)]
    is_whole = len(one.frame) == len(two.frame) == sum(sizes[0])
    return _share_no_name(one, two) and sizes[0] == sizes[1] and is_whole and not (_ids(one) and _ids(two))


def _shared_key(one: Table, two: Table, key: str | None, joined_on: str | None) -> tuple[str, str] | None:
    """The key's name in each table, or None if they are better taken as parts that disagree."""
    names = {folded(name): name for name in two.frame.columns}
    shared = {name: names[folded(name)] for name in one.frame.columns if folded(name) in names}
    if len(shared) in (one.frame.shape[1], two.frame.shape[1]):
        return None
    if key is not None:
        if found := next((pair for pair in shared.items() if folded(pair[0]) == folded(key)), None):
            return found
        raise DataError(
            f"{one.name} and {two.name} cannot be joined on {quoted(key)}, as it is not a column of both. "
            "Give the column that identifies the rows the same name in both.",
            remedies=[Remedy("Choose the key", "key", found=tuple(shared))],
        )
    if joined_on is not None and joined_on in shared:
        return joined_on, shared[joined_on]
    keys = list(shared) if len(shared) == 1 else list(filter(ID_NAME.search, shared))
    keys = [name for name in keys if ID_NAME.search(name) or one.frame[name].nunique() > len(one.frame) / 2]
    if not keys:
        return None
    key = max(keys, key=lambda name: one.frame[name].nunique())
    rows = [
        set(zip(*(_key_texts(table.frame[name]) for name in names), strict=True))
        for table, names in ((one, shared), (two, shared.values()))
    ]
    return (key, shared[key]) if len(shared) == 1 or len(rows[0] & rows[1]) > min(map(len, rows)) / 2 else None


def _side_by_side(one: Table, two: Table, key: str, other_key: str, may_repeat: bool) -> Table:
    left, right = _key_texts(one.frame[key]), _key_texts(two.frame[other_key])
    has_a_row_a_tag = two.frame.shape[1] == 2 and not is_yes_no(two.frame.drop(columns=other_key).iloc[:, 0])
    _refuse_repeats(one, key, left, [])
    if not (has_a_row_a_tag and may_repeat) and not any(map(RATER_NAME.search, two.frame.columns)):
        remedy = Remedy(f"Merge the rows that share {quoted(key)}", "key", key, key)
        _refuse_repeats(two, other_key, right, [remedy] if has_a_row_a_tag else [])
    given = np.flatnonzero(left != "")
    partners = np.append(given, -1)[pd.Index(left[given]).get_indexer(right)]
    right_rows = np.flatnonzero(partners >= 0)
    right_rows = right_rows[np.argsort(partners[right_rows], kind="stable")]
    left_rows = partners[right_rows]
    if not len(left_rows):
        raise DataError(
            f"{one.name} and {two.name} have no value of {quoted(key)} in common, so they cannot be joined: the one "
            f"has {listing(left[:2].tolist())}, the other {listing(right[:2].tolist())}. Write the IDs alike in both."
        )
    notes = [f"{one.name} and {two.name} are joined on {listing(list(dict.fromkeys([key, other_key])))}."]
    for table, texts, rows in ((one, left, left_rows), (two, right, right_rows)):
        if alone := np.delete(texts, rows).tolist():
            left_out = f"{counted(len(alone), 'row')} of {table.name} left out"
            notes.append(Question(f"{left_out}, with no partner in the other table: {listing(alone, 3)}."))
    if both := [name for name in two.frame.columns if name in one.frame and name != other_key]:
        notes.append(f"Columns that both tables have are taken from {one.name}: {listing(both)}.")
    check_shape(one.name, len(left_rows), one.frame.shape[1])
    two = replace(two, frame=two.frame.drop(columns=[other_key, *both]))
    return _beside(one.take(left_rows), two.take(right_rows), key, notes)


def _beside(one: Table, two: Table, key: str | None, notes: list[str]) -> Table:
    check_shape(one.name, len(one.frame), one.frame.shape[1] + two.frame.shape[1])
    return replace(
        one,
        frame=pd.concat([one.frame, two.frame], axis="columns"),
        partners=(*one.partners, two),
        key=key,
        notes=[*notes, *one.notes, *two.notes],
        labels=two.labels if isinstance(two.labels, list) else one.labels if isinstance(one.labels, list) else None,
        tag_column=two.tag_column or one.tag_column,
        roles=one.roles | two.roles,
        codes=one.codes | two.codes,
        has_points=one.has_points or two.has_points,
        faults=one.faults | two.faults,
        untyped=one.untyped or two.untyped,
    )


def _refuse_repeats(table: Table, key: str, texts: np.ndarray, remedies: list[Remedy]) -> None:
    repeated = pd.Series(texts).duplicated().to_numpy() & (texts != "")
    if repeated.any():
        row = int(repeated.argmax())
        merge = "Unless each row is one tag of an item, keep" if remedies else "Keep"
        raise DataError(
            f"{table.place(row)}: the ID {quoted(texts[row])} is repeated in column {quoted(key)}, so the tables "
            f"cannot be joined on it. {merge} one row for each ID.",
            remedies=remedies,
        )
