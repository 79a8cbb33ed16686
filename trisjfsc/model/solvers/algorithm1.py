"""The paper's Algorithm 1, step by step. It stops short of the optimum, and is kept so on purpose."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.data.features.scaling import dense
from trisjfsc.model.least_squares import solve_ridge
from trisjfsc.model.objective import Iterate, objective_terms
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms, soft_threshold

EPSILON = 1e-8
RIDGE_FLOOR = 1e-13  # weights of 1/ε can leave ρ below the rounding error of XᵀD1X
FIRST_RHO = 1e-4
RHO_GROWTH = 1.2  # β of the paper's experiments; its listing has 1.5
# The paper gives no stopping rules. These are ours.
INNER_PASSES = 5
SETTLED = 1e-4
MAX_STEPS = 100
MAX_SIZE = 3000  # of rows and of features


def paper_iterates(problem: Problem, parameters: Parameters, max_iter: int, rho_growth: float) -> Iterator[Iterate]:
    """The ridge start, and the answer after each outer step. `iterate` has the arguments."""
    if refusal := paper_refusal(problem):
        raise DataError(refusal)
    features = dense(problem.X)
    # A column of zeros keeps zero weights throughout, and would only slow the solves.
    used = np.append(features.any(axis=0), True)
    X, Y = np.column_stack([features, np.ones(len(features))])[:, used], problem.labels
    steps = _Steps(problem, parameters, X)
    Q = W = M = _weighted_ridge(X, Y, problem.weights.values, 0.1, 0.0)
    U, enhanced, rho = np.zeros_like(Q), Y, FIRST_RHO

    def read_out(W: Floats, M: Floats, iteration: int, converged: bool) -> Iterate:
        shared, specific = np.zeros((2, len(used), Y.shape[1]))
        shared[used], specific[used] = W, M
        terms = objective_terms(problem, parameters, shared[:-1], specific[:-1], X @ (W + M), enhanced)
        intercept = W[-1] + M[-1]
        return Iterate(shared[:-1], specific[:-1], intercept, enhanced, terms, iteration, converged=converged)

    yield read_out(Q, 0 * Q, 0, converged=False)
    for iteration in range(1, min(max_iter, MAX_STEPS) + 1):
        lengths = norms(Q - M - U)[:, None]
        W = (Q - M - U) * np.maximum(lengths - parameters.mu1 / rho, 0) / (lengths + EPSILON)
        M = soft_threshold(Q - W - U, parameters.mu2 / rho)
        enhanced = steps.enhance(X @ Q, enhanced)
        Q, before = steps.regress(enhanced, Q, M + W + U, rho), Q
        U = U + M + W - Q
        rho *= rho_growth
        converged = _has_settled(Q, M + W) and _has_settled(Q, before)
        yield read_out(W, M, iteration, converged)
        if converged:
            return


class _Steps:
    """Steps 3 and 4, with the diagonals D1, D2 and D3 that they hand on. Row weights multiply D1 and D2."""

    _D1: Floats
    _D2: Floats
    _D3: Floats

    def __init__(self, problem: Problem, parameters: Parameters, X: Floats) -> None:
        self._X, self._Y, self._parameters = X, problem.labels, parameters
        self._S = problem.graph.S if parameters.lambda2 else sparse.csr_array((0, len(X)))
        # A weight of exactly 0 would leave that row of Ŷ undetermined.
        self._weights = np.maximum(problem.weights.values, EPSILON * problem.weights.mean)
        self._D1, self._D2, self._D3 = self._weights, self._weights, np.ones(self._S.shape[0])
        # Step 3's matrix keeps its pattern, so the order of elimination is found once.
        pattern = self._S.T @ self._S + sparse.eye_array(len(X))
        self._places = _factorised(pattern, "MMD_AT_PLUS_A").perm_c
        self._order = np.argsort(self._places)
        self._rows = sparse.vstack([sparse.eye_array(len(X)), self._S], format="csc")[:, self._order]

    def enhance(self, scores: Floats, enhanced: Floats) -> Floats:
        """Ŷ = (D1 + λ1·D2 + λ2·SᵀD3S)⁻¹(D1·XQ + λ1·D2·Y), reweighted until it settles."""
        S, Y, weighted = self._S, self._Y, self._rows.copy()
        for _ in range(INNER_PASSES):
            trust = self._parameters.lambda1 * self._D2
            weights = np.concatenate([self._D1 + trust, self._parameters.lambda2 * self._D3])
            weighted.data = self._rows.data * weights[weighted.indices]
            right = self._D1[:, None] * scores + trust[:, None] * Y
            factor = _factorised((self._rows.T @ weighted).T, "NATURAL")
            enhanced, before = factor.solve(right[self._order])[self._places], enhanced
            self._D1, self._D2 = self._weights / _lengths(scores - enhanced), self._weights / _lengths(Y - enhanced)
            self._D3 = 1 / _lengths(S @ enhanced)
            if _has_settled(enhanced, before):
                break
        return enhanced

    def regress(self, enhanced: Floats, Q: Floats, anchor: Floats, rho: float) -> Floats:
        """Q = (XᵀD1X + ρI)⁻¹(XᵀD1Ŷ + ρ(M + W + U)), reweighted until it settles."""
        for _ in range(INNER_PASSES):
            Q, before = _weighted_ridge(self._X, enhanced, self._D1, rho, anchor), Q
            self._D1 = self._weights / _lengths(self._X @ Q - enhanced)
            if _has_settled(Q, before):
                break
        return Q


def _lengths(residuals: Floats) -> Floats:
    return norms(residuals) + EPSILON


def _has_settled(now: Floats, before: Floats) -> bool:
    return bool(np.abs(now - before).max() < SETTLED)


def _weighted_ridge(X: Floats, targets: Floats, weights: Floats, rho: float, anchor: float | Floats) -> Floats:
    """(XᵀDX + ρI)⁻¹(XᵀD·targets + ρ·anchor), with D = diag(weights)."""
    roots = np.sqrt(weights)[:, None]
    weighted = roots * X
    return solve_ridge(weighted.T @ weighted, rho, weighted.T @ (roots * targets) + rho * anchor, RIDGE_FLOOR)


def _factorised(system: Matrix, order: str) -> Any:
    """A sparse factor of a positive definite matrix, which needs no pivoting."""
    return splu(system.tocsc(), permc_spec=order, diag_pivot_thresh=0, options={"SymmetricMode": True})


def paper_refusal(problem: Problem) -> str | None:
    """Why Algorithm 1 refuses the problem, or None if it takes it. This builds no graph and no factor."""
    for size, noun in ((problem.X.shape[0], "training rows"), (problem.features.shape[1], "features")):
        if size > MAX_SIZE:
            return (
                f"The paper's solver takes at most {MAX_SIZE:,} {noun}, and there are {size:,}: it factorises a "
                "matrix of that size hundreds of times. Use the certified solver."
            )
    if problem.quadratic_graph:
        return "The paper's solver has no quadratic graph term. Use the certified solver."
    if problem.known is not None:
        return "The paper's solver cannot use unknown labels. Treat them as absent, or use the certified solver."
    return None
