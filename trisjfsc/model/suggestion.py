"""Parameters that suit the data."""

import math

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import GRID, Parameters, mid_band, snap
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms
from trisjfsc.model.solvers.dispatch import solve

FLAT = 0.01  # scores that vary by less than this tell no rows apart
CHANCE_SHARE = 0.6  # of the gradient that a feature has by chance
STRONGEST_SHARE = 0.2  # of the strongest feature's gradient
EDGE_LOAD = 0.16  # λ2 times the mean degree: well short of 1, where neighbours outweigh a row's own labels


def rough_solve(problem: Problem, parameters: Parameters, start: Iterate | None = None) -> Iterate:
    """A quick fit, near enough to the optimum to show which kinds of features are selected."""
    return solve(problem, parameters, tol=5e-3, max_iter=150, start=start)


def ignores_features(problem: Problem, fit: Iterate) -> bool:
    """Whether the fit gives every training row all but the same scores."""
    X = problem.features
    return bool(np.ptp(X.times((fit.W + fit.M)[X.varying]), axis=0).max() < FLAT)


def strongest_gradient(problem: Problem) -> float:
    """The μ1 below which, at λ1 = 1 and without the graph, the first shared feature is selected."""
    return float(norms(problem.median_model.feature_gradient).max(initial=0))


def strongest_cell_gradient(problem: Problem) -> float:
    """The same for μ2, and the first specific cell."""
    return float(np.abs(problem.median_model.feature_gradient).max(initial=0))


def useful_price(problem: Problem) -> float:
    """A μ1 at which, with λ1 = 1, features are worth selecting."""
    # A feature is selected when its gradient exceeds μ. An unrelated one has about its column's length.
    chance = math.sqrt(np.median(problem.features.squares)) if problem.features.shape[1] else 1.0
    return min(CHANCE_SHARE * chance, STRONGEST_SHARE * strongest_gradient(problem))


def useful_agreement(problem: Problem, lambda1: float = 1.0) -> float:
    """A λ2 of the grid at which neighbours have a say, and do not outweigh a row's own labels."""
    return snap(EDGE_LOAD * min(1, lambda1) / max(problem.graph.degrees.mean(), 1))


def suggest(problem: Problem) -> Parameters:
    """Slider values, from the data alone, at which a trial fit selects features, of both kinds if it can.

    Where nearly all rows share one label set, the optimum ignores the features at every setting. The weakest
    setting is returned then; `ignores_features` tells.
    """
    n_labels = problem.Y.shape[1]
    mu1, lambda2 = snap(useful_price(problem)), useful_agreement(problem)
    while True:
        parameters = Parameters(mu1, snap(mid_band(mu1, n_labels)), 1.0, lambda2)
        fit = rough_solve(problem, parameters)
        if not ignores_features(problem, fit):
            return _with_both_kinds(problem, parameters, fit)
        if mu1 == GRID[0]:
            return parameters
        mu1, lambda2 = snap(mu1 / 6), 0.0


def _with_both_kinds(problem: Problem, parameters: Parameters, fit: Iterate) -> Parameters:
    """Move μ2 through the band, towards the empty heatmap's side."""
    step = -1 if fit.W.any() else 1
    tried = parameters
    for _ in range(4):
        place = GRID.index(tried.mu2) + step
        if (fit.W.any() and fit.M.any()) or not 0 <= place < len(GRID):
            break
        tried = Parameters(tried.mu1, GRID[place], tried.lambda1, tried.lambda2)
        fit = rough_solve(problem, tried, fit)
    return tried if fit.W.any() and fit.M.any() and not ignores_features(problem, fit) else parameters
