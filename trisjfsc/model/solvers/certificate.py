"""Lower bounds on the optimum, in double precision.

Take any U3, and any U1 whose columns sum to zero. Put U2 = U1 − SᵀU3 and U4 = −XᵀU1, and shrink all four until
their rows lie in the dual sets. Then −⟨U2, Y⟩ is at most the optimum. The shrinking is by the worst row, so
it pays to mend the solver's duals first.
"""

import math
from collections.abc import Iterator

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import TINY, into_ball, norms, squared_norms

# Where μ = 0, XᵀU1 must vanish, and rounding lets it do so only to this share of the duals' largest row.
ROUNDING = 1e-7


class Certificate:
    """Bounds from one choice of U3."""

    def __init__(self, problem: Problem, parameters: Parameters, U3: Floats) -> None:
        self._problem, self._parameters = problem, parameters
        self._graph_ratio = self._graph_cost = 0.0
        self.outflow = problem.graph.S.T @ U3 if len(U3) else np.zeros_like(problem.labels)
        if len(U3) and problem.quadratic_graph:
            stiffness = np.maximum(4 * parameters.lambda2 * problem.graph.similarities, TINY)
            self._graph_cost = float((squared_norms(U3) / stiffness).sum())
        elif len(U3):
            self._graph_ratio = math.sqrt(squared_norms(U3).max()) / parameters.lambda2

    def bound(self, U1: Floats) -> float:
        """The bound that U1 gives, once it is balanced."""
        U1 = self._balanced(U1)
        return self._value(U1, self._problem.features.transposed_times(U1))

    def mended_bounds(self, U1: Floats, U4: Floats) -> Iterator[float]:
        """Ever better bounds, by projecting U1 in turn on XᵀU1 = −U4 and on the balls of U1 and U2."""
        X = self._problem.features
        while True:
            U1 = self._balanced(U1)
            U1 = self._balanced(U1 - X.least_squares.fitted(X.transposed_times(U1) + U4, X))
            yield self._value(U1, X.transposed_times(U1))
            U1 = self.outflow + into_ball(into_ball(U1, 1) - self.outflow, self._parameters.lambda1)

    def _balanced(self, U1: Floats) -> Floats:
        """U1 with zero column sums, and with U2 = 0 wherever the label is unknown."""
        known, ones = self._problem.known, np.ones(len(U1))
        if known is None:
            return U1 - ones @ U1 / len(U1)
        U1 = np.where(known, U1, self.outflow)
        return U1 - known * (ones @ U1 / np.maximum(ones @ known, 1))

    def _value(self, U1: Floats, pull: Floats) -> float:
        parameters, U2 = self._parameters, U1 - self.outflow
        longest1, longest2 = (math.sqrt(squared_norms(U).max()) for U in (U1, U2))
        zero = ROUNDING * max(longest1, longest2) + TINY
        worst = max(
            longest1,
            longest2 / parameters.lambda1,
            self._graph_ratio,
            norms(pull).max(initial=0) / (parameters.mu1 or zero),
            np.abs(pull).max(initial=0) / (parameters.mu2 or zero),
            TINY,
        )
        gain = -float(np.vdot(U2, self._problem.labels))
        share = min(1 / worst, gain / (2 * self._graph_cost + TINY))
        return float(max(share, 0) * (gain - share * self._graph_cost))
