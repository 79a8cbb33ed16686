"""Quick, uncertified fits at one setting after another, for telling which of them predict well."""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certified import cold_start
from trisjfsc.model.solvers.splitting import Splitting
from trisjfsc.model.solvers.step_sizes import step_sizes

COLD_STEPS, WARM_STEPS = 20, 10


class RoughPath:
    """A few of the certified solver's iterations from the last fit, without its bounds, which would cost as much."""

    def __init__(self, problem: Problem, cold_steps: int = COLD_STEPS) -> None:
        self._problem, self._state, self._steps = problem, cold_start(problem), cold_steps

    def fit(self, parameters: Parameters) -> tuple[Floats, Floats]:
        """W + M (d, c), which is exactly sparse, and the intercept (c,)."""
        problem = self._problem
        Q = np.zeros((problem.X.shape[1], problem.Y.shape[1]))
        if len(problem.features.varying):
            splitting = Splitting(problem, parameters, step_sizes(problem, parameters), self._state)
            for _ in range(self._steps):
                splitting.step()
            self._state, self._steps = splitting.state(), WARM_STEPS
            Q[problem.features.varying] = self._state.W + self._state.M
        return Q, self._state.b - problem.features.mean @ Q[problem.features.varying]
