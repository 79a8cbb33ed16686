"""Starting values that suit the data, and why a fit left a heatmap empty."""

import math
from dataclasses import dataclass

import numpy as np

from trisjfsc.model.grid import GRID, snap
from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms
from trisjfsc.model.solvers.dispatch import solve

FLAT = 0.01  # scores that vary by less than this tell no rows apart
CHANCE_SHARE = 0.6  # of the gradient that a feature has by chance
STRONGEST_SHARE = 0.2  # of the strongest feature's gradient
EDGE_LOAD = 0.16  # λ2 times the mean degree: well short of 1, where neighbours outweigh a row's own labels
SMOOTHING_LOAD = 0.8  # above this load, relative to λ1, the graph term is the likely cause of a collapse


@dataclass(frozen=True)
class Finding:
    """Something to tell about a fit, and the parameter to move, if one would help."""

    kind: str  # "collapsed", "no shared" or "no specific"
    message: str
    parameter: str | None


def ignores_features(problem: Problem, fit: Iterate) -> bool:
    """Whether the fit gives every training row all but the same scores."""
    return bool(np.ptp(fit.scores(problem.X), axis=0).max() < FLAT)


def suggest(problem: Problem) -> Parameters:
    """Slider values, from the data alone, at which a trial fit selects features, of both kinds if it can.

    Where nearly all rows share one label set, the optimum ignores the features at every setting. The weakest
    setting is returned then; `ignores_features` tells.
    """
    n_labels = problem.Y.shape[1]
    # A feature is selected when its gradient exceeds μ. An unrelated one has about its column's length.
    chance = math.sqrt(np.median(problem.features.squares)) if problem.features.shape[1] else 1.0
    strongest = norms(problem.median_model.feature_gradient).max(initial=0)
    mu1 = snap(min(CHANCE_SHARE * chance, STRONGEST_SHARE * strongest))
    lambda2 = snap(EDGE_LOAD / max(problem.graph.degrees.mean(), 1))
    while True:
        parameters = Parameters(mu1, snap(mu1 * n_labels**-0.25), 1.0, lambda2)
        fit = solve(problem, parameters, tol=5e-3, max_iter=150)
        if not ignores_features(problem, fit):
            return _with_both_kinds(problem, parameters, fit)
        if mu1 == GRID[0]:
            return parameters
        mu1, lambda2 = snap(mu1 / 6), 0.0


def diagnose(problem: Problem, parameters: Parameters, fit: Iterate) -> list[Finding]:
    """Why W or M is empty, or the model has collapsed, and which slider to move."""
    if ignores_features(problem, fit):
        return [_collapse(problem, parameters)]
    n_labels, mu1, mu2 = problem.Y.shape[1], parameters.mu1, parameters.mu2
    if n_labels == 1:
        return [Finding("no specific", "With one label, shared and specific features are the same thing.", None)]
    top = parameters.band(n_labels)[1]
    if not fit.M.any():
        why = (
            f"with μ₁ ≤ μ₂ ({mu1:g} ≤ {mu2:g}), sharing a feature is always"
            if mu1 <= mu2
            else "here, sharing a feature is"
        )
        return [Finding("no specific", f"M is empty: {why} cheaper. Lower **μ₂** below μ₁.", "mu2")]
    if not fit.W.any():
        why = (
            f"with μ₁ ≥ √c·μ₂ ({mu1:g} ≥ {top:.3g}), single cells are always"
            if mu1 >= top
            else "here, single cells are"
        )
        return [Finding("no shared", f"W is empty: {why} cheaper. Lower **μ₁** towards μ₂.", "mu1")]
    return []


def _with_both_kinds(problem: Problem, parameters: Parameters, fit: Iterate) -> Parameters:
    """Move μ2 through the band, towards the empty heatmap's side."""
    step = -1 if fit.W.any() else 1
    tried = parameters
    for _ in range(4):
        place = GRID.index(tried.mu2) + step
        if (fit.W.any() and fit.M.any()) or not 0 <= place < len(GRID):
            break
        tried = Parameters(tried.mu1, GRID[place], tried.lambda1, tried.lambda2)
        fit = solve(problem, tried, tol=5e-3, max_iter=150, start=fit)
    return tried if fit.W.any() and fit.M.any() and not ignores_features(problem, fit) else parameters


def _collapse(problem: Problem, parameters: Parameters) -> Finding:
    opening = "The model has collapsed: it ignores the features, and gives every row the same scores."
    gradient = min(1, parameters.lambda1) * problem.median_model.feature_gradient
    limits = norms(gradient).max(initial=0), np.abs(gradient).max(initial=0)
    alike = float(np.mean(norms(problem.on_known(problem.labels - problem.median_model.center)) < FLAT))
    if parameters.mu1 >= limits[0] and parameters.mu2 >= limits[1] and limits[1] > GRID[0]:
        advice = f"No feature is worth its price. Lower **μ₁** below {limits[0]:.2g}, or **μ₂** below {limits[1]:.2g}."
        return Finding("collapsed", f"{opening} {advice}", "mu1")
    if parameters.lambda2 and parameters.lambda2 * problem.graph.degrees.mean() > SMOOTHING_LOAD * parameters.lambda1:
        advice = "Neighbours outweigh each row's own labels, until all rows agree. Lower **λ₂**, or raise **λ₁**."
        return Finding("collapsed", f"{opening} {advice}", "lambda2")
    if alike > 0.5:
        advice = (
            f"{alike:.0%} of the rows have one and the same label set, and the loss treats the rest as outliers. "
            "Lower **μ₁** and **λ₂**. If that does not help, no setting will: use AutoTriSJFSC, or the paper's "
            "solver, which stops short of this optimum."
        )
        return Finding("collapsed", f"{opening} {advice}", "mu1")
    return Finding("collapsed", f"{opening} Features cost more than they gain. Lower **μ₁**, **μ₂** or **λ₂**.", "mu1")
