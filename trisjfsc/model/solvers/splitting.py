"""The certified solver's iteration: over-relaxed ADMM with a linearised graph term, in single precision.

The unknowns are x = (Q, b, Z) with Z = Ŷ − 1b, and Kx stacks four residuals: XQ − Z, Z + 1b − Y, SZ and Q.
Each has a dual that lies in a simple set. With step sizes Σ, and H ≥ KᵀΣK, an iteration is

    P = the projection of V on the dual sets
    D = H⁻¹KᵀP;  x = w − 2D;  w −= αD
    V += α(P − V + ΣKx)

Edges take smaller steps at crowded rows, so that H's bound on SᵀΣS is a multiple of the identity. Eliminating
Z then leaves a ridge system in Q, whose XᵀX is the same for all parameters.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.model.centred import RidgeSystem
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import BallAndBox, ball_factors

RELAXATION = 1.6  # α. Nearer 2, degenerate problems such as Genbase circle the optimum for thousands of steps
SINGLE = np.float32


@dataclass(frozen=True)
class Steps:
    """Σ: one step size a block."""

    loss: float
    fidelity: float
    graph: float
    penalty: float


@dataclass(frozen=True, eq=False)
class Duals:
    """P, block by block."""

    loss: Floats
    fidelity: Floats
    graph: Floats
    penalty: Floats


@dataclass(frozen=True, eq=False)
class Point:
    """The state read out in double precision: the unknowns, the duals, and the exactly sparse residuals."""

    W: Floats
    M: Floats
    b: Floats
    Z: Floats
    duals: Duals
    loss_residual: Floats
    fidelity_residual: Floats
    fused_edges: Ints


class Splitting:
    _T: Floats
    _w: Floats
    _D: Floats
    _V4: Floats

    def __init__(self, problem: Problem, parameters: Parameters, steps: Steps, start: Point) -> None:
        self._problem, self._parameters, self.steps = problem, parameters, steps
        (n, d), c = problem.features.shape, problem.labels.shape[1]
        self._edges = problem.graph.edges if parameters.lambda2 else np.zeros((0, 2), dtype=int)
        m = len(self._edges)
        self._n, self._d, self._n_duals = n, d, 2 * n + m
        self._edge_steps, graph_bound = self._graph_steps()
        self._diagonal = a = steps.loss + steps.fidelity + graph_bound
        self._curvature = steps.loss * (1 - steps.loss / a)
        self._ridge = RidgeSystem(problem.features, np.full(d, steps.penalty / self._curvature), SINGLE)
        self._radii = np.repeat([1, parameters.lambda1, parameters.lambda2], [n, n, m]).astype(SINGLE)
        self._penalty_set = BallAndBox(parameters.mu1, parameters.mu2, c, SINGLE)
        self._label_push = (RELAXATION * steps.fidelity * problem.labels).astype(SINGLE)
        self._build_products()
        self._start_from(start)

    def step(self) -> None:
        """One iteration, in place wherever NumPy allows."""
        X, n, k, T, w, D = self._problem.features, self._n, self._n_duals, self._T, self._w, self._D
        loss, fidelity, a = self.steps.loss, self.steps.fidelity, self._diagonal
        D_fit, D_Z, D_b, D_Q = D[:n], D[n : 2 * n], D[2 * n], D[2 * n + 1 :]

        factors, P4 = self._factors(T[:k]), self._penalty_set.project(self._V4)
        np.multiply(self._pull_values, factors.take(self._pull_columns), out=self._pull.data)
        force = self._pull @ T[:k]  # (P2 − P1 + SᵀP3) / a
        on_fit = np.multiply(T[:n], factors[:n, None], out=D_fit)
        on_fit += np.multiply(force, loss, out=D_Z)

        np.divide(self._ridge.solve(X.transposed_times(on_fit) + P4), self._curvature, out=D_Q)
        D_fit[:] = X.times(D_Q)
        sum1, sum2 = factors[:n] @ T[:n], factors[n : 2 * n] @ T[n : 2 * n]
        D_b[:] = (sum2 * (a - fidelity) + sum1 * fidelity) / (n * fidelity * (a - fidelity))
        np.multiply(D_fit, loss / a, out=D_Z)
        D_Z += force
        D_Z -= D_b * (fidelity / a)

        self._x = x = np.subtract(w, D, out=T[k:])
        x -= D
        D *= RELAXATION
        w -= D

        P4 -= self._V4
        P4 += self.steps.penalty * x[2 * n + 1 :]
        self._V4 += RELAXATION * P4
        np.add(RELAXATION * factors, 1 - RELAXATION, out=self._push.data[::3])
        self._T = self._push @ T
        V2 = self._T[n : 2 * n]
        V2 -= self._label_push
        if self._problem.known is not None:
            V2 *= self._problem.known

    def point(self) -> Point:
        n, parameters = self._n, self._parameters
        V, V4 = self._T[: self._n_duals].astype(float), self._V4.astype(float)
        factors = self._factors(V)
        P = V * factors[:, None]
        penalty_set = BallAndBox(parameters.mu1, parameters.mu2, V.shape[1])
        W, M = (part / self.steps.penalty for part in penalty_set.split(V4))
        return Point(
            W,
            M,
            b=self._x[2 * n].astype(float),
            Z=self._x[n : 2 * n].astype(float),
            duals=Duals(P[:n], P[n : 2 * n], P[2 * n :], penalty_set.project(V4)),
            loss_residual=(V[:n] - P[:n]) / self.steps.loss,
            fidelity_residual=(V[n : 2 * n] - P[n : 2 * n]) / self.steps.fidelity,
            fused_edges=np.flatnonzero(factors[2 * n :] == 1),
        )

    def _factors(self, V: Floats) -> Floats:
        """The projection of the first three blocks only scales rows: by these factors."""
        factors = ball_factors(V, self._radii)
        if self._problem.quadratic_graph and len(self._edges):
            stiffness = 2 * self._parameters.lambda2 * self._problem.graph.similarities
            factors[2 * self._n :] = stiffness / (stiffness + self._edge_steps)
        return factors

    def _graph_steps(self) -> tuple[Floats, float]:
        """Each edge's step size, and a bound on the largest eigenvalue of SᵀΣS."""
        if not len(self._edges):
            return np.zeros(0), 0.0
        degrees = self._problem.graph.degrees
        shares = 1 / np.maximum(degrees[self._edges[:, 0]], degrees[self._edges[:, 1]])
        scale = self.steps.graph / float(shares.mean())
        return scale * shares, 2 * scale

    def _build_products(self) -> None:
        """Two sparse matrices that fuse the row scalings into the products with S.

        T stacks V1, V2, V3 and then x as XQ, Z, b, Q. ``pull`` gathers the duals' force on Z, and ``push``
        makes the next V from T, with three entries a row.
        """
        n, k, rows = self._n, self._n_duals, np.arange(self._n)
        height = k + 2 * n + 1 + self._d
        starts = np.concatenate([np.arange(2 * n), np.arange(2 * n, 2 * k - 2 * n + 1, 2)]).astype(np.int32)
        signs = np.concatenate([-np.ones(n), np.ones(n), np.tile([1, -1], len(self._edges))])
        targets = np.concatenate([rows, rows, self._edges.ravel()]).astype(np.int32)
        self._pull_values = (signs / self._diagonal).astype(SINGLE)
        self._pull_columns = np.repeat(np.arange(k), np.diff(starts))
        self._pull = sparse.csc_array((self._pull_values.copy(), targets, starts), shape=(n, k))
        columns, values = np.empty((k, 3), np.int32), np.empty((k, 3), SINGLE)
        columns[:, 0] = np.arange(k)
        columns[:, 1] = k + np.concatenate([rows, n + rows, n + self._edges[:, 0]])
        columns[:, 2] = k + np.concatenate([n + rows, np.full(n, 2 * n), n + self._edges[:, 1]])
        row_steps = np.concatenate([np.repeat([self.steps.loss, self.steps.fidelity], n), self._edge_steps])
        values[:] = RELAXATION * row_steps[:, None]
        values[:n, 2] *= -1
        values[2 * n :, 2] *= -1
        starts = 3 * np.minimum(np.arange(height + 1, dtype=np.int32), k)
        self._push = sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(height, height))

    def _start_from(self, start: Point) -> None:
        """V = P + ΣKx and w = x: the fixed point, if the start is optimal."""
        problem, P, Q = self._problem, start.duals, start.W + start.M
        fit, (first, second) = problem.features.times(Q), self._edges.T
        graph_duals = P.graph if len(P.graph) == len(first) else 0
        x = [fit, start.Z, start.b[None], Q]
        V = [
            P.loss + self.steps.loss * (fit - start.Z),
            problem.on_known(P.fidelity + self.steps.fidelity * (start.Z + start.b - problem.labels)),
            graph_duals + self._edge_steps[:, None] * (start.Z.take(first, 0) - start.Z.take(second, 0)),
        ]
        self._T = np.concatenate([*V, *x], dtype=SINGLE)
        self._x = self._w = self._T[self._n_duals :].copy()
        self._D = np.empty_like(self._w)
        self._V4 = (P.penalty + self.steps.penalty * Q).astype(SINGLE)
