"""Quick, uncertified fits at one setting after another, for telling which of them predict well."""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certified import cold_start
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.solvers.state import SolverState

STEPS, MOST_ROUNDS = 8, 8  # between two looks at the weights, of which there are at least two
SETTLED = 0.1  # of the weights' size. A feature that has just become too dear fades steadily, and slowly


class RoughPath:
    """The certified solver's iteration from the last fit, until it slows. Its bounds would cost as much again."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._state: SolverState | None = None

    def fit(self, parameters: Parameters) -> tuple[Floats, Floats]:
        """W + M (d, c), which is exactly sparse, and the intercept (c,)."""
        problem, before = self._problem, None
        splitting = Splitting(problem, parameters, self._state or cold_start(problem, parameters))
        for _ in range(MOST_ROUNDS):
            for _ in range(STEPS):
                splitting.step()
            self._state = state = splitting.state()
            Q = np.zeros((problem.X.shape[1], problem.Y.shape[1]))
            Q[state.features.varying] = state.W + state.M
            if before is not None and np.linalg.norm(Q - before) <= SETTLED * np.linalg.norm(Q):
                break
            before = Q
        return Q, state.b - state.features.mean @ (state.W + state.M)
