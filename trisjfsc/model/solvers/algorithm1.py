"""The paper's Algorithm 1, step by step. It stops short of the optimum, and is kept so on purpose."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import splu

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.errors import DataError
from trisjfsc.model.objective import Iterate, objective_terms
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms, soft_threshold

EPSILON = 1e-8
FIRST_RHO = 1e-4
RHO_GROWTH = 1.2  # β of the paper's experiments; its listing has 1.5
# The paper gives no stopping rules. These are ours.
INNER_PASSES = 5
SETTLED = 1e-4
MAX_STEPS = 100
MAX_SIZE = 3000  # of rows and of features


def paper_iterates(
    problem: Problem, parameters: Parameters, max_iter: int = MAX_STEPS, rho_growth: float = RHO_GROWTH
) -> Iterator[Iterate]:
    """The ridge start, and the point after each outer step."""
    _refuse_unfit(problem)
    started = time.perf_counter()
    features = problem.X.toarray() if sparse.issparse(problem.X) else problem.X
    # A column of zeros keeps zero weights throughout, and would only slow the solves.
    used = np.append(features.any(axis=0), True)
    X, Y = np.column_stack([features, np.ones(len(features))])[:, used], problem.labels
    steps = _Steps(problem, parameters, X)
    Q = W = M = _solve(X.T @ X, 0.1, X.T @ Y)
    U, enhanced, rho = np.zeros_like(Q), Y, FIRST_RHO

    def read_out(W: Floats, M: Floats, iteration: int, converged: bool) -> Iterate:
        shared, specific = np.zeros((2, len(used), Y.shape[1]))
        shared[used], specific[used] = W, M
        terms = objective_terms(problem, parameters, shared[:-1], specific[:-1], X @ (W + M), enhanced)
        seconds = time.perf_counter() - started
        intercept = W[-1] + M[-1]
        return Iterate(shared[:-1], specific[:-1], intercept, enhanced, terms, iteration, seconds, converged=converged)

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
    """Steps 3 and 4, with the diagonals D1, D2 and D3 that they hand on."""

    _D1: Floats
    _D2: Floats
    _D3: Floats

    def __init__(self, problem: Problem, parameters: Parameters, X: Floats) -> None:
        self._X, self._Y, self._parameters = X, problem.labels, parameters
        self._S = problem.graph.S if parameters.lambda2 else sparse.csr_array((0, len(X)))
        self._D1, self._D2, self._D3 = np.ones(len(X)), np.ones(len(X)), np.ones(self._S.shape[0])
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
            self._D1, self._D2, self._D3 = map(_weights, (scores - enhanced, Y - enhanced, S @ enhanced))
            if _has_settled(enhanced, before):
                break
        return enhanced

    def regress(self, enhanced: Floats, Q: Floats, anchor: Floats, rho: float) -> Floats:
        """Q = (XᵀD1X + ρI)⁻¹(XᵀD1Ŷ + ρ(M + W + U)), reweighted until it settles."""
        for _ in range(INNER_PASSES):
            roots = np.sqrt(self._D1)[:, None]
            weighted = roots * self._X
            Q, before = _solve(weighted.T @ weighted, rho, weighted.T @ (roots * enhanced) + rho * anchor), Q
            self._D1 = _weights(self._X @ Q - enhanced)
            if _has_settled(Q, before):
                break
        return Q


def _weights(residuals: Floats) -> Floats:
    return 1 / (norms(residuals) + EPSILON)


def _has_settled(now: Floats, before: Floats) -> bool:
    return bool(np.abs(now - before).max() < SETTLED)


def _solve(gram: Floats, ridge: float, right: Floats) -> Floats:
    """(gram + ridge·I)⁻¹ right. Weights of 1/ε can leave ρ below the rounding error, hence the floor."""
    gram[np.diag_indices_from(gram)] += np.maximum(ridge, 1e-13 * gram.diagonal())
    return cho_solve(cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False), right, check_finite=False)


def _factorised(system: Matrix, order: str) -> Any:
    """A sparse factor of a positive definite matrix, which needs no pivoting."""
    return splu(system.tocsc(), permc_spec=order, diag_pivot_thresh=0, options={"SymmetricMode": True})


def _refuse_unfit(problem: Problem) -> None:
    for size, noun in ((problem.X.shape[0], "training rows"), (problem.features.shape[1], "features")):
        if size > MAX_SIZE:
            raise DataError(
                f"The paper's solver takes at most {MAX_SIZE:,} {noun}, and there are {size:,}: it factorises a "
                "matrix of that size hundreds of times. Use the certified solver."
            )
    if problem.quadratic_graph:
        raise DataError("The paper's solver has no quadratic graph term. Use the certified solver.")
    if problem.known is not None:
        raise DataError(
            "The paper's solver cannot use unknown labels. Treat them as absent, or use the certified solver."
        )
