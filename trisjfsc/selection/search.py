"""Choosing any method's settings by a race over folds of the training rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.arrays import Floats
from trisjfsc.data import DataError
from trisjfsc.metrics import evaluate
from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.selection.search_fits import Setting, scores_along, worth_fitting
from trisjfsc.selection.search_space import candidates

FOLDS = 3
SURVIVING_SHARE = 1 / 3
MIN_SURVIVORS = 4  # one fold is too noisy to tell the best few apart


@dataclass(frozen=True, eq=False)
class Tuning:
    """What a search found.

    Attributes
    ----------
    best : The winning arguments, for ``estimator.set_params``.
    score : Their mean validation score; NaN if there was nothing to choose.
    table : One row for each setting that ran: its arguments, its mean ``score``, and its number of ``folds``.
    skipped : How many settings were provably collapsed, or equal to another.
    """

    best: Setting
    score: float
    table: pd.DataFrame
    skipped: int


def tune(
    estimator: MultiLabelEstimator,
    X: Floats,
    Y: Floats,
    *,
    grid: Grid | Sequence[Grid] | None = None,
    full: bool = False,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Tuning:
    """Find the settings with the best average precision on rows held out from X (n, d) and Y (n, c).

    Every setting runs on the first of three folds, and the best third go on to each next one.
    Where no row can be ranked, as with one label, the share of right cells decides.

    Parameters
    ----------
    estimator : Gives the method, and the arguments that are not searched. It is left unchanged.
    X, Y : Training rows only.
    grid : The values to try for each argument, or several such grids. By default, a subgrid of the method's.
    full : Whether that default is the whole published grid.
    seed : Draws the folds.
    progress : Gets the share of the work that is done, after each fit.
    """
    if len(Y) < FOLDS:
        raise DataError(f"{len(Y)} training rows are too few to choose settings on. Give at least {FOLDS}.")
    offered = candidates(estimator, Y.shape[1], grid, full=full)
    settings = worth_fitting(estimator, offered, X, Y)
    skipped = len(offered) - len(settings)
    if len(settings) == 1:
        return Tuning(settings[0], math.nan, pd.DataFrame(settings).assign(score=math.nan, folds=0), skipped)

    fold_of = np.random.default_rng([seed, 4]).permutation(len(Y)) % FOLDS
    sizes = _field_sizes(len(settings))
    results = np.full((len(settings), FOLDS), np.nan)
    ranking = np.arange(len(settings))
    for fold, size in enumerate(sizes):
        field, held_out = np.sort(ranking[:size]), fold_of == fold  # sorted, to keep neighbours on the path
        path = scores_along(estimator, [settings[place] for place in field], X, Y, held_out)
        for place, scores in zip(field, path, strict=True):
            results[place, fold] = _merit(Y[held_out], scores, estimator.threshold)
            if progress:
                progress(np.isfinite(results).sum() / sum(sizes))
        ranking = field[np.argsort(-np.nanmean(results[field], axis=1), kind="stable")]
    means = np.nanmean(results, axis=1)
    table = pd.DataFrame(settings).assign(score=means, folds=np.isfinite(results).sum(axis=1))
    return Tuning(settings[ranking[0]], float(means[ranking[0]]), table, skipped)


def _field_sizes(n_settings: int) -> list[int]:
    """How many settings run on each fold."""
    shrinking = (math.ceil(n_settings * SURVIVING_SHARE**fold) for fold in range(FOLDS))
    return [min(n_settings, max(size, MIN_SURVIVORS)) for size in shrinking]


def _merit(Y: Floats, scores: Floats, threshold: float) -> float:
    metrics = evaluate(Y, scores, scores >= threshold)
    precision = metrics["average_precision"]
    return 1 - metrics["hamming_loss"] if math.isnan(precision) else precision
