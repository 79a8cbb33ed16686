"""The certified solver: iterate, and now and then bound the optimum from both sides. See docs/methods/solver.md."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import ball_factors
from trisjfsc.model.solvers.bounds import Bounds
from trisjfsc.model.solvers.collapse import collapse_bound, collapsed_model, has_strong_edges
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.solvers.state import SINGLE, ScaledRows, SolverState

# When to check the gap. A check costs about seven iterations.
FIRST_CHECK = 20  # few cold solves end sooner
WARM_CHECK = 10  # a warm one may
INTERVAL_SHARES = (0.2, 0.6)  # of the iterations so far; the wider the gap, the larger
LEAST_INTERVAL, LONGEST_INTERVAL = 10, 50
THOROUGH_FROM = 100  # a solve that lasts this long is near collapse, as a rule, where the costly bounds pay

# When a watched solve reports between its checks.
EARLY_REPORTS = (1, 2, 4, 8, 16)  # each costs about two iterations, and the objective falls fastest at first
REPORT_SECONDS = 1.0  # the most processor time between two reports


def certified_iterates(
    problem: Problem, parameters: Parameters, tol: float, max_iter: int, start: Iterate | None, watched: bool
) -> Iterator[Iterate]:
    """The best answer and bound at each check, until their gap is at most ``tol``. `iterate` has the arguments."""
    collapsed = collapsed_model(problem, parameters)
    bounds = Bounds(problem, parameters, tol, collapsed, collapse_bound(problem, parameters))
    yield replace(collapsed, lower_bound=bounds.dual, converged=bounds.within_tol)
    if bounds.within_tol:
        return
    reported, warm = time.thread_time(), start.state if start else None
    splitting = Splitting(problem, parameters, warm or _start(problem, parameters))
    shown, check = bounds, WARM_CHECK if warm else FIRST_CHECK
    for iteration in range(1, max_iter + 1):
        splitting.step()
        if iteration in (check, max_iter):
            splitting.review()
            state = splitting.state()
            bounds.tighten(state, thorough=iteration >= THOROUGH_FROM)
            shown = bounds
            check = iteration + _interval(iteration, replace(bounds.best, lower_bound=bounds.dual).gap / tol)
        elif watched and (iteration in EARLY_REPORTS or time.thread_time() - reported > REPORT_SECONDS):
            state = splitting.state()
            shown = shown.roughly_tightened(state)  # a copy, so that watching changes nothing
        else:
            continue
        kept = state if bounds.within_tol or iteration == max_iter else None  # another step would overwrite it
        yield replace(shown.best, iteration=iteration, lower_bound=shown.dual, converged=bounds.within_tol, state=kept)
        if bounds.within_tol:
            return
        reported = time.thread_time()


def unpenalised_iterates(
    problem: Problem, parameters: Parameters, tol: float, max_iter: int, watched: bool
) -> Iterator[Iterate]:
    """With μ1 or μ2 at zero, Q is free and only the features' span counts. Its best basis is used."""
    whitened, mean, basis = problem.whitened
    for latest in certified_iterates(whitened, parameters, tol, max_iter, None, watched):
        W, M = basis @ latest.W, basis @ latest.M
        yield replace(latest, W=W, M=M, intercept=latest.intercept - mean @ (W + M), state=None)


def _interval(iteration: int, gap_over_tol: float) -> int:
    """The iterations until the next check: those that would close the gap if it fell with their 6th power."""
    share = np.clip(gap_over_tol ** (1 / 6) - 1, *INTERVAL_SHARES)
    return int(np.clip(share * iteration, LEAST_INTERVAL, LONGEST_INTERVAL))


def _start(problem: Problem, parameters: Parameters) -> SolverState:
    """With strong edges, the collapsed model and its flow, which would take the iteration hundreds of steps."""
    if not has_strong_edges(problem, parameters):
        return cold_start(problem, parameters)
    median, lambda1 = problem.median_model, parameters.lambda1
    U2 = ScaledRows(median.subgradient(), np.full(len(problem.Y), lambda1))
    U3 = ScaledRows(median.flow, -lambda1 * ball_factors(median.flow, parameters.lambda2 / lambda1))
    return replace(cold_start(problem, parameters), U1=ScaledRows.zeros(*problem.Y.shape), U2=U2, U3=U3)


def cold_start(problem: Problem, parameters: Parameters) -> SolverState:
    """The collapsed model, with the duals of (18) and no flow."""
    (n, d), c, median = problem.features.shape, problem.Y.shape[1], problem.median_model
    by_row, by_feature = ScaledRows.zeros(n, c), np.zeros((d, c))
    G = ScaledRows(median.subgradient().astype(SINGLE), np.full(n, min(1, parameters.lambda1), SINGLE))
    return SolverState(
        features=problem.features,
        W=by_feature,
        M=by_feature,
        b=median.center,
        Z=by_row.rows,
        U1=G,
        U2=G,
        U3=ScaledRows.zeros(0, c),
        U4=by_feature,
        loss_residual=by_row,
        fidelity_residual=by_row,
    )
