"""One way in to both solvers."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.algorithm1 import RHO_GROWTH, paper_iterates
from trisjfsc.model.solvers.certified import certified_iterates, unpenalised_iterates

MAX_ITER = 3000


def iterate(
    problem: Problem,
    parameters: Parameters,
    solver: str = "certified",
    tol: float = 1e-3,
    max_iter: int = MAX_ITER,
    *,
    start: Iterate | None = None,
    watched: bool = False,
    rho_growth: float = RHO_GROWTH,
) -> Iterator[Iterate]:
    """A solver's answers so far. The last is the result; stop asking, and the solver stops.

    Args:
        solver: "certified", or "paper" for the paper's Algorithm 1.
        tol: The certified solver stops at this relative gap between objective and lower bound.
        start: The certified solver's result on the same rows and graph, to start from.
        watched: Whether the certified solver also reports between its checks. The result is the same.
        rho_growth: β, by which the paper's solver raises its penalty at each step.
    """
    if not (tol > 0 and max_iter >= 1 and rho_growth >= 1):
        raise ValueError("tol must be above 0, and max_iter and rho_growth at least 1.")
    if solver == "certified" and min(parameters.mu1, parameters.mu2) == 0:
        return _timed(unpenalised_iterates(problem, parameters, tol, max_iter, watched))
    if solver == "certified":
        return _timed(certified_iterates(problem, parameters, tol, max_iter, start, watched))
    if solver == "paper":
        return _timed(paper_iterates(problem, parameters, max_iter, rho_growth))
    raise ValueError(f"solver must be 'certified' or 'paper', not {solver!r}.")


def solve(problem: Problem, parameters: Parameters, solver: str = "certified", **options: Any) -> Iterate:
    """The last answer of `iterate`, which takes the same arguments."""
    return deque(iterate(problem, parameters, solver, **options), maxlen=1)[0]


def _timed(iterates: Iterator[Iterate]) -> Iterator[Iterate]:
    """Add the processor time. The clock stops between iterates: the caller may work then, or change threads."""
    seconds, resumed = 0.0, time.thread_time()
    for latest in iterates:
        seconds += time.thread_time() - resumed
        yield replace(latest, seconds=seconds)
        resumed = time.thread_time()
