"""How well the best few features predict."""

import numpy as np

from trisjfsc.baselines import Ridge
from trisjfsc.data.arrays import Floats
from trisjfsc.evaluation.trial import HALVES, Trial
from trisjfsc.metrics import evaluate

KEPT_STEPS = 12


def kept_curve(trial: Trial, importances: Floats) -> list[dict[str, object]]:
    """Ridge regression's metrics on ever more of the best features, up to all that have any importance."""
    order, n_selected = np.argsort(-importances, kind="stable"), np.count_nonzero(importances)
    steps = np.geomspace(1, len(order), KEPT_STEPS).round().astype(int)
    rows: list[dict[str, object]] = []
    for count in np.unique(steps.clip(max=n_selected)) if n_selected else []:
        kept = order[:count]
        ridge = Ridge(1.0, scale=False).fit(trial.X_train[:, kept], np.nan_to_num(trial.Y_train))
        for subset in HALVES:
            X, Y = trial.held_out(subset)
            rows.append({"subset": subset, "kept": count, **evaluate(Y, ridge.decision_function(X[:, kept]))})
    return rows
