"""Joins train and test parts into one table."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError, Question
from trisjfsc.data.limits import check_shape
from trisjfsc.data.schema.columns import is_yes_no
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.spelling import as_text, is_missing, listing, plain, quoted, stored_number_text
from trisjfsc.data.table import UNMARKED, Table, part_kind


def joined(tables: list[Table]) -> Table:
    """Training rows first. Columns are matched by name, and their values by what they say."""
    tables, notes = _without_repeats(sorted(tables, key=lambda table: part_kind(table.name)))
    first = tables[0]
    notes = list(dict.fromkeys([*(note for table in tables for note in table.notes), *notes]))
    if len(tables) == 1:
        return replace(first, notes=notes)
    n_rows = sum(len(table.frame) for table in tables)
    if all(table.omits_zeros for table in tables):
        tables = _with_all_columns(tables, n_rows)
        first = tables[0]
    check_shape(first.name, n_rows, first.frame.shape[1])
    for other in tables[1:]:
        _check_agreement(first, other)
    columns = {name: _joined_column([table.frame[name] for table in tables]) for name in first.frame}
    sizes = ", then ".join(f"{table.name} ({len(table.frame):,} rows)" for table in tables)
    return replace(
        first,
        frame=pd.DataFrame(columns),
        parts=tuple(part for table in tables for part in table.parts),
        notes=[f"The parts are joined: {sizes}.", *notes],
        labels=next((table.labels for table in tables if table.labels), None),
        untyped=any(table.untyped for table in tables),
        faults={name: fault for table in tables for name, fault in table.faults.items()},
    )


def _without_repeats(tables: list[Table]) -> tuple[list[Table], list[str]]:
    """Archives often hold the whole set beside its halves, or a dense beside a sparse copy."""
    retained: list[Table] = []
    notes = []
    halves = [table for table in tables if part_kind(table.name) != UNMARKED]
    for table in tables:
        kind = part_kind(table.name)
        twins = (other for other in retained if part_kind(other.name) == kind and other.frame.equals(table.frame))
        if twin := next(twins, None):
            notes.append(f"{table.name} is left out, as it holds the same rows as {twin.name}.")
        elif kind == UNMARKED and len(halves) > 1 and len(table.frame) == sum(len(half.frame) for half in halves):
            if _holds_values_of(table, halves):
                notes.append(f"{table.name} is left out, as it has just as many rows as the parts together.")
            else:
                retained.append(table)
                notes.append(
                    Question(
                        f"{table.name} has as many rows as the other parts together, but other values, and so is "
                        "a part too. If it is the whole set, give either it or the parts."
                    )
                )
        else:
            retained.append(table)
    return retained, notes


def _holds_values_of(whole: Table, halves: list[Table]) -> bool:
    """Whether most of the first columns that all have hold the same values, in any order."""

    def values(name: str, tables: list[Table]) -> Counter[str]:
        return Counter(plain(text) for table in tables for text in as_text(table.frame[name]))

    shared = [name for name in whole.frame if all(name in half.frame for half in halves)][:5]
    return sum(values(name, [whole]) == values(name, halves) for name in shared) >= len(shared) * 0.8


def _with_all_columns(tables: list[Table], n_rows: int) -> list[Table]:
    """LIBSVM parts end at their own last feature and label. Their columns are named "feature 1" and so on."""
    names = {name for table in tables for name in table.frame.columns}
    check_shape(tables[0].name, n_rows, len(names))
    columns = sorted(names, key=lambda name: (name.split()[0], int(name.split()[1])))
    labels = [name for name in columns if name.startswith("label")]
    return [
        replace(table, frame=table.frame.reindex(columns=columns, fill_value=0.0), labels=labels) for table in tables
    ]


def _check_agreement(first: Table, other: Table) -> None:
    remedy = "Give parts of one data set, with the same columns, or tables that share an ID under one name."
    for one, two in ((first, other), (other, first)):
        if lacking := one.frame.columns.difference(two.frame.columns, sort=False).tolist():
            extra = two.frame.columns.difference(one.frame.columns, sort=False).tolist()
            instead = f", and has {listing(extra, 3)} instead" if extra else ""
            columns = f"column{'s' if len(lacking) > 1 else ''} {listing(lacking, 3)}"
            raise DataError(f"{two.name} lacks the {columns} of {one.name}{instead}. {remedy}")
    if first.labels and other.labels and first.labels != other.labels:
        raise DataError(f"{first.name} and {other.name} declare different labels. {remedy}")
    for name in first.frame:
        kinds = [_kind(table, name) for table in (first, other)]
        declared, redeclared = (set(map(plain, table.nominal.get(name, []))) for table in (first, other))
        if declared - redeclared and redeclared - declared:
            kinds = [f"the values {listing(table.nominal[name])}" for table in (first, other)]
        elif not all(kinds) or kinds[0] == kinds[1]:
            continue
        raise DataError(
            f"The parts disagree on column {quoted(name)}: it holds {kinds[0]} in {first.name}, "
            f"but {kinds[1]} in {other.name}. {remedy}"
        )


def _kind(table: Table, name: str) -> str | None:
    """None where a column could go with either kind."""
    column = table.frame[name]
    if column.dtype != "category":
        return None if table.untyped and (is_yes_no(column) or len(column) < 5) else "numbers"
    if not table.untyped:
        return "categories"
    if is_yes_no(column):
        return None
    numeric = {looks_numeric(text) for text in column.cat.categories[:50] if not is_missing(text)}
    return None if len(numeric) != 1 or len(column) < 5 else "numbers" if True in numeric else "categories"


def _joined_column(pieces: list[pd.Series]) -> np.ndarray | pd.Categorical:
    if all(piece.dtype != "category" for piece in pieces):
        return np.concatenate([piece.to_numpy() for piece in pieces])
    cells = np.concatenate([np.where(piece.isna(), np.array(None), _texts(piece)) for piece in pieces])
    return pd.Categorical.from_codes(*pd.factorize(cells))


def _texts(piece: pd.Series) -> np.ndarray:
    return as_text(piece if piece.dtype == "category" else piece.map(stored_number_text))
