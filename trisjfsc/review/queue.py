"""The suspect cells of an audit, in the order in which to review them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools
from trisjfsc.review.decisions import Cell, Decision, Decisions
from trisjfsc.review.label_audit import LabelAudit

LEAST_CHANCES = (0.5, 0.3, 0.2, 0.1, 0.05)  # above the first, a cell is flagged


@dataclass(frozen=True)
class Filter:
    label: int | None = None
    least_chance: float = LEAST_CHANCES[0]
    decided: bool = False  # to list all decisions, and not the suspects


class Queue:
    """An audit's suspects, and which of them are still open.

    Parameters
    ----------
    data : Dataset
        As read. The audit's labels differ from its own where noise was injected.
    audit : LabelAudit
    taught : Decisions
        Those that the audit learned from. It does not ask about them again, unless they are taken back.
    feature_noised : (n,) the rows in whose features noise was injected, if any.
    carried : Changes that an earlier audit suggested. They wait here too, since an audit of the corrected file, which
        lacks the plainest mistakes, misses many of the others.
    """

    def __init__(
        self,
        data: Dataset,
        audit: LabelAudit,
        taught: Decisions,
        feature_noised: Bools | None = None,
        carried: Mapping[Cell, Decision] | None = None,
    ) -> None:
        self.data, self.audit, self.taught = data, audit, taught
        self.feature_noised = np.zeros(len(data.Y), dtype=bool) if feature_noised is None else feature_noised
        self.injected = ~np.isclose(audit.given, data.Y, equal_nan=True)
        chance = audit.chance_wrong
        doubted = audit.rates["can_tell"].to_numpy() & (chance > LEAST_CHANCES[-1]) & (chance <= LEAST_CHANCES[0])
        is_listed, chance = audit.flagged | doubted, chance.copy()
        self._taught = taught.table(data, audit.given)
        untaught = {cell: each for cell, each in (carried or {}).items() if cell not in taught.cells}
        waiting = Decisions(untaught).table(data, audit.given).query("given != value")
        cells = waiting["row"].to_numpy(), waiting["label"].to_numpy()
        is_listed[cells], chance[cells] = True, np.maximum(chance[cells], waiting["chance"])
        rows, labels = np.nonzero(is_listed)
        self._found = pd.DataFrame({"row": rows, "label": labels, "chance": chance[rows, labels]})

    @cached_property
    def flagged(self) -> dict[Cell, Decision]:
        """The suggestions with which the queue opens; none if injected noise may have caused them."""
        if self.injected.any() or self.feature_noised.any():
            return {}
        return self.deciding(self._found[self._found["chance"] > LEAST_CHANCES[0]], accept=True)

    def cell(self, row: int, label: int) -> Cell:
        return Cell(int(row), self.data.label_names[label], bool(self.injected[row, label]))

    def chance(self, cell: Cell, label: int) -> float:
        """That the cell is wrong, by the last audit that gave it a chance."""
        taught = self.taught.cells.get(cell)
        return taught.chance if taught else float(self.audit.chance_wrong[cell.row, label])

    def suspects(self, decisions: Decisions) -> pd.DataFrame:
        """All cells worth a look, the worst first: row, label, chance, and the decided value or NaN."""
        now = decisions.table(self.data, self.audit.given)[["row", "label", "value"]]
        cells = self._found
        if len(self._taught):
            taught = self._taught.merge(now, how="left", on=["row", "label"], suffixes=("_then", ""))
            reopened = taught[taught["value"] != taught["value_then"]]
            cells = pd.concat([cells, reopened[list(cells)]])
        cells = cells.merge(now, how="left", on=["row", "label"])
        return cells.sort_values("chance", ascending=False, kind="stable", ignore_index=True)

    def listing(self, decisions: Decisions, shown: Filter) -> pd.DataFrame:
        """The cells that pass the filter, with their row's ``position`` in the queue. A row's worst cell places it."""
        if shown.decided:
            cells = decisions.table(self.data, self.audit.given)[["row", "label", "chance", "value"]]
        else:
            cells = self.suspects(decisions)
            cells = cells[cells["chance"] > shown.least_chance]
        cells = cells if shown.label is None else cells[cells["label"] == shown.label]
        return cells.assign(position=pd.factorize(cells["row"])[0]).sort_values("position", kind="stable")

    def suggested(self, row: int, label: int) -> int:
        """The other value than the given one; 1 if that is unknown."""
        return int(self.audit.given[row, label] != 1)

    def deciding(self, cells: pd.DataFrame, *, accept: bool) -> dict[Cell, Decision]:
        """The step that accepts, or rejects, the suggestion for each of these `suspects`."""
        return {
            self.cell(row, label): Decision(int(self.suggested(row, label) == accept), chance)
            for row, label, chance in zip(cells["row"], cells["label"], cells["chance"], strict=True)
        }

    def toggling(self, decisions: Decisions, row: int, label: int) -> dict[Cell, Decision | None]:
        """The step that sets a tag, or takes it off. An edit that is turned back leaves no decision behind."""
        cell, given = self.cell(row, label), self.audit.given[row, label]
        decision, chance = decisions.cells.get(cell), self.chance(cell, label)
        if decision is None:
            return {cell: Decision(self.suggested(row, label), chance)}
        value = 1 - decision.value
        is_back = value == 1 if np.isnan(given) else value == given and chance <= LEAST_CHANCES[0]
        return {cell: None if is_back else Decision(value, chance)}

    def n_unlearned(self, decisions: Decisions) -> int:
        """In how many cells the decisions differ from those that the audit learned from."""
        both = self._taught.merge(decisions.table(self.data, self.audit.given), how="outer", on=["row", "label"])
        return int((both["value_x"] != both["value_y"]).sum())


def still_open(suspects: pd.DataFrame, above: float, label: int | None = None) -> pd.DataFrame:
    """Those of `Queue.suspects` that are undecided and above a chance, of one label or of all."""
    is_open = suspects["value"].isna() & (suspects["chance"] > above)
    return suspects[is_open if label is None else is_open & (suspects["label"] == label)]
