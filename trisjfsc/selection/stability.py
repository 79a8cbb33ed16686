"""How often each feature is selected again when the training rows are resampled, and how often a decoy is."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Iterate, rescale, solve
from trisjfsc.model.estimators import JointModel
from trisjfsc.model.graph import Graph
from trisjfsc.selection.dependence import Groups
from trisjfsc.tuning.splits import grouped_split

RESAMPLES = 20
RESAMPLE_SHARE = 0.75
DECOY_QUANTILE = 0.9

Refit: TypeAlias = tuple[Bools, Bools]  # the non-zero cells of W and of M (2d, c): the features, then their decoys


def selected_on_resample(trial: Trial, estimator: JointModel, resample: int) -> Refit:
    """Refit on a seeded part of the training rows. The decoys are shuffled once, so that their luck can recur."""
    X, n_rows = trial.X_train, len(trial.X_train)
    # Each column on its own: correlated decoys would take turns, and seem less stable than a lone useless feature.
    groups = np.arange(n_rows) if trial.train_groups is None else trial.train_groups
    whole, rng = Groups(groups), np.random.default_rng([trial.seed, 6])
    decoys = np.column_stack([column[whole.donors(rng)] for column in X.T])
    rows = grouped_split(groups, [trial.seed, 4, resample], RESAMPLE_SHARE)[0]
    problem = estimator.problem(np.hstack([X[rows], decoys[rows]]), trial.Y_train[rows])
    # The decoys must not change who is a neighbour.
    problem.graph = Graph(X[rows], estimator.n_neighbors, estimator.neighbor_search)
    fit = solve(problem, rescale(estimator.parameters, n_rows, len(rows)), tol=estimator.tol)
    return fit.W != 0, fit.M != 0


def stability_table(fit: Iterate, refits: Sequence[Refit], trial: Trial) -> pd.DataFrame:
    """Each selected row of W and cell of M, strongest first, with the share of refits that select it too.

    ``decoy_level`` is the share that the best tenth of the decoys reach; in M, each with its best label.
    """
    shared_again, shared_decoys = np.split(np.mean([W.any(axis=1) for W, _ in refits], axis=0), 2)
    specific_again, specific_decoys = np.split(np.mean([M for _, M in refits], axis=0), 2)
    shared_level, specific_level = np.quantile([shared_decoys, specific_decoys.max(axis=1)], DECOY_QUANTILE, axis=1)
    features, labels = np.array(trial.feature_names), np.array(trial.label_names)
    (i,), (k, j) = np.nonzero(fit.W.any(axis=1)), np.nonzero(fit.M)
    shared = {"feature": features[i], "label": "", "strength": np.linalg.norm(fit.W[i], axis=1)}
    specific = {"feature": features[k], "label": labels[j], "strength": np.abs(fit.M[k, j])}
    parts = [
        pd.DataFrame(shared).assign(kind="shared", selected_again=shared_again[i], decoy_level=shared_level),
        pd.DataFrame(specific).assign(kind="specific", selected_again=specific_again[k, j], decoy_level=specific_level),
    ]
    return pd.concat(parts).sort_values("strength", ascending=False, ignore_index=True)
