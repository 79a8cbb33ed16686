"""The certified solver's iteration: over-relaxed ADMM with a linearised graph term, in single precision.

docs/methods/solver.md has the numbered equations. The unknowns are x = (Q, b, Z), and Kx stacks four blocks:

    block   residual      dual   step size
    1       XQ − Z        U1     Σ1          loss
    2       Z + 1b − Y    U2     Σ2          fidelity
    3       SZ            U3     σ3          graph
    4       Q             U4     Σ4          penalties
"""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.blocks import row_blocks
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import LONG_ROW, BallAndBox, ball_factors
from trisjfsc.model.solvers.operators import Adjoint, Forward, Layout
from trisjfsc.model.solvers.state import SINGLE, ScaledRows, SolverState
from trisjfsc.model.solvers.step_sizes import step_sizes
from trisjfsc.model.solvers.working_set import among, working_set

RELAXATION = 1.6  # α. Nearer 2, degenerate problems such as Genbase circle the optimum for thousands of steps
REVIEW = 8  # the iteration after which the working set is chosen anew


class Splitting:
    """The iteration (8) to (12), from a given start."""

    _stack: Floats  # V1, V2, V3 and x: see Layout
    _x: Floats
    _x_bar: Floats
    # Of the working set:
    _features: CentredFeatures
    _Q_bar: Floats
    _V4: Floats

    def __init__(self, problem: Problem, parameters: Parameters, start: SolverState) -> None:
        self._problem, self._parameters, self._steps = problem, parameters, 0
        (n, c), weights = problem.labels.shape, problem.weights
        self._sizes = sizes = step_sizes(problem, parameters)
        self._edges = problem.graph.edges if parameters.lambda2 else np.zeros((0, 2), dtype=int)
        self._at = at = Layout(n, len(self._edges))

        # The dual sets (3).
        radii = [weights.values, parameters.lambda1 * weights.values, np.full(len(self._edges), parameters.lambda2)]
        self._radii = np.concatenate(radii, dtype=SINGLE)
        self._penalty_set = BallAndBox(parameters, c, SINGLE)

        # Σ by (7), and the parts of H that (10) needs.
        steps2 = sizes.sigma * weights.scales
        graph_bound = 2 * sizes.sigma3 * np.bincount(self._edges.ravel(), minlength=n)
        steps1 = steps2 * (steps2 + graph_bound) / (steps2 + 2 * graph_bound)
        a = steps1 + steps2 + graph_bound
        self._row_steps = np.concatenate([steps1, steps2, np.full(len(self._edges), sizes.sigma3)])
        self._steps1, self._share1 = _by_row(steps1, c), _by_row(steps1 / a, c)
        self._steps2, self._share2 = steps2.astype(SINGLE), (steps2 / a).astype(SINGLE)[:, None]
        self._coupling, self._b_curvature = (steps1 * steps2 / a)[:, None], float(steps2 @ (1 - steps2 / a))

        self._adjoint = Adjoint(self._edges, a)
        self._forward = Forward(at, c, self._edges, self._row_steps, RELAXATION)
        self._label_term = np.multiply(RELAXATION * steps2[:, None], problem.labels, dtype=SINGLE)
        self._start_from(start)

    def step(self) -> None:
        """One iteration."""
        if self._steps == REVIEW:
            self.review(anew=True)
        V = self._stack[self._at.V]
        factors, U4 = self._projection_factors(V), self._penalty_set.project(self._V4)  # (8): U = factors·V
        D_Q = self._direction(V, factors, U4)  # (9): D = H⁻¹KᵀU
        Q = self._update_x(D_Q)  # (11): x = x̄ − 2D;  x̄ −= αD
        self._update_v(factors, U4, Q)  # (12): V += α(U − V + Σ(Kx − y))
        self._steps += 1

    def review(self, *, anew: bool = False) -> None:
        """Take in the features that the duals ask for. ``anew``: also let go of those without a weight."""
        whole, held, V1 = self._problem.features, self._features, self._stack[self._at.V1]
        if held is whole:
            return
        used = among(whole, held)
        if anew:
            used[used] = (self._penalty_set.project(self._V4) != self._V4).any(axis=1)
        U1 = V1 * ball_factors(V1, self._radii[self._at.V1])[:, None]
        features = working_set(whole, self._parameters, U1, used, held)
        if features is not held:
            self._work_on(features, held, self._Q_bar, self._V4, U1)

    def state(self) -> SolverState:
        """The state after the last step, read out by (13)."""
        at, V, V4 = self._at, self._stack[self._at.V], self._V4.astype(float)
        factors = self._projection_factors(V)
        penalty_set = BallAndBox(self._parameters, V.shape[1])
        W, M = (part / self._steps4 for part in penalty_set.split(V4))
        U1, U2, U3 = (ScaledRows(V[block], factors[block]) for block in (at.V1, at.V2, at.V3))
        residuals = (ScaledRows(V[block], (1 - factors[block]) / self._row_steps[block]) for block in (at.V1, at.V2))
        b = self._x[at.b].astype(float)
        return SolverState(self._features, W, M, b, self._x[at.Z], U1, U2, U3, penalty_set.project(V4), *residuals)

    def _projection_factors(self, V: Floats) -> Floats:
        """(8) for the first three blocks, where it only scales rows: by these factors (2n + m,)."""
        factors = ball_factors(V, self._radii)
        if self._problem.quadratic_graph and len(self._edges):  # (21)
            stiffness = 2 * self._parameters.lambda2 * self._problem.graph.similarities
            factors[self._at.V3] = stiffness / (stiffness + self._row_steps[self._at.V3])
        return factors

    def _direction(self, V: Floats, factors: Floats, U4: Floats) -> Floats:
        """Solve (9) by (10), and return D_Q. The rest of D takes the place of x, which is not needed again."""
        X, at, D = self._features, self._at, self._x
        F_over_a = self._adjoint(V, factors)

        right = np.multiply(V[at.V1], factors[at.V1, None], out=D[at.XQ])  # D is not yet filled, and serves as scratch
        right += np.multiply(F_over_a, self._steps1, out=D[at.Z])
        D_Q = self._solve(X.transposed_times(right) + U4)
        D[at.b] = (factors[at.V2] @ V[at.V2] - self._steps2 @ F_over_a - self._v @ D_Q) / self._b_rest
        D_Q -= self._u * D[at.b]
        D[at.XQ] = X.times(D_Q)

        D_Z = np.multiply(D[at.XQ], self._share1, out=D[at.Z])
        D_Z += F_over_a
        D_Z -= np.dot(self._share2, D[at.b, None], out=F_over_a)
        return D_Q

    def _solve(self, B: Floats) -> Floats:
        """A⁻¹B of (10)."""
        return (self._ridge.solve(B, self._features) * (2 / self._sizes.sigma)).astype(SINGLE, copy=False)

    def _update_x(self, D_Q: Floats) -> Floats:
        """(11), in place: x = x̄ − 2D is the new x̄, less (2 − α)D. Returns Q."""
        D = self._x
        D *= RELAXATION
        self._x_bar -= D
        D *= (2 - RELAXATION) / RELAXATION
        np.subtract(self._x_bar, D, out=self._x)
        self._Q_bar -= RELAXATION * D_Q
        return self._Q_bar - (2 - RELAXATION) * D_Q

    def _update_v(self, factors: Floats, U4: Floats, Q: Floats) -> None:
        """Move each V towards U + Σ(Kx − y), by (12)."""
        self._V4 += RELAXATION * (U4 - self._V4 + self._steps4 * Q)
        self._forward(self._stack, factors)
        V2 = self._stack[self._at.V2]
        V2 -= self._label_term
        if self._problem.known is not None:
            V2 *= self._problem.known

    def _work_on(self, features: CentredFeatures, held: CentredFeatures, Q: Floats, V4: Floats, U1: Floats) -> None:
        """Go on with other features. Those that were held keep their Q̄ and V4. The others get 0 and Π(−XᵀU1)."""
        sizes, kept, old = self._sizes, among(held, features), among(features, held)
        self._features, self._steps4 = features, (sizes.sigma4 * features.deviations).astype(SINGLE)[:, None]
        self._Q_bar = np.zeros((len(old), Q.shape[1]), SINGLE)
        self._V4 = self._Q_bar.copy() if old.all() else self._penalty_set.project(-features.transposed_times(U1))
        self._Q_bar[old], self._V4[old] = Q[kept], V4[kept]
        self._x_bar[self._at.XQ] = features.times(self._Q_bar)

        # A, v and A⁻¹v of (10), and the divisor of D_b.
        self._ridge = features.ridge_system(sizes.ridge)
        v = features.transposed_times(self._coupling.astype(SINGLE))
        self._v, self._u = v[:, 0], self._solve(v)
        self._b_rest = self._b_curvature - float(self._v @ self._u[:, 0])

    def _start_from(self, start: SolverState) -> None:
        """V = U + Σ(Kx − y) and x̄ = x: the fixed point, if the start is optimal."""
        problem, at, Q, U1 = self._problem, self._at, start.W + start.M, start.U1.formed()
        steps, c = self._row_steps.astype(SINGLE)[:, None], Q.shape[1]
        used = among(problem.features, start.features)
        used[used] = Q.any(axis=1)
        features = working_set(problem.features, self._parameters, U1, used, None)
        self._stack = stack = np.empty((at.height, c), SINGLE)
        self._x = x = stack[at.x]
        self._x_bar = np.empty_like(x)
        self._x_bar[at.Z], self._x_bar[at.b] = start.Z, start.b
        V4 = start.U4 + self._sizes.sigma4 * start.features.deviations[:, None] * Q
        self._work_on(features, start.features, Q, V4, U1)
        x[:], Z = self._x_bar, x[at.Z]
        stack[at.V1] = U1 + steps[at.V1] * (x[at.XQ] - Z)
        stack[at.V2] = start.U2.formed() + steps[at.V2] * (Z + x[at.b]) - self._label_term / RELAXATION
        if problem.known is not None:
            stack[at.V2] *= problem.known
        U3 = start.U3 if len(start.U3) == len(self._edges) else ScaledRows.zeros(len(self._edges), c)
        for rows in row_blocks(len(U3), c):
            first, second = self._edges[rows].T
            stack[at.V3][rows] = U3.formed(rows) + steps[at.V3][rows] * (Z.take(first, 0) - Z.take(second, 0))


def _by_row(values: Floats, n_labels: int) -> Floats:
    """One factor a row, for a matrix (n, c). NumPy is slow to broadcast it along short rows."""
    return np.repeat(values.astype(SINGLE)[:, None], n_labels if n_labels < LONG_ROW else 1, axis=1)
