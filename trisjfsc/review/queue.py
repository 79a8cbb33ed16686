"""The cells of an audit in the order in which to review them, which changes with every check."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.label_noise.checks import FLAG
from trisjfsc.review.decisions import Cell, Decision, Decisions
from trisjfsc.review.label_audit import RANKED_CELLS, LabelAudit, likeliest

SIBLING_SHARE = 0.6  # a row's other cells are asked about with its likeliest, if they have this share of its chance


class Turn(NamedTuple):
    """A row, and the labels that it is asked about."""

    row: int
    labels: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Standing:
    """The review after some decisions."""

    audit: LabelAudit  # it has learned from them
    chance: Floats  # (n, c) its chances, and those that were carried
    is_open: Bools  # (n, c) the cells that may be asked about

    def turns(self, count: int, among: Bools) -> list[Turn]:
        """The next rows, by their likeliest open cells ``among`` these (n, c)."""
        among, turns = among & self.is_open, []
        for row in likeliest(
            np.max(self.chance, axis=1, where=among, initial=0)[:, None], np.asarray(among.any(axis=1)), count
        )[0]:
            chances = self.chance[row]
            asked = among[row] & (chances >= min(SIBLING_SHARE * chances[among[row]].max(), FLAG))
            turns.append(Turn(int(row), tuple(likeliest(chances[None], asked, len(asked))[1].tolist())))
        return turns


class Queue:
    """An audit under review.

    Args:
        data: As read. The audit's labels differ from its own where noise was injected.
        audit: Before any decision.
        feature_noised: (n,) the rows in whose features noise was injected, if any.
        carried: Changes that an earlier audit suggested. They keep their chances until this audit is measured, since
            an audit of the corrected file, which lacks the plainest mistakes, misses many of the others.
    """

    def __init__(
        self,
        data: Dataset,
        audit: LabelAudit,
        feature_noised: Bools | None = None,
        carried: Mapping[Cell, Decision] | None = None,
    ) -> None:
        self.data, self.audit = data, audit
        self.feature_noised = np.zeros(len(data.Y), dtype=bool) if feature_noised is None else feature_noised
        self.injected = ~np.isclose(audit.given, data.Y, equal_nan=True)
        self._carried = Decisions(carried or {}).table(data, audit.given).query("given != value")
        self._latest: tuple[Decisions, Standing] | None = None

    def after(self, decisions: Decisions) -> Standing:
        if self._latest is None or self._latest[0] is not decisions:
            audit = decisions.taught_to(self.audit, self.data)
            chance, is_open = audit.chance_wrong.copy(), audit.listed
            if not audit.is_measured:
                cells = self._carried["row"].to_numpy(), self._carried["label"].to_numpy()
                is_open[cells] = np.isnan(audit.decisions[cells])
                chance[cells] = np.maximum(chance[cells], self._carried["chance"])
            self._latest = decisions, Standing(audit, chance, is_open)
        return self._latest[1]

    def waiting(self, decisions: Decisions) -> dict[Cell, Decision]:
        """The first flags, to carry to another version of the file; none if injected noise may have caused them."""
        if self.injected.any() or self.feature_noised.any():
            return {}
        standing = self.after(decisions)
        cells = likeliest(standing.chance, standing.is_open & (standing.chance > FLAG), RANKED_CELLS)
        return self.deciding(decisions, list(zip(*cells, strict=True)), accept=True, checked=False)

    def cell(self, row: int, label: int) -> Cell:
        return Cell(int(row), self.data.label_names[label], bool(self.injected[row, label]))

    def chance(self, decisions: Decisions, row: int, label: int) -> float:
        """That the cell is wrong, as it is now or was when the cell was decided."""
        decision = decisions.cells.get(self.cell(row, label))
        return decision.chance if decision else round(float(self.after(decisions).chance[row, label]), 3)

    def suggested(self, row: int, label: int) -> int:
        """The other value than the given one; 1 if that is unknown."""
        return int(self.audit.given[row, label] != 1)

    def deciding(
        self, decisions: Decisions, cells: list[tuple[int, int]], *, accept: bool, checked: bool = True
    ) -> dict[Cell, Decision]:
        """The step that accepts, or rejects, the suggestion for each of these rows and labels."""
        step = {}
        for row, label in cells:
            suggested, chance = self.suggested(row, label), self.chance(decisions, row, label)
            step[self.cell(row, label)] = Decision(int(suggested == accept), chance, 1 - suggested if checked else None)
        return step

    def toggling(self, decisions: Decisions, row: int, label: int, *, asked: bool) -> dict[Cell, Decision | None]:
        """The step that sets a tag, or takes it off. An edit that is turned back leaves no decision behind.

        Only a cell that was ``asked`` about counts as checked: of the others, nobody records the right ones.
        """
        cell, given = self.cell(row, label), self.audit.given[row, label]
        decision = decisions.cells.get(cell)
        if decision is None:
            return {**self.deciding(decisions, [(row, label)], accept=True, checked=asked)}
        value = 1 - decision.value
        is_back = value == 1 if np.isnan(given) else value == given and decision.questioned is None
        return {cell: None if is_back else decision._replace(value=value)}
