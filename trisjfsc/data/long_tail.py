"""A long tail of labels: which are worked with, and where the others wait.

Time and memory grow with the labels, and most of a long tail have too few rows to learn from. So of more than 200
labels, the app and the commands start with those that have at least 10 rows, or else with the ten commonest.
Reading is not affected: the schema names every label, and every file that is written holds them all.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.errors import Note
from trisjfsc.data.spelling import counted
from trisjfsc.data.votes import Votes

MANY_LABELS = 200  # CAL500's 174 are still quick
ENOUGH_ROWS = 10  # leaves about seven to train on, and three to score
FEWEST_LABELS = 10  # if none has enough rows


@dataclass(frozen=True, eq=False)
class Tail:
    """The labels that a data set does without. They are sparse, so that they cost nothing on the way to a worker."""

    names: list[str]  # of all labels
    in_use: Bools  # (all labels,)
    Y: sparse.csr_array  # (rows, labels not in use), with NaN where unknown
    votes: Votes | None  # on all labels
    note: Note

    @classmethod
    def of(cls, Y: Floats, names: list[str], votes: Votes | None, count: int) -> Self:
        """All but the ``count`` commonest labels. Of equally common ones, the first are used."""
        rows, in_use = _rows(Y), np.zeros(len(names), dtype=bool)
        in_use[np.argsort(-rows, kind="stable")[:count]] = True
        return cls(names, in_use, sparse.csr_array(Y[:, ~in_use]), votes, _note(rows[in_use], rows[~in_use]))

    def take(self, rows: Ints) -> Self:
        return replace(self, Y=self.Y[rows], votes=self.votes and self.votes.take(rows))

    def joined(self, Y: Floats) -> Floats:
        """(rows, all labels), given those in use."""
        whole = np.empty((len(Y), len(self.names)))
        whole[:, self.in_use], whole[:, ~self.in_use] = Y, self.Y.toarray()
        return whole

    def known_in(self, rows: Bools) -> Self:
        """The same, with the unknown labels of these rows as absent."""
        Y = self.Y.copy()
        Y.data[np.isnan(Y.data) & rows.repeat(np.diff(Y.indptr))] = 0
        return replace(self, Y=Y)


def labels_to_start_with(Y: Floats) -> int:
    """How many of the commonest labels of (n, c)."""
    if Y.shape[1] <= MANY_LABELS:
        return Y.shape[1]
    return int((_rows(Y) >= ENOUGH_ROWS).sum()) or FEWEST_LABELS


def _rows(Y: Floats) -> Ints:
    return (Y == 1).sum(axis=0)


def _note(used: Ints, others: Ints) -> Note:
    reason = ", too few to learn from" if others.max() < ENOUGH_ROWS <= used.min() else ""
    return Note(
        f"Using the commonest {len(used):,} of {len(used) + len(others):,} labels, with {counted(used.min(), 'row')} "
        f"or more. The others have {others.max():,} or fewer{reason}; they stay in your file."
    )
