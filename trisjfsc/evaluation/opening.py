"""The settings at which a data set opens: the sparsest that validate within noise of the best.

Only the clean training rows have a say, so the setting need not suit noisy ones.

1. λ₁ is 1, λ₂ is 0.16 over the graph's mean degree, and μ₂ is μ₁ / c^¼: the middle of the band in which both
   heatmaps can fill.
2. μ₁ starts at 0.6 of an unrelated feature's gradient, or at a fifth of the strongest if that is less. It rises along
   the slider until it is two standard errors worse than the best.
3. Each step is fitted roughly on three folds, which keep groups whole. The fits leave out the graph, and use the 300
   features that covary most with the fold's training labels.
4. A step is within noise if it is within one paired standard error of the best, both in average precision and in the
   AUC of the tags. Of those steps, the one with the fewest features is taken. A step that uses most of the 300 is
   taken only if the others are two standard errors worse.
5. If no step's AUC is three standard errors above chance, nothing is selected.

A sparse setting that predicts well is no proof that each feature matters. The decoy test is for that.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.twins import group_folds
from trisjfsc.evaluation.trial import Trial
from trisjfsc.metrics import AUC, PRECISION, by_case
from trisjfsc.model import Parameters, Problem, rescale
from trisjfsc.model.diagnosis import LOWEST_PRICE, diagnose
from trisjfsc.model.parameters import GRID, mid_band, snap
from trisjfsc.model.proximal import TINY, norms
from trisjfsc.model.rare_labels import BALANCED, EQUAL, needs_weights
from trisjfsc.model.solvers.rough_path import RoughPath
from trisjfsc.model.suggestion import (
    FLAT,
    ignores_features,
    rough_solve,
    strongest_cell_gradient,
    strongest_gradient,
    useful_agreement,
    useful_price,
)
from trisjfsc.tuning.splits import FOLDS

# In standard errors of a paired difference.
WITHIN_NOISE, CLEARLY_WORSE, BEYOND_CHANCE = 1.0, 2.0, 3.0
SCREENED = 300  # features that a fold's fits may use, so that wide data opens quickly
CROWDED = 0.75  # of those: a fit that uses more says little of the far larger model that all features would give
QUICK_WORK = 3e6  # rows × features × labels up to which a trial solve does not delay the first picture


def opening_weights(clean: Trial) -> str:
    return BALANCED if needs_weights(clean.Y_train) else EQUAL


def opening_parameters(clean: Trial, problem: Problem) -> Parameters:
    """The sparsest parameters that validate within noise of the best, on folds of the training rows (``problem``).

    If none ranks the rows better than chance, those that select nothing; `selects_nothing` tells.
    """
    price, lambda2 = _validated_price(clean, problem), useful_agreement(problem)
    parameters = replace(_priced(price or _forbidding_price(problem), problem), lambda2=lambda2)
    if price is None or problem.X.size * problem.Y.shape[1] > QUICK_WORK:
        return parameters
    # The folds have no graph, which can tip a weak fit into collapse.
    roughly = partial(rough_solve, problem)
    if not ignores_features(problem, fit := roughly(parameters)):
        return parameters
    return diagnose(problem, parameters, fit, solver=roughly)[0].remedy or parameters


def selects_nothing(problem: Problem, opening: Parameters) -> bool:
    """Whether `opening_parameters` found no selection that beats chance."""
    return opening.mu1 >= _forbidding_price(problem)


@dataclass(frozen=True, eq=False)
class _Validation:
    """How one price did on the folds' held-out rows."""

    precision: Floats  # of each row's ranking of the labels
    auc: Floats  # each row's part in the labels' rankings of the rows
    n_features: int  # summed over the folds

    def shortfall(self, others: list["_Validation"]) -> float:
        """The standard errors by which it falls short of the best, in the worse of the two measures.

        Precision alone is blind to a feature that moves all of a row's scores together.
        """
        precision = max((each.precision for each in others), key=np.sum) - self.precision
        auc = max((each.auc for each in others), key=np.sum) - self.auc
        return max(_standard_errors(precision), _auc_standard_errors(auc))


class _Fold:
    """Rough fits without the held-out rows and without the graph, each begun from the last."""

    def __init__(self, whole: Problem, held_out: Bools) -> None:
        weights = whole.weights.values * ~held_out
        centred = whole.on_known(whole.labels - weights @ whole.labels / weights.sum())
        columns = np.sort(np.argsort(-norms(whole.X.T @ (weights[:, None] * centred)), kind="stable")[:SCREENED])
        X = whole.X[:, columns]
        kept_weights = None if whole.weights.are_equal else weights[~held_out]
        self._path = RoughPath(Problem(X[~held_out], whole.Y[~held_out], sample_weight=kept_weights))
        self._X, self._Y, self._n_rows = X[held_out], whole.Y[held_out], len(whole.Y)

    def validate(self, parameters: Parameters) -> _Validation:
        Q, intercept = self._path.fit(rescale(parameters, self._n_rows, self._n_rows - len(self._Y)))
        if np.ptp(self._X @ Q, axis=0).max() < FLAT:
            Q[:] = 0
        scores = self._X @ Q + intercept
        return _Validation(by_case(self._Y, scores, PRECISION), _auc_by_row(self._Y, scores), int(Q.any(axis=1).sum()))


def _validated_price(clean: Trial, problem: Problem) -> float | None:
    """μ1, from a walk up the sliders' steps that starts where useless features still get in."""
    groups = np.arange(len(problem.Y)) if clean.train_groups is None else clean.train_groups
    places = group_folds(groups, FOLDS, np.random.default_rng([clean.seed, 7]))
    if len(np.unique(places)) < 2:
        return None
    folds = [_Fold(problem, places == place) for place in np.unique(places)]
    tried: dict[int, _Validation] = {}

    def validate(step: int) -> _Validation:
        parts = [fold.validate(_priced(GRID[step], problem)) for fold in folds]
        tried[step] = _Validation(
            np.concatenate([each.precision for each in parts]),
            np.concatenate([each.auc for each in parts]),
            sum(each.n_features for each in parts),
        )
        return tried[step]

    def sparsest() -> int:
        """Of equally sparse steps the lowest, whose weights are the least shrunk."""
        shortfalls = {step: max(each.shortfall([*tried.values()]), WITHIN_NOISE) for step, each in tried.items()}
        most = CROWDED * SCREENED * len(folds) if problem.X.shape[1] > SCREENED else math.inf
        shortfalls |= {
            step: max(shortfalls[step], CLEARLY_WORSE) for step, each in tried.items() if each.n_features > most
        }
        return min(tried, key=lambda step: (not tried[step].n_features, shortfalls[step], tried[step].n_features, step))

    step = GRID.index(snap(useful_price(problem)))
    if not validate(step).n_features:
        validate(step := GRID.index(snap(LOWEST_PRICE * GRID[step])))
    while step + 2 < len(GRID) and tried[step].n_features and tried[step].shortfall([*tried.values()]) < CLEARLY_WORSE:
        validate(step := step + 2)
    if max(_auc_standard_errors(each.auc) for each in tried.values()) < BEYOND_CHANCE:
        return None
    if (between := sparsest() + 1) < step:
        validate(between)
    return GRID[sparsest()]


def _priced(mu1: float, problem: Problem) -> Parameters:
    return Parameters(mu1, snap(mid_band(mu1, problem.Y.shape[1])), 1.0, 0.0)


def _forbidding_price(problem: Problem) -> float:
    """A μ1 at which neither a row of W nor a cell of M is worth its price, with room for the sliders' rounding."""
    strongest_cell = strongest_cell_gradient(problem)
    return snap(1.4 * max(strongest_gradient(problem), strongest_cell / mid_band(1, problem.Y.shape[1])))


def _auc_by_row(Y: Floats, scores: Floats) -> Floats:
    """(n,) each row's pairs of a present and an absent cell that are ranked rightly, beyond half (after DeLong)."""
    present, absent = (Y == 1).sum(axis=0), (Y == 0).sum(axis=0)
    cells = np.zeros(Y.shape)
    cells[(Y == 0) & (present > 0)] = by_case(1 - Y, -scores, AUC) - 0.5
    cells *= present / np.maximum(absent, 1)
    cells[(Y == 1) & (absent > 0)] = by_case(Y, scores, AUC) - 0.5
    return cells.sum(axis=1)


def _auc_standard_errors(by_row: Floats) -> float:
    return _standard_errors(by_row) / 2  # a pair counts in both of its rows


def _standard_errors(differences: Floats) -> float:
    """Their mean, in standard errors."""
    if len(differences) < 2:
        return 0.0
    return float(differences.mean() * math.sqrt(len(differences)) / max(differences.std(ddof=1), TINY))
