"""What one setting of the four parameters gives, and the settings along which to look."""

from dataclasses import dataclass

import numpy as np

from trisjfsc.arrays import Floats
from trisjfsc.baselines import Ridge
from trisjfsc.experiments.trial import Part, Trial
from trisjfsc.metrics import evaluate
from trisjfsc.model import Iterate, Problem, ignores_features
from trisjfsc.model.grid import GRID

HALF_DECADES = GRID[::5]
COUNTS = {
    "selected": "Selected features",
    "shared": "Shared features",
    "specific": "Specific cells",
}
PARTS: tuple[Part, ...] = ("validation", "test")
KEPT_STEPS = 12


@dataclass(frozen=True)
class Probe:
    """One fit: its metrics and ``COUNTS`` on each half of the held-out rows."""

    values: dict[Part, dict[str, float]]
    collapsed: bool


def probe(trial: Trial, problem: Problem, fit: Iterate) -> Probe:
    counts = {
        "selected": float((fit.W + fit.M).any(axis=1).sum()),
        "shared": float(fit.W.any(axis=1).sum()),
        "specific": float(np.count_nonzero(fit.M)),
    }
    held_out = {part: trial.held_out(part) for part in PARTS}
    values = {part: evaluate(Y, fit.scores(X)) | counts for part, (X, Y) in held_out.items()}
    return Probe(values, ignores_features(problem, fit))


def sweep_values(current: float) -> list[float]:
    """Half decades over the slider's range, and its present value."""
    return sorted({*HALF_DECADES, current})


def coarse_first(n_columns: int, n_rows: int) -> list[tuple[int, int]]:
    """Every (column, row) of a map, in an order that shows its outline early."""
    cells = [(column, row) for column in range(n_columns) for row in range(n_rows)]
    return sorted(cells, key=lambda cell: ((cell[0] | cell[1]) % 2, (cell[0] | cell[1]) % 4 > 0, -sum(cell)))


def kept_curve(trial: Trial, importances: Floats) -> list[dict[str, object]]:
    """Ridge regression's metrics on ever more of the best features, up to all that have any importance."""
    order, n_selected = np.argsort(-importances, kind="stable"), np.count_nonzero(importances)
    steps = np.geomspace(1, len(order), KEPT_STEPS).round().astype(int)
    rows: list[dict[str, object]] = []
    for count in np.unique(steps.clip(max=n_selected)) if n_selected else []:
        kept = order[:count]
        ridge = Ridge(1.0, scale=False).fit(trial.X_train[:, kept], np.nan_to_num(trial.Y_train))
        for part in PARTS:
            X, Y = trial.held_out(part)
            rows.append({"part": part, "kept": count, **evaluate(Y, ridge.decision_function(X[:, kept]))})
    return rows
