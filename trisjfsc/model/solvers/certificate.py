"""Lower bounds on the optimum, in double precision. Equation numbers are those of docs/solver.md.

Take any U3, and any U1 whose columns sum to zero. Put U2 = U1 − SᵀU3 and U4 = −XᵀU1, and shrink all four until
their rows lie in the dual sets. Then −⟨U2, Y⟩ is at most the optimum. The shrinking is by the worst row, so
it pays to bring the solver's duals near to feasibility first.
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
CORRECTIONS = 3  # rounds of (16) for each U1; each costs three products with X


class Certificate:
    """Dual bounds from one choice of U3.

    Parameters
    ----------
    problem : Problem
    parameters : Parameters
    U3 : (m, c), or (0, c) for zeros

    Attributes
    ----------
    divergence : (n, c)
        SᵀU3.
    """

    def __init__(self, problem: Problem, parameters: Parameters, U3: Floats) -> None:
        self._problem, self._parameters = problem, parameters
        self._graph_ratio = self._graph_cost = 0.0
        weightless = problem.weights.weightless
        if len(U3) and len(weightless):  # U1 and U2 are zero there, so by (5) the divergence must be
            U3 = problem.graph.without_divergence(U3, weightless)
        self.divergence = problem.graph.S.T @ U3 if len(U3) else np.zeros_like(problem.labels)
        self.divergence[weightless] = 0  # only rounding is left
        if len(U3) and problem.quadratic_graph:  # (21)
            stiffness = np.maximum(4 * parameters.lambda2 * problem.graph.similarities, TINY)
            self._graph_cost = float((squared_norms(U3) / stiffness).sum())
        elif len(U3):
            self._graph_ratio = math.sqrt(squared_norms(U3).max()) / parameters.lambda2

    def bound(self, U1: Floats) -> float:
        """The bound (15) that any U1 (n, c) gives, once it is balanced."""
        U1 = self._balanced(U1)
        return self._value(U1, self._problem.features.transposed_times(U1))

    def bounds(self, U1: Floats, U4: Floats) -> Iterator[float]:
        """The bound that U1 (n, c) gives, and then one for each round of (16), which aims at U4 (d, c)."""
        X, weights = self._problem.features, self._problem.weights.values
        U1 = self._balanced(U1)
        gradient = X.transposed_times(U1)
        yield self._value(U1, gradient)
        for remaining in reversed(range(CORRECTIONS)):
            U1 = self._balanced(U1 - X.least_squares.weighted_fit(gradient + U4, X))
            yield self._value(U1, X.transposed_times(U1))
            if remaining:
                U2 = into_ball(into_ball(U1, weights) - self.divergence, self._parameters.lambda1 * weights)
                U1 = self._balanced(self.divergence + U2)
                gradient = X.transposed_times(U1)

    def _balanced(self, U1: Floats) -> Floats:
        """U1 with zero column sums, with U2 = 0 wherever the label is unknown, and zero on weightless rows."""
        known, weights, ones = self._problem.known, self._problem.weights, np.ones(len(U1))
        if known is None and weights.are_equal:
            return U1 - ones @ U1 / len(U1)
        free = self._problem.on_known(weights.values[:, None])
        U1 = np.where(free > 0, U1, self.divergence)
        return U1 - free * (ones @ U1 / np.maximum(ones @ free, TINY))

    def _value(self, U1: Floats, gradient: Floats) -> float:
        """(15), for a balanced U1 and its gradient XᵀU1."""
        problem, parameters = self._problem, self._parameters
        U2, U4 = U1 - self.divergence, -gradient  # (5)
        weights = np.maximum(problem.weights.values, TINY)
        longest1, longest2 = (float((norms(U) / weights).max()) for U in (U1, U2))
        zero = ROUNDING * max(longest1, longest2) * problem.weights.mean + TINY
        theta = max(  # (14)
            longest1,
            longest2 / parameters.lambda1,
            self._graph_ratio,
            norms(U4).max(initial=0) / (parameters.mu1 or zero),
            np.abs(U4).max(initial=0) / (parameters.mu2 or zero),
            TINY,
        )
        gain = -float(np.vdot(U2, problem.labels))
        share = min(1 / theta, gain / (2 * self._graph_cost + TINY))  # the second is the peak of (21)
        return float(max(share, 0) * (gain - share * self._graph_cost))
