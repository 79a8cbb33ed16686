"""What a person has decided about single cells of the labels, with every step that led there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.spelling import counted
from trisjfsc.review.label_audit import LabelAudit

ADDED, REMOVED, FILLED_IN, CONFIRMED = "added", "removed", "filled in", "confirmed"


class Cell(NamedTuple):
    """A row by its place and a label by its name, so that a decision outlasts another choice of labels.

    A cell that injected noise has changed poses another question than the file's cell, and its answer is kept apart.
    """

    row: int
    label: str
    injected: bool = False


class Decision(NamedTuple):
    value: int  # the cell's true value, 0 or 1
    chance: float = 0.0  # that the cell was wrong, as the audit then had it
    questioned: int | None = None  # the given value, if the cell was put to a person: then the decision is a check


Step: TypeAlias = Mapping[Cell, Decision | None]  # None is undecided


@dataclass(frozen=True, eq=False)
class Decisions:
    """The decisions on one file. Each change makes a new object.

    Attributes:
        cells: The decision on each cell.
        history: For each step, what its cells held before.
    """

    cells: Mapping[Cell, Decision] = field(default_factory=dict)
    history: tuple[Step, ...] = ()

    def after(self, step: Step) -> Self:
        """With one more step, unless it changes nothing."""
        before = {cell: self.cells.get(cell) for cell in step if self.cells.get(cell) != step[cell]}
        return type(self)(self._with(step), (*self.history, before)) if before else self

    def undone(self) -> Self:
        """Without the last step, if there is one."""
        return type(self)(self._with(self.history[-1]), self.history[:-1]) if self.history else self

    def table(self, data: Dataset, shown: Floats | None = None) -> pd.DataFrame:
        """The decisions that bear on the labels ``shown`` (n, c), which are the data's unless noise was injected.

        The columns are row and label (both places), given, value, chance, injected, and whether it is a check of
        the given value. Cells come in the data's order.
        """
        places = {name: place for place, name in enumerate(data.label_names)}
        records = [
            (row, places[name], noise, *each) for (row, name, noise), each in self.cells.items() if name in places
        ]
        kinds = {"row": int, "label": int, "injected": bool, "value": int, "chance": float, "questioned": float}
        table = pd.DataFrame(np.array(records, dtype=list(kinds.items())))
        cells = table["row"].to_numpy(), table["label"].to_numpy()
        table["given"] = given = (data.Y if shown is None else shown)[cells]
        table["checked"] = table.pop("questioned") == given
        applies = table["injected"] != np.isclose(given, data.Y[cells], equal_nan=True)
        return table[applies].sort_values(["row", "label"], ignore_index=True)

    def truth(self, data: Dataset, shown: Floats | None = None) -> Floats:
        """(n, c) the decided values, and NaN elsewhere: the ``decisions`` of `audit_labels`."""
        table, truth = self.table(data, shown), np.full(data.Y.shape, np.nan)
        truth[table["row"], table["label"]] = table["value"]
        return truth

    def taught_to(self, audit: LabelAudit, data: Dataset) -> LabelAudit:
        """The audit of this data, after it has learned from the checks among these decisions."""
        table, unchecked = self.table(data, audit.given), np.zeros(data.Y.shape, dtype=bool)
        unchecked[table["row"], table["label"]] = ~table["checked"]
        return audit.after(self.truth(data, audit.given), unchecked)

    @classmethod
    def taken_up(cls, step: Mapping[Cell, Decision], data: Dataset) -> dict[Cell, Decision]:
        """Decisions from elsewhere. In a corrected file only the rejections would still be checks, so there none is."""
        table = cls({cell: each for cell, each in step.items() if each.questioned is not None}).table(data)
        return {cell: each if table["checked"].all() else each._replace(questioned=None) for cell, each in step.items()}

    def corrected(self, data: Dataset) -> Floats:
        """(n, c) the data's labels as decided. Neither injected noise nor any decision on it gets in."""
        truth = self.truth(data)
        return np.where(np.isnan(truth), data.Y, truth)

    def _with(self, step: Step) -> dict[Cell, Decision]:
        return {cell: decision for cell, decision in {**self.cells, **step}.items() if decision is not None}


def outcomes(table: pd.DataFrame) -> pd.Series:
    """What each decision of `Decisions.table` does to its cell."""
    given, value = table["given"], table["value"]
    cases = [given.isna(), given == value, value == 1]
    return pd.Series(np.select(cases, [FILLED_IN, CONFIRMED, ADDED], REMOVED), table.index)


def effect(decisions: Decisions, data: Dataset, shown: Floats | None = None) -> str:
    """What the decisions do to the file, in a sentence or two."""
    table = decisions.table(data)
    done = outcomes(table)
    counts, changed = done.value_counts(), table["row"][done != CONFIRMED]
    kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in (ADDED, REMOVED, FILLED_IN) if kind in counts)
    text = "No change to the file."
    if len(changed):
        text = f"{counted(len(changed), 'change')} to the file, in {counted(changed.nunique(), 'row')}: {kinds}."
    if CONFIRMED in counts:
        text += f" {counts[CONFIRMED]:,} confirmed as given."
    if n_injected := 0 if shown is None else decisions.table(data, shown)["injected"].sum():
        text += f" {counted(n_injected, 'decision')} on injected noise, which is not in the file."
    return text
