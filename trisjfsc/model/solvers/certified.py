"""The certified solver: iterate, and now and then bound the optimum from above and below. See docs/solver.md."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.bounds import Bounds
from trisjfsc.model.solvers.collapse import collapse_bound, collapsed_model
from trisjfsc.model.solvers.splitting import SolverState, Splitting, StepSizes

# When to check the gap. A check costs about ten iterations.
FIRST_CHECK = 30  # few cold solves end sooner
WARM_CHECK = 10  # a warm one may
CHECKS_A_DOUBLING = 5  # later checks are a fifth of the iterations apart, so a solve overshoots by at most that
LEAST_INTERVAL, LONGEST_INTERVAL = 10, 50  # so checks take between a half and a sixth of the time
THOROUGH_FROM = 100  # a solve that lasts this long is near collapse, as a rule, where the costly bounds pay

# When a watched solve reports between its checks.
EARLY_REPORTS = (1, 2, 4, 8, 16)  # each costs about two iterations, and the objective falls fastest at first
REPORT_SECONDS = 1.0  # the most processor time between two reports

# A step size is a dual's size over its residual's. The factors are empirical: `benchmarks.speed grid` tests them.
ROW_STEP = 2.5  # a row's residual is about 0.4 long
PENALTY_STEP = 5.0  # and a row of Q about 0.2
PENALTY_RANGE = (1e-3, 10.0)  # of U4's size over U1's: it keeps the ridge system regular, and Q free to move


def certified_iterates(
    problem: Problem, parameters: Parameters, tol: float, max_iter: int, start: Iterate | None, watched: bool
) -> Iterator[Iterate]:
    """The best answer and bound at each check, until their gap is at most ``tol``. `iterate` has the arguments."""
    collapsed = collapsed_model(problem, parameters)
    bounds = Bounds(problem, parameters, tol, collapsed, collapse_bound(problem, parameters))
    yield replace(collapsed, lower_bound=bounds.dual, converged=bounds.within_tol)
    if bounds.within_tol:
        return
    reported, warm = time.thread_time(), start and start.state
    splitting = Splitting(problem, parameters, step_sizes(problem, parameters), warm or cold_start(problem))
    shown, check = bounds, WARM_CHECK if warm else FIRST_CHECK
    for iteration in range(1, max_iter + 1):
        splitting.step()
        if iteration in (check, max_iter):
            state = splitting.state()
            bounds.tighten(state, thorough=iteration >= THOROUGH_FROM)
            shown = bounds
            check = iteration + min(max(iteration // CHECKS_A_DOUBLING, LEAST_INTERVAL), LONGEST_INTERVAL)
        elif watched and (iteration in EARLY_REPORTS or time.thread_time() - reported > REPORT_SECONDS):
            state = splitting.state()
            shown = shown.roughly_tightened(state)  # a copy, so that watching changes nothing
        else:
            continue
        yield replace(shown.best, iteration=iteration, lower_bound=shown.dual, converged=bounds.within_tol, state=state)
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


def step_sizes(problem: Problem, parameters: Parameters) -> StepSizes:
    """Each in proportion to the size that its block's duals can reach. Adapting them on the way is slower."""
    # U1 = U2 but for the edges, so the smaller of their balls limits both.
    row_dual = min(1.0, parameters.lambda1) * problem.weights.mean
    # A row of U4 lies in the ball, and reaches about half-way to a corner of the box.
    penalty_dual = min(parameters.mu1, parameters.band(problem.Y.shape[1])[1] / 2)
    least, most = (share * row_dual for share in PENALTY_RANGE)
    return StepSizes(
        sigma1=ROW_STEP * row_dual,
        sigma2=ROW_STEP * row_dual,
        sigma3=min(parameters.lambda2, row_dual),
        sigma4=PENALTY_STEP * min(max(penalty_dual, least), most),
    )


def cold_start(problem: Problem) -> SolverState:
    """The labels' frequencies as b, and zeros for all else."""
    (n, d), c = problem.features.shape, problem.Y.shape[1]
    by_row, by_feature = np.zeros((n, c)), np.zeros((d, c))
    return SolverState(
        W=by_feature,
        M=by_feature,
        b=problem.frequencies,
        Z=by_row,
        U1=by_row,
        U2=by_row,
        U3=np.zeros((0, c)),
        U4=by_feature,
        loss_residual=by_row,
        fidelity_residual=by_row,
        fused_edges=np.zeros(0, dtype=int),
    )
