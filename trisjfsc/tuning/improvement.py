"""Whether a search finds arguments that are better than an estimator's own by more than chance."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.progress import Progress
from trisjfsc.metrics import PRECISION, tuning_metric
from trisjfsc.model.base import MultiLabelEstimator
from trisjfsc.tuning.candidates import as_grids, candidates
from trisjfsc.tuning.fits import Candidate, held_out_outputs
from trisjfsc.tuning.search import tune
from trisjfsc.tuning.splits import FOLDS, held_out_folds

REPEATS = 3  # draws of the folds on which the winner meets the present arguments
CONFIDENCE = 0.95  # one-sided
SEARCH_SHARE = 0.8  # of the work


@dataclass(frozen=True)
class Improvement:
    """The search's winner, and the mean metric of the present arguments and of the winner on new folds."""

    best: Candidate
    n_candidates: int
    before: float
    after: float
    margin: float  # the gain that chance between the folds explains

    @property
    def is_evident(self) -> bool:
        return self.after - self.before > self.margin


def improve(
    estimator: MultiLabelEstimator,
    X: Floats,
    Y: Floats,
    seed: int = 0,
    progress: Progress = float,
    groups: Ints | None = None,
    metric: str = PRECISION,
) -> Improvement:
    """Search the method's grid and its present arguments on training rows X (n, d) and Y (n, c).

    The winner of many is flattered by the folds that chose it, so it is measured again on new ones.
    """
    offered = candidates(estimator, Y.shape[1])
    present = {name: getattr(estimator, name) for name in offered[0]}
    grid = as_grids([present, *offered])
    best = tune(
        estimator,
        X,
        Y,
        grid=grid,
        seed=seed,
        groups=groups,
        metric=metric,
        progress=lambda done: progress(SEARCH_SHARE * done),
    ).best
    results = []
    for held_out in held_out_folds(X, groups, REPEATS, np.random.default_rng([seed, 5])):
        outputs = held_out_outputs(estimator, [present, best], X, Y, held_out, groups)
        results.append([tuning_metric(Y[held_out], *each, metric=metric) for each in outputs])
        progress(SEARCH_SHARE + (1 - SEARCH_SHARE) * len(results) / (REPEATS * FOLDS))
    before, after = np.transpose(results)
    # The folds share rows, so their variance gets Nadeau and Bengio's correction.
    variance = (after - before).var(ddof=1) * (1 / len(results) + 1 / (FOLDS - 1))
    margin = math.inf if best == present else float(stdtrit(len(results) - 1, CONFIDENCE)) * math.sqrt(variance)
    return Improvement(best, len(grid), float(before.mean()), float(after.mean()), margin)
