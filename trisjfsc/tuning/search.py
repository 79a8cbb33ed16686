"""Choosing any method's settings by a race over folds of the training rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Floats
from trisjfsc.metrics import evaluate
from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.tuning.candidates import candidates
from trisjfsc.tuning.fits import Setting, scores_along, worth_fitting

FOLDS = 3
FEW_ROWS, REPEATS = 600, 3  # on fewer rows, one set of folds picks by luck, so several are drawn
FINAL_SHARE = 1 / 9  # of the settings, which run on every fold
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

    Every setting runs on the first fold, and ever fewer of the best go on to the next ones.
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

    rng, repeats = np.random.default_rng([seed, 4]), REPEATS if len(Y) < FEW_ROWS else 1
    draws = [rng.permutation(len(Y)) % FOLDS for _ in range(repeats)]
    folds = [draw == fold for draw in draws for fold in range(FOLDS)]
    sizes = _field_sizes(len(settings), len(folds))
    results = np.full((len(settings), len(folds)), np.nan)
    ranking = np.arange(len(settings))
    for fold, (held_out, size) in enumerate(zip(folds, sizes, strict=True)):
        field = np.sort(ranking[:size])  # sorted, to keep neighbours on the path
        path = scores_along(estimator, [settings[place] for place in field], X, Y, held_out)
        for place, scores in zip(field, path, strict=True):
            results[place, fold] = _merit(Y[held_out], scores, estimator.threshold)
            if progress:
                progress(np.isfinite(results).sum() / sum(sizes))
        ranking = field[np.argsort(-np.nanmean(results[field], axis=1), kind="stable")]
    means = np.nanmean(results, axis=1)
    table = pd.DataFrame(settings).assign(score=means, folds=np.isfinite(results).sum(axis=1))
    return Tuning(settings[ranking[0]], float(means[ranking[0]]), table, skipped)


def _field_sizes(n_settings: int, n_folds: int) -> list[int]:
    """How many settings run on each fold."""
    shrinking = (math.ceil(n_settings * share) for share in np.geomspace(1, FINAL_SHARE, n_folds))
    return [min(n_settings, max(size, MIN_SURVIVORS)) for size in shrinking]


def _merit(Y: Floats, scores: Floats, threshold: float) -> float:
    metrics = evaluate(Y, scores, scores >= threshold)
    precision = metrics["average_precision"]
    return 1 - metrics["hamming_loss"] if math.isnan(precision) else precision
