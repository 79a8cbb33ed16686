"""Quick, uncertified fits at one setting after another, for telling which of them predict well."""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certified import cold_start
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.solvers.state import SolverState

COLD_STEPS, WARM_STEPS = 20, 16  # with 10, a fit to texts lacks up to a quarter of its words


class RoughPath:
    """A few of the certified solver's iterations from the last fit, without its bounds, which would cost as much."""

    def __init__(self, problem: Problem, cold_steps: int = COLD_STEPS) -> None:
        self._problem, self._cold_steps = problem, cold_steps
        self._state: SolverState | None = None

    def fit(self, parameters: Parameters) -> tuple[Floats, Floats]:
        """W + M (d, c), which is exactly sparse, and the intercept (c,)."""
        problem = self._problem
        splitting = Splitting(problem, parameters, self._state or cold_start(problem, parameters))
        for _ in range(WARM_STEPS if self._state else self._cold_steps):
            splitting.step()
        self._state = state = splitting.state()
        Q = np.zeros((problem.X.shape[1], problem.Y.shape[1]))
        Q[state.features.varying] = state.W + state.M
        return Q, state.b - state.features.mean @ (state.W + state.M)
