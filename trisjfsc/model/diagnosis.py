"""Why a fit collapsed or left a heatmap empty. Each cause is put to the test of a solve without it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import GRID, Parameters, mid_band, snap
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms
from trisjfsc.model.solvers.dispatch import solve
from trisjfsc.model.suggestion import FLAT, ignores_features, useful_agreement, useful_price

Solver: TypeAlias = Callable[[Parameters], Iterate]

CAUSES = {
    "lambda1": "λ₁ is so low that changing the given labels costs less than predicting them.",
    "lambda2": "λ₂ is so high that neighbours outweigh each row's own labels, until all rows agree.",
    "mu1": "μ₁ and μ₂ are so high that no feature is worth its price.",
}
LOWEST_PRICE = 0.1  # of `useful_price`: the weakest μ that a remedy tries


@dataclass(frozen=True)
class Finding:
    """Something to tell about a fit.

    Attributes:
        kind: "collapsed", "no shared" or "no specific".
        message: The cause, in words.
        parameter: The parameter that is most to blame, if any is.
        remedy: Parameters at which a solve showed the finding gone; None if none were found.
    """

    kind: str
    message: str
    parameter: str | None
    remedy: Parameters | None = None


def diagnose(
    problem: Problem, parameters: Parameters, fit: Iterate, *, solver: Solver | None = None, mu_unit: float = 1.0
) -> list[Finding]:
    """Why W or M is empty, or the model has collapsed, with parameters that cure it.

    Args:
        fit: The problem's solution at these parameters.
        solver: Solves the problem at other parameters; by default, the certified solver.
        mu_unit: A remedy's μ are values of the sliders' grid, times this.
    """
    solver = solver or partial(solve, problem)
    if ignores_features(problem, fit):
        return [_collapse(problem, parameters, solver, mu_unit)]
    n_labels = problem.Y.shape[1]
    if n_labels == 1:
        return [Finding("no specific", "With one label, shared and specific features are the same thing.", None)]
    low, high = parameters.band(n_labels)
    if not fit.M.any():
        kind, moved, why = "no specific", "mu2", "M is empty: sharing a feature is {} cheaper than single cells"
        rule = "μ₁ ≤ μ₂" if parameters.mu1 <= low else ""
    elif not fit.W.any():
        kind, moved, why = "no shared", "mu1", "W is empty: single cells are {} cheaper than sharing a feature"
        rule = "μ₁ ≥ √c·μ₂" if parameters.mu1 >= high else ""
    else:
        return []
    remedy = _bisect_band(problem, parameters, moved, solver, mu_unit)
    message = f"{why.format('always')}, since {rule}." if rule else f"{why.format('here')}."
    return [Finding(kind, message if remedy else f"{message} No step in the band filled both.", moved, remedy)]


def _bisect_band(
    problem: Problem, parameters: Parameters, moved: str, solver: Solver, mu_unit: float
) -> Parameters | None:
    """The parameters with "mu1" or "mu2" at a step where W and M both have weights, found by bisection; or None."""
    steps = (replace(parameters, **{moved: value * mu_unit}) for value in GRID)
    inside = [step for step in steps if (band := step.band(problem.Y.shape[1]))[0] < step.mu1 < band[1]]
    inside.sort(key=lambda step: step.mu1 / step.mu2)  # from W's side to M's
    while inside:
        middle = len(inside) // 2
        fit = solver(inside[middle])
        if fit.W.any() and fit.M.any() and not ignores_features(problem, fit):
            return inside[middle]
        inside = inside[middle + 1 :] if fit.W.any() else inside[:middle]
    return None


def _collapse(problem: Problem, parameters: Parameters, solver: Solver, mu_unit: float) -> Finding:
    for causes, cure in _cures(problem, parameters, mu_unit):
        if not ignores_features(problem, solver(cure)):
            return Finding("collapsed", " ".join(CAUSES[cause] for cause in causes), causes[0], cure)
    alike = float(np.mean(norms(problem.on_known(problem.labels - problem.median_model.center)) < FLAT))
    cause = (
        f"{alike:.0%} of the rows have one and the same label set, and the loss treats the rest as outliers."
        if alike > 0.5
        else "The features say too little about these labels."
    )
    return Finding("collapsed", f"{cause} Weaker parameters were tried, and collapse too.", None)


def _cures(problem: Problem, parameters: Parameters, mu_unit: float) -> Iterator[tuple[list[str], Parameters]]:
    """Changes that may end a collapse, each with the causes that it removes: single causes first."""

    def cheaper(start: Parameters, share: float = 1.0) -> Parameters:
        price = share * useful_price(problem) * min(1, start.lambda1) / mu_unit
        mu1, mu2 = (snap(each) * mu_unit for each in (price, mid_band(price, problem.Y.shape[1])))
        return replace(start, mu1=min(start.mu1, mu1), mu2=min(start.mu2, mu2))

    def looser(start: Parameters) -> Parameters:
        return replace(start, lambda2=min(start.lambda2, useful_agreement(problem, start.lambda1)))

    trusting = replace(parameters, lambda1=max(parameters.lambda1, 1))
    tried = {parameters}
    for cure in (
        trusting,
        looser(parameters),
        cheaper(parameters),
        looser(trusting),
        cheaper(trusting),
        cheaper(looser(trusting)),
        cheaper(replace(trusting, lambda2=0), LOWEST_PRICE),
    ):
        if cure not in tried:
            tried.add(cure)
            moved = {name for name, value in vars(cure).items() if value != getattr(parameters, name)}
            yield [cause for cause in CAUSES if cause in moved or (cause == "mu1" and "mu2" in moved)], cure
