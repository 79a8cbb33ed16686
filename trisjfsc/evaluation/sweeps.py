"""What one choice of the four parameters gives, and the values along which to look."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.evaluation.measurement import held_out_record
from trisjfsc.evaluation.settings import TOLERANCE
from trisjfsc.evaluation.trial import HALVES, Subset, Trial
from trisjfsc.model import Parameters, Problem, ignores_features, solve
from trisjfsc.model.parameters import GRID

HALF_DECADES = GRID[::5]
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


def sweep_values(current: float) -> list[float]:
    """Half decades over the slider's range, and its present value."""
    return sorted({*HALF_DECADES, current})


def best_cell(values: pd.DataFrame, collapsed: pd.DataFrame, *, higher_is_better: bool) -> tuple[int, int] | None:
    """The (column, row) of a map's best model that uses the features, if it has one."""
    gains = values.mask(collapsed).to_numpy(float) * (1 if higher_is_better else -1)
    if np.isnan(gains).all():
        return None
    row, column = np.unravel_index(np.nanargmax(gains), gains.shape)
    return int(column), int(row)


def coarse_first(n_columns: int, n_rows: int) -> list[tuple[int, int]]:
    """Every (column, row) of a map, in an order that shows its outline early."""
    cells = [(column, row) for column in range(n_columns) for row in range(n_rows)]
    return sorted(cells, key=lambda cell: ((cell[0] | cell[1]) % 2, (cell[0] | cell[1]) % 4 > 0, -sum(cell)))
