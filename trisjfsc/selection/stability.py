"""How often each feature is selected again when the training rows are resampled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools
from trisjfsc.evaluation.settings import TOLERANCE, Settings
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Iterate, Problem, rescale, solve

RESAMPLES = 20
RESAMPLE_SHARE = 0.75


def selected_on_resample(trial: Trial, settings: Settings, resample: int) -> tuple[Bools, Bools]:
    """The non-zero cells of W and of M, refitted on a seeded part of the training rows."""
    n_rows = len(trial.X_train)
    rows = np.random.default_rng([trial.seed, 4, resample]).permutation(n_rows)[: round(RESAMPLE_SHARE * n_rows)]
    problem = Problem(trial.X_train[rows], trial.Y_train[rows], settings.n_neighbors)
    fit = solve(problem, rescale(settings.parameters, n_rows, len(rows)), tol=TOLERANCE)
    return fit.W != 0, fit.M != 0


def stability_table(fit: Iterate, refits: Sequence[tuple[Bools, Bools]], trial: Trial) -> pd.DataFrame:
    """Each selected row of W and cell of M, strongest first, with the share of refits that select it too."""
    shared_again = np.mean([W.any(axis=1) for W, _ in refits], axis=0)
    specific_again = np.mean([M for _, M in refits], axis=0)
    features, labels = np.array(trial.feature_names), np.array(trial.label_names)
    (i,), (k, j) = np.nonzero(fit.W.any(axis=1)), np.nonzero(fit.M)
    shared = {"feature": features[i], "label": "", "strength": np.linalg.norm(fit.W[i], axis=1)}
    specific = {"feature": features[k], "label": labels[j], "strength": np.abs(fit.M[k, j])}
    parts = [
        pd.DataFrame(shared).assign(kind="shared", selected_again=shared_again[i]),
        pd.DataFrame(specific).assign(kind="specific", selected_again=specific_again[k, j]),
    ]
    return pd.concat(parts).sort_values("strength", ascending=False, ignore_index=True)
