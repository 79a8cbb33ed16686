"""Ridge regression with row weights: the step that the reweighted methods repeat."""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from trisjfsc.data.arrays import Floats
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.mixed import MixedRows

# Rounding can make a singular Gram matrix indefinite. No penalty is below this share of its diagonal entry.
PENALTY_FLOOR = 1e-12
DUAL_WIDTH = 1.2  # features a row, above which n equations are quicker than d. Near it, a reused Gram matrix decides


class LeastSquares:
    """The problem Σᵢ wᵢ‖zᵢ − xᵢW − b‖² + Σⱼ ρⱼ‖row j of W‖². What does not depend on ρ is computed once.

    Args:
        X: (n, d)
        Z: (n, c)
        weights: (n,) w, by default 1.
    """

    def __init__(self, X: Floats, Z: Floats, weights: Floats | None = None) -> None:
        weights = np.ones(len(X)) if weights is None else weights
        self._x_mean, self._z_mean = weights @ X / weights.sum(), weights @ Z / weights.sum()
        # Centring by the weighted means removes b, and the roots of the weights remove w.
        roots = np.sqrt(weights)[:, None]
        self._X = X - self._x_mean
        self._X *= roots
        self._Z = roots * (Z - self._z_mean)

    @cached_property
    def gram(self) -> Floats:
        """X̃ᵀdiag(w)X̃ (d, d), where the tilde marks centred columns."""
        return self._X.T @ self._X

    @cached_property
    def moments(self) -> Floats:
        """X̃ᵀdiag(w)Z̃ (d, c)."""
        return self._X.T @ self._Z

    def coefficients(self, penalty: float | Floats) -> Floats:
        """The best W (d, c) for a positive penalty: one number, or one for each feature."""
        n_rows, n_features = self._X.shape
        if n_features <= DUAL_WIDTH * n_rows:
            return solve_ridge(self.gram.copy(), penalty, self.moments)
        spread = np.reshape(penalty, (-1, 1)) ** -0.5
        stretched = spread * self._X.T
        return spread * (stretched @ solve_ridge(stretched.T @ stretched, 1.0, self._Z))

    def intercept(self, W: Floats) -> Floats:
        """The best b (c,) for W."""
        return self._z_mean - self._x_mean @ W


def ridge(X: Floats, Z: Floats, penalty: float | Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The W (d, c) and b (c,) that solve `LeastSquares`."""
    if mixed := MixedRows.of(X):
        return _sparse_ridge(mixed, Z, penalty, np.ones(len(Z)) if weights is None else weights)
    problem = LeastSquares(X, Z, weights)
    W = problem.coefficients(penalty)
    return W, problem.intercept(W)


def _sparse_ridge(rows: MixedRows, Z: Floats, penalty: float | Floats, weights: Floats) -> tuple[Floats, Floats]:
    X, mean = CentredFeatures(rows, None if (weights == 1).all() else weights), weights @ Z / weights.sum()
    penalties, roots = np.broadcast_to(penalty, rows.shape[1])[X.varying], np.sqrt(weights)[:, None]
    if X.shape[1] <= DUAL_WIDTH * len(Z):
        Q = solve_ridge(X.gram("d"), penalties, X.transposed_times(weights[:, None] * (Z - mean)))
    else:
        duals = solve_ridge(X.row_gram(1 / penalties), 1.0, roots * (Z - mean))
        Q = X.transposed_times(roots * duals) / penalties[:, None]
    W = np.zeros((rows.shape[1], Z.shape[1]))
    W[X.varying] = Q
    return W, mean - X.mean @ Q


def solve_ridge(gram: Floats, penalty: float | Floats, right: Floats, floor: float = PENALTY_FLOOR) -> Floats:
    """(gram + diag(penalty))⁻¹ right, by Cholesky's factor.

    Args:
        gram: (d, d) positive semidefinite. It is overwritten.
        penalty: (d,) or one for all.
        right: (d, c)
        floor: No penalty is below this share of its diagonal entry.

    Returns:
        The solution (d, c).
    """
    gram[np.diag_indices_from(gram)] += np.maximum(penalty, floor * gram.diagonal())
    # The transpose is the same matrix in the memory order that LAPACK takes without a copy.
    factor = cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, right, check_finite=False)
