"""Each row's group, from the columns that have this role."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trisjfsc.data.arrays import Ints
from trisjfsc.data.errors import Note, Question, Remedy
from trisjfsc.data.schema.definition import Schema
from trisjfsc.data.schema.marks import has_roles, roles_of
from trisjfsc.data.schema.roles import GROUP
from trisjfsc.data.spelling import as_text, by_text, counted, is_missing, listing, quoted, spelling_key
from trisjfsc.data.twins import joined_keys


def read_groups(
    frame: pd.DataFrame, schema: Schema, part_sizes: tuple[int, ...]
) -> tuple[NDArray[np.object_] | None, list[Note]]:
    """Each row's group, and notes on them. Rows that share a value in any group column are of one group."""
    names = [name for name, role in schema.roles.items() if role == GROUP and name in frame]
    if not names:
        key = schema.key or schema.joined_on
        return by_text(frame[key], lambda text: text or None) if key in frame else None, []
    keys = [_keys(frame[name]) for name in names]
    numbers = joined_keys(*keys)
    _, firsts, sizes = np.unique(numbers, return_index=True, return_counts=True)
    groups = np.where(pd.isna(keys[0]), np.array(None), as_text(frame[names[0]]))[firsts]
    if len(names) > 1:  # a group may be blank in the first column
        groups = np.array([f"group {number + 1}" for number in range(len(firsts))], dtype=object)
    text = (
        f"Rows that share {listing(names)} stay on one side of every split: "
        f"{counted(len(sizes), 'group')} of up to {counted(sizes.max(), 'row')}."
    )
    remedies = [Remedy(f"Split without regard to {quoted(name)}", "roles", {name: "id"}, name) for name in names]
    notes = [Note(text, *remedies)]
    train, test = np.split(numbers, part_sizes[:1])
    if n_seen := int(np.isin(test, train).sum()):
        text = f"A split by the files' own parts does not score {counted(n_seen, 'row')} whose group is in the first."
        notes.append(Question(text))
    return groups[numbers], notes


def carried_groups(X: object) -> Ints | None:
    """(n,) the groups of rows that were taken from a data set's frame, if they still have its group columns."""
    if not isinstance(X, pd.DataFrame) or not has_roles(X):
        return None
    keys = [_keys(X[name]) for name, role in roles_of(X).items() if role == GROUP]
    return joined_keys(*keys) if keys else None


def _keys(column: pd.Series) -> NDArray[np.object_]:
    """One spelling for each value, so that a chosen column gives the same groups as a proposed one."""
    return by_text(column, lambda text: None if is_missing(text) else spelling_key(text.strip().removesuffix(".0")))
