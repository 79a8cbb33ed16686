"""Choosing any method's arguments by successive halving over folds of the training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import indexable

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Matrix
from trisjfsc.data.notebook import result_html
from trisjfsc.data.progress import Progress
from trisjfsc.data.schema.reading.groups import carried_groups
from trisjfsc.data.spelling import counted
from trisjfsc.metrics import AUC, PRECISION, tuning_metric
from trisjfsc.model.base import Grid
from trisjfsc.model.validation import label_matrix
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.fits import Candidate, held_out_outputs, worth_fitting
from trisjfsc.tuning.splits import FOLDS, held_out_folds

FEW_ROWS, REPEATS = 600, 3  # on fewer rows, one set of folds picks by luck, so several are drawn
FINAL_SHARE = 1 / 9  # of the candidates, which run on every fold
MIN_SURVIVORS = 4  # one fold is too noisy to tell the best few apart


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """What a search found.

    Attributes:
        best: The winning arguments, for ``estimator.set_params``.
        score: Their mean validation metric; NaN if there was nothing to choose.
        table: One row for each candidate that ran: its arguments, its mean ``score``, and its number of ``folds``.
        skipped: How many candidates were provably collapsed, or equal to another.
    """

    best: Candidate
    score: float
    table: pd.DataFrame
    skipped: int

    def __repr__(self) -> str:
        return f"<Tuning: {self.best} scores {self.score:.3f}, the best of {counted(len(self.table), 'candidate')}>"

    def _repr_html_(self) -> str:
        return result_html(self, self.table.sort_values(["folds", "score"], ascending=False))


def tune(
    estimator: BaseEstimator,
    X: Matrix,
    Y: Matrix,
    *,
    grid: Grid | Sequence[Grid] | None = None,
    full: bool = False,
    seed: int = 0,
    groups: ArrayLike | None = None,
    progress: Progress | None = None,
    metric: str = PRECISION,
) -> Tuning:
    """Find the arguments with the best average precision on rows held out from X (n, d) and Y (n, c).

    Every candidate runs on the first of three folds, and ever fewer of the best go on to the next ones. With fewer than
    600 rows, the folds are drawn three times. Candidates are compared as by an estimator's ``score``. For the certified
    solver, those that are provably equal or collapsed are skipped, and each fit starts from the one before.

    Args:
        estimator: Gives the method, and the arguments that are not searched. It is left unchanged. It may be a
            pipeline, whose arguments are named ``step__argument``, or with ``grid`` a scikit-learn classifier.
        X: (n, d) training rows only, as an array, a sparse matrix or a DataFrame.
        Y: (n, c) or (n,) their labels.
        grid: The values to try for each argument, or several such grids. By default, a subgrid of the method's.
        full: Whether that default is the whole published grid.
        seed: Draws the folds.
        groups: (n,) a key for each row. Rows of one key stay in one fold, and so do twins. By default, the group column
            of ``Dataset.features``.
        progress: Gets the share of the work that is done, after each fit.
        metric: "auc" compares the candidates by the AUC instead, which suits rare labels.
    """
    if metric not in (PRECISION, AUC):
        raise ValueError(f"metric must be {PRECISION!r} or {AUC!r}, not {metric!r}.")
    X = indexable(X)[0] if sparse.issparse(X) or isinstance(X, pd.DataFrame | pd.Series) else np.asarray(X)
    groups = carried_groups(X) if groups is None else groups
    Y, _ = label_matrix(Y, X.shape[0])
    if len(Y) < FOLDS:
        raise DataError(f"{len(Y)} training rows are too few to tune on. Give at least {FOLDS}.")
    offered = candidates(estimator, Y.shape[1], grid, full=full)
    tried = worth_fitting(estimator, offered, X, Y)
    skipped = len(offered) - len(tried)
    if len(tried) == 1:
        return Tuning(tried[0], math.nan, pd.DataFrame(tried).assign(score=math.nan, folds=0), skipped)

    rng, repeats = np.random.default_rng([seed, 4]), REPEATS if len(Y) < FEW_ROWS else 1
    folds = held_out_folds(X, groups, repeats, rng)
    sizes = _survivor_counts(len(tried), len(folds))
    results = np.full((len(tried), len(folds)), np.nan)
    ranking = np.arange(len(tried))
    for fold, (held_out, size) in enumerate(zip(folds, sizes, strict=True)):
        survivors = np.sort(ranking[:size])  # sorted, to keep neighbours on the path
        path = held_out_outputs(estimator, [tried[place] for place in survivors], X, Y, held_out, groups)
        for place, outputs in zip(survivors, path, strict=True):
            results[place, fold] = tuning_metric(Y[held_out], *outputs, metric=metric)
            if progress:
                progress(np.isfinite(results).sum() / sum(sizes))
        ranking = survivors[np.argsort(-np.nanmean(results[survivors], axis=1), kind="stable")]
    means = np.nanmean(results, axis=1)
    table = pd.DataFrame(tried).assign(score=means, folds=np.isfinite(results).sum(axis=1))
    return Tuning(tried[ranking[0]], float(means[ranking[0]]), table, skipped)


def _survivor_counts(n_candidates: int, n_folds: int) -> list[int]:
    """How many candidates run on each fold."""
    shrinking = (math.ceil(n_candidates * share) for share in np.geomspace(1, FINAL_SHARE, n_folds))
    return [min(n_candidates, max(size, MIN_SURVIVORS)) for size in shrinking]
