"""The certified solver's iteration: over-relaxed ADMM with a linearised graph term, in single precision.

docs/methods/solver.md has the numbered equations. The unknowns are x = (Q, b, Z), and Kx stacks four blocks:

    block   residual      dual   step size
    1       XQ − Z        U1     σ1          loss
    2       Z + 1b − Y    U2     σ2          fidelity
    3       SZ            U3     σ3          graph
    4       Q             U4     σ4          penalties
"""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.blocks import row_blocks
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import BallAndBox, ball_factors
from trisjfsc.model.solvers.operators import Adjoint, Forward, Layout
from trisjfsc.model.solvers.state import SINGLE, ScaledRows, SolverState
from trisjfsc.model.solvers.step_sizes import StepSizes

RELAXATION = 1.6  # α. Nearer 2, degenerate problems such as Genbase circle the optimum for thousands of steps


class Splitting:
    """The iteration (8) to (12), from a given start."""

    _stack: Floats  # V1, V2, V3 and x: see Layout
    _V4: Floats
    _x: Floats
    _x_bar: Floats

    def __init__(self, problem: Problem, parameters: Parameters, sizes: StepSizes, start: SolverState) -> None:
        self._problem, self._parameters, self._sizes = problem, parameters, sizes
        (n, d), c, weights = problem.features.shape, problem.labels.shape[1], problem.weights
        self._edges = problem.graph.edges if parameters.lambda2 else np.zeros((0, 2), dtype=int)
        self._at = at = Layout(n, len(self._edges), d)

        # The dual sets (3).
        radii = [weights.values, parameters.lambda1 * weights.values, np.full(len(self._edges), parameters.lambda2)]
        self._radii = np.concatenate(radii, dtype=SINGLE)
        self._penalty_set = BallAndBox(parameters, c, SINGLE)

        # Σ and H, by (7).
        edge_steps, graph_bound = self._edge_steps()
        self._row_steps = np.concatenate([sizes.sigma1 * weights.scales, sizes.sigma2 * weights.scales, edge_steps])
        self._scales = None if weights.are_equal else weights.scales.astype(SINGLE)[:, None]
        self._a = sizes.sigma1 + sizes.sigma2 + graph_bound
        self._kappa = sizes.sigma1 * (1 - sizes.sigma1 / self._a)
        self._ridge = problem.features.ridge_system(sizes.sigma4 / self._kappa)
        total = float(weights.scales.sum())  # D_b of (10) sums the rows of U1 and U2, with these weights
        self._b_weights = np.repeat([1 / (self._a - sizes.sigma2), 1 / sizes.sigma2], n).astype(SINGLE) / total

        self._adjoint = Adjoint(n, self._edges, self._a)
        self._forward = Forward(at, c, self._edges, self._row_steps, RELAXATION)
        self._label_term = np.multiply(RELAXATION * self._row_steps[at.V2, None], problem.labels, dtype=SINGLE)
        self._start_from(start)

    def step(self) -> None:
        """One iteration."""
        V = self._stack[self._at.V]
        factors, U4 = self._projection_factors(V), self._penalty_set.project(self._V4)  # (8): U = factors·V
        D = self._direction(V, factors, U4)  # (9): D = H⁻¹KᵀU
        self._update_x(D)  # (11): x = x̄ − 2D;  x̄ −= αD
        self._update_v(factors, U4)  # (12): V += α(U − V + Σ(Kx − y))

    def state(self) -> SolverState:
        """The state after the last step, read out by (13)."""
        at, V, V4 = self._at, self._stack[self._at.V], self._V4.astype(float)
        factors = self._projection_factors(V)
        penalty_set = BallAndBox(self._parameters, V.shape[1])
        W, M = (part / self._sizes.sigma4 for part in penalty_set.split(V4))
        U1, U2, U3 = (ScaledRows(V[block], factors[block]) for block in (at.V1, at.V2, at.V3))
        residuals = (ScaledRows(V[block], (1 - factors[block]) / self._row_steps[block]) for block in (at.V1, at.V2))
        b = self._x[at.b].astype(float)
        return SolverState(W, M, b, self._x[at.Z], U1, U2, U3, penalty_set.project(V4), *residuals)

    def _projection_factors(self, V: Floats) -> Floats:
        """(8) for the first three blocks, where it only scales rows: by these factors (2n + m,)."""
        factors = ball_factors(V, self._radii)
        if self._problem.quadratic_graph and len(self._edges):  # (21)
            stiffness = 2 * self._parameters.lambda2 * self._problem.graph.similarities
            factors[self._at.V3] = stiffness / (stiffness + self._row_steps[self._at.V3])
        return factors

    def _direction(self, V: Floats, factors: Floats, U4: Floats) -> Floats:
        """Solve (9) by the three lines of (10). D takes the place of x, which is not needed again."""
        X, at, D = self._problem.features, self._at, self._x
        sigma1, sigma2, a = self._sizes.sigma1, self._sizes.sigma2, self._a
        F_over_a = self._adjoint(V, factors)

        right = np.multiply(V[at.V1], factors[at.V1, None], out=D[at.XQ])  # D is not yet filled, and serves as scratch
        right += np.multiply(F_over_a, sigma1, out=D[at.Z])
        D[at.Q] = self._ridge.solve(X.transposed_times(right) + U4) / self._kappa
        D[at.XQ] = X.times(D[at.Q])

        D[at.b] = (self._b_weights * factors[at.V12]) @ V[at.V12]

        D_Z = np.multiply(D[at.XQ], sigma1 / a, out=D[at.Z])
        D_Z += F_over_a if self._scales is None else F_over_a / self._scales
        D_Z -= D[at.b] * (sigma2 / a)
        return D

    def _update_x(self, D: Floats) -> None:
        """(11), in place: x = x̄ − 2D is the new x̄, less (2 − α)D."""
        D *= RELAXATION
        self._x_bar -= D
        D *= (2 - RELAXATION) / RELAXATION
        np.subtract(self._x_bar, D, out=self._x)

    def _update_v(self, factors: Floats, U4: Floats) -> None:
        """Move each V towards U + Σ(Kx − y), by (12)."""
        self._V4 += RELAXATION * (U4 - self._V4 + self._sizes.sigma4 * self._x[self._at.Q])
        self._forward(self._stack, factors)
        V2 = self._stack[self._at.V2]
        V2 -= self._label_term
        if self._problem.known is not None:
            V2 *= self._problem.known

    def _edge_steps(self) -> tuple[Floats, float]:
        """The edges' step sizes (m,), and γ with SᵀΣS ≤ γ·diag(ρ), by (7)."""
        if not len(self._edges):
            return np.zeros(0), 0.0
        per_edge = self._problem.weights.scales / self._problem.graph.degrees
        shares = np.minimum(per_edge[self._edges[:, 0]], per_edge[self._edges[:, 1]])
        scale = self._sizes.sigma3 / float(shares.mean())
        return scale * shares, 2 * scale

    def _start_from(self, start: SolverState) -> None:
        """V = U + Σ(Kx − y) and x̄ = x: the fixed point, if the start is optimal."""
        problem, at, Q = self._problem, self._at, start.W + start.M
        steps, c = self._row_steps.astype(SINGLE)[:, None], Q.shape[1]
        self._stack = stack = np.empty((at.height, c), SINGLE)
        self._x = x = stack[at.x]
        x[at.XQ], x[at.Z], x[at.b], x[at.Q] = problem.features.times(Q.astype(SINGLE)), start.Z, start.b, Q
        self._x_bar, Z = x.copy(), x[at.Z]
        stack[at.V1] = start.U1.formed() + steps[at.V1] * (x[at.XQ] - Z)
        stack[at.V2] = start.U2.formed() + steps[at.V2] * (Z + x[at.b]) - self._label_term / RELAXATION
        if problem.known is not None:
            stack[at.V2] *= problem.known
        U3 = start.U3 if len(start.U3) == len(self._edges) else ScaledRows.zeros(len(self._edges), c)
        for rows in row_blocks(len(U3), c):
            first, second = self._edges[rows].T
            stack[at.V3][rows] = U3.formed(rows) + steps[at.V3][rows] * (Z.take(first, 0) - Z.take(second, 0))
        self._V4 = (start.U4 + self._sizes.sigma4 * Q).astype(SINGLE)
