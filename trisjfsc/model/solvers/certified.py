"""The certified solver: iterate, and now and then bracket the optimum between an answer and a lower bound."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.bounds import Bracket
from trisjfsc.model.solvers.collapse import collapse_bound, collapsed_model
from trisjfsc.model.solvers.splitting import Duals, Point, Splitting, Steps

FIRST_CHECK = 30  # a check costs about ten iterations, and few cold solves end sooner
WARM_CHECK = 10
THOROUGH_FROM = 100
GLIMPSES = (1, 2, 3, 5, 7, 10, 14, 20)  # the early iterations that a watcher is shown
GLIMPSE_SECONDS = 1.0  # and the longest that a watcher waits


def certified_iterates(
    problem: Problem, parameters: Parameters, tol: float, max_iter: int, start: Iterate | None, watched: bool
) -> Iterator[Iterate]:
    """The best answer and bound at each check, until their gap is at most ``tol``."""
    started = reported = time.perf_counter()
    collapsed = collapsed_model(problem, parameters)
    bracket = Bracket(problem, parameters, tol, collapsed, collapse_bound(problem, parameters))
    yield replace(
        collapsed,
        seconds=time.perf_counter() - started,
        lower_bound=bracket.bound,
        converged=bracket.is_closed,
    )
    if bracket.is_closed:
        return
    warm = start and start.state
    splitting = Splitting(problem, parameters, step_sizes(parameters, problem.Y.shape[1]), warm or cold_start(problem))
    shown, check = bracket, WARM_CHECK if warm else FIRST_CHECK
    for iteration in range(1, max_iter + 1):
        splitting.step()
        if iteration in (check, max_iter):
            point, check = splitting.point(), iteration + min(max(iteration // 5, 10), 50)
            bracket.narrow(point, thorough=iteration >= THOROUGH_FROM)
            shown = bracket
        elif watched and (iteration in GLIMPSES or time.perf_counter() - reported > GLIMPSE_SECONDS):
            point = splitting.point()
            shown = shown.glimpse(point)  # a copy, so that watching changes nothing
        else:
            continue
        yield replace(
            shown.best,
            iteration=iteration,
            seconds=time.perf_counter() - started,
            lower_bound=shown.bound,
            converged=bracket.is_closed,
            state=point,
        )
        if bracket.is_closed:
            return
        reported = time.perf_counter()


def unpenalised_iterates(
    problem: Problem, parameters: Parameters, tol: float, max_iter: int, watched: bool
) -> Iterator[Iterate]:
    """With μ1 or μ2 at zero, weights are free and only the features' span counts. Its best basis is used."""
    whitened, mean, basis = problem.whitened
    for latest in certified_iterates(whitened, parameters, tol, max_iter, None, watched):
        W, M = basis @ latest.W, basis @ latest.M
        yield replace(latest, W=W, M=M, intercept=latest.intercept - mean @ (W + M), state=None)


def step_sizes(parameters: Parameters, n_labels: int) -> Steps:
    """Each in proportion to the size that its block's duals can reach. Adapting them on the way is slower."""
    force = min(1.0, parameters.lambda1)
    price = min(parameters.mu1, parameters.mu2 * math.sqrt(n_labels) / 2, 10 * force)
    return Steps(2.5 * force, 2.5 * force, min(parameters.lambda2, force), 5 * max(price, 1e-3 * force))


def cold_start(problem: Problem) -> Point:
    (n, d), c = problem.features.shape, problem.Y.shape[1]
    rows, weights = np.zeros((n, c)), np.zeros((d, c))
    duals = Duals(rows, rows, rows[:0], weights)
    return Point(weights, weights, problem.frequencies, rows, duals, rows, rows, np.zeros(0, dtype=int))
