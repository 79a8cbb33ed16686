"""Lower bounds on the optimum, in double precision. Equation numbers are those of docs/methods/solver.md.

Take any U3, and any U1 whose columns sum to zero. Put U2 = U1 − SᵀU3 and U4 = −XᵀU1, and shrink all four until
their rows lie in the dual sets. Then −⟨U2, Y⟩ is at most the optimum. The shrinking is by the worst row, so
it pays to bring the solver's duals near to feasibility first.
"""

import math

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.blocks import column_blocks
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import TINY, norms, squared_norms
from trisjfsc.model.solvers.state import ScaledRows

# Where μ = 0, XᵀU1 must vanish, and rounding lets it do so only to this share of the duals' largest row.
ROUNDING = 1e-7


class Certificate:
    """Dual bounds from one choice of U3. All of (5) holds label by label, so the work goes in blocks of labels.

    Args:
        U3: (m, c), or (0, c) for zeros

    Attributes:
        divergence: (n, c) SᵀU3.
    """

    def __init__(self, problem: Problem, parameters: Parameters, U3: ScaledRows) -> None:
        self._problem, self._parameters = problem, parameters
        self._graph_ratio = self._graph_cost = 0.0
        self.divergence = np.zeros(problem.labels.shape)
        if not len(U3):
            return
        weightless, squares = problem.weights.weightless, np.zeros(len(U3))
        for labels in column_blocks(*U3.rows.shape):
            flow = U3.formed(columns=labels, dtype=float)
            if len(weightless):  # U1 and U2 are zero there, so by (5) the divergence must be
                flow = problem.graph.without_divergence(flow, weightless)
            self.divergence[:, labels] = problem.graph.divergence(flow)
            squares += squared_norms(flow)
        self.divergence[weightless] = 0  # only rounding is left
        if problem.quadratic_graph:  # (21)
            stiffness = np.maximum(4 * parameters.lambda2 * problem.graph.similarities, TINY)
            self._graph_cost = float((squares / stiffness).sum())
        else:
            self._graph_ratio = math.sqrt(squares.max()) / parameters.lambda2

    def bound(self, U1: Floats) -> float:
        """The bound (15) that any U1 (n, c) gives, once it is balanced."""
        problem = self._problem
        squares, gain, U4 = np.zeros((2, len(U1))), 0.0, np.empty((problem.features.shape[1], U1.shape[1]))
        for labels in column_blocks(*U1.shape):
            divergence = self.divergence[:, labels]
            part = balanced(problem, U1[:, labels].astype(float), divergence, labels)
            U2, U4[:, labels] = part - divergence, -problem.features.transposed_times(part)  # (5)
            squares += squared_norms(part), squared_norms(U2)
            gain -= float(np.vdot(U2, problem.labels[:, labels]))
        return self.shrunk(gain, np.sqrt(squares[0]), np.sqrt(squares[1]), U4)

    def shrunk(self, gain: float, lengths1: Floats, lengths2: Floats, U4: Floats) -> float:
        """(15), for duals that satisfy (5): from −⟨U2, Y⟩, the lengths (n,) of the rows of U1 and U2, and U4."""
        problem, parameters = self._problem, self._parameters
        weights = np.maximum(problem.weights.values, TINY)
        longest1, longest2 = (float((lengths / weights).max()) for lengths in (lengths1, lengths2))
        zero = ROUNDING * max(longest1, longest2) * problem.weights.mean + TINY
        theta = max(  # (14)
            longest1,
            longest2 / parameters.lambda1,
            self._graph_ratio,
            float(norms(U4).max(initial=0)) / (parameters.mu1 or zero),
            float(np.abs(U4).max(initial=0)) / (parameters.mu2 or zero),
            TINY,
        )
        share = min(1 / theta, gain / (2 * self._graph_cost + TINY))  # the second is the peak of (21)
        return max(share, 0) * (gain - share * self._graph_cost)

    def unshrunk(self, gain: float) -> float:
        """What (15) would be if the duals lay in their sets."""
        return gain - self._graph_cost


def balanced(problem: Problem, U1: Floats, divergence: Floats, labels: slice = slice(None)) -> Floats:
    """These columns of U1, changed in place to sum to zero, and to leave U2 = 0 where a label does not count."""
    ones = np.ones(len(U1), U1.dtype)
    if problem.known is None and problem.weights.are_equal:
        U1 -= ones @ U1 / len(U1)
        return U1
    free = problem.weights.values.astype(U1.dtype)[:, None]
    free = free if problem.known is None else free * problem.known[:, labels]
    np.copyto(U1, divergence, where=free == 0)
    U1 -= free * (ones @ U1 / np.maximum(ones @ free, TINY))
    return U1
