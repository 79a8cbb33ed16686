"""What one choice of the four parameters gives, and the values along which to look."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from trisjfsc.evaluation.challenge import CHALLENGERS
from trisjfsc.evaluation.measurement import held_out_record
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.evaluation.trial import HALVES, Subset, Trial
from trisjfsc.metrics import METRICS
from trisjfsc.model import Parameters, Problem, ignores_features, solve
from trisjfsc.model.parameters import GRID, snap
from trisjfsc.model.suggestion import strongest_cell_gradient, strongest_gradient

STEPS_DOWN = (0, 2, 4, 6, 8, 10, 12, 15, 19, 24)  # of a slider, which has ten to a decade
PAST_EDGE = 2
TRUSTS = [0.2, 0.32, 0.5, 0.63, 0.8, 1.0, 1.25, 2.0, 5.0]  # λ1 weighs against the loss, whose weight is 1
Cell = TypeVar("Cell", bound=Hashable)
COUNTS = {
    "selected": "Selected features",
    "shared": "Shared features",
    "specific": "Specific cells",
}


@dataclass(frozen=True)
class Probe:
    """One fit: its metrics and ``COUNTS`` on each half of the held-out rows."""

    values: dict[Subset, dict[str, float]]
    collapsed: bool


def probe(trial: Trial, problem: Problem, parameters: Parameters, solver: str) -> Probe:
    fit = solve(problem, parameters, solver, tol=TOLERANCE)
    counts = {
        "selected": float((fit.W + fit.M).any(axis=1).sum()),
        "shared": float(fit.W.any(axis=1).sum()),
        "specific": float(np.count_nonzero(fit.M)),
    }
    values = {
        subset: held_out_record(trial, subset, fit.scores(trial.held_out(subset)[0])) | counts for subset in HALVES
    }
    return Probe(values, ignores_features(problem, fit))


def live_values(problem: Problem) -> dict[str, list[float]]:
    """For each parameter, steps of its slider that are close where the model is about to collapse, and wider below.

    A μ above the strongest gradient selects nothing, and neighbours outweigh a row's labels from λ2 = λ1 / degree.
    """
    edges = {
        "mu1": strongest_gradient(problem),
        "mu2": strongest_cell_gradient(problem),
        "lambda2": PAST_EDGE / max(problem.graph.degrees.mean(), 1),
    }
    return {name: steps_below(edge, STEPS_DOWN) for name, edge in edges.items()} | {"lambda1": TRUSTS}


def steps_below(edge: float, steps: Sequence[int]) -> list[float]:
    """A slider's values at so many steps below this one; or below a higher one, where the slider would end first."""
    top = max(GRID.index(snap(edge)), *steps)
    return [GRID[top - step] for step in steps]


def best_cells(probes: Mapping[Cell, Probe], metric: str) -> list[Cell]:
    """The few best on the validation rows, of those that use the features. Cells with one score are one model."""
    by_gain = {
        METRICS[metric].sign * each.values["validation"][metric]: cell
        for cell, each in sorted(probes.items(), key=lambda item: -item[1].values["validation"]["selected"])
        if not (each.collapsed or np.isnan(each.values["validation"][metric]))
    }
    return [by_gain[gain] for gain in sorted(by_gain, reverse=True)[:CHALLENGERS]]


def coarse_first(n_columns: int, n_rows: int) -> list[tuple[int, int]]:
    """Every (column, row) of a map, in an order that shows its outline early."""
    cells = [(column, row) for column in range(n_columns) for row in range(n_rows)]
    return sorted(cells, key=lambda cell: ((cell[0] | cell[1]) % 2, (cell[0] | cell[1]) % 4 > 0, -sum(cell)))
