"""Weighted ridge regression, linear or with a kernel, and its leave-one-out scores in closed form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import matmul

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, eigh, solve_triangular
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import manhattan_distances

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.scaling import dense

JITTER = 1e-6  # keeps the kernel of duplicate landmarks positive definite
BLOCK_ROWS = 2000
SPARSE_SHARE = 0.1  # with fewer nonzero cells than this, distances are quicker on sparse rows
FILL_STEPS, FILL_TOLERANCE = 500, 1e-4


def city_block(X: Matrix, landmarks: Matrix) -> Floats:
    """‖x − l‖₁ (n, m)."""
    if sparse.issparse(X) or sparse.issparse(landmarks):
        return _sparse_city_block(X, landmarks)
    # Where l is 0 or 1 and x between them, |x − l| = x + l − 2xl: a matrix product, and far quicker.
    binary = ((landmarks == 0) | (landmarks == 1)).all(axis=0) & ((X >= 0) & (X <= 1)).all(axis=0)
    A, B = X[:, binary], landmarks[:, binary]
    distances = A.sum(axis=1)[:, None] + B.sum(axis=1) - 2 * A @ B.T
    if not binary.all():
        A, B = (np.ascontiguousarray(rows[:, ~binary]) for rows in (X, landmarks))
        distances += _sparse_city_block(A, B) if np.mean(B != 0) < SPARSE_SHARE else cdist(A, B, "cityblock")
    return distances


def _sparse_city_block(X: Matrix, landmarks: Matrix) -> Floats:
    # scikit-learn takes 32-bit indices only, which SciPy chooses for a matrix that is built from its parts.
    rows = map(sparse.csr_array, (X, landmarks))
    return manhattan_distances(*(sparse.csr_matrix((A.data, A.indices, A.indptr), A.shape, copy=True) for A in rows))


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores φ(x)·coef + intercept. φ(x) is exp(−γ‖x − l‖₁) over the landmarks l, or x if there are none."""

    coef: Floats
    intercept: Floats
    landmarks: Matrix | None = None
    gamma: float = 0.0

    def scores(self, X: Matrix) -> Floats:
        if self.landmarks is None:
            return X @ self.coef + self.intercept
        blocks = (X[first : first + BLOCK_ROWS] for first in range(0, X.shape[0], BLOCK_ROWS))
        scores = [np.exp(-self.gamma * city_block(block, self.landmarks)) @ self.coef for block in blocks]
        return np.vstack(scores) + self.intercept


class LinearDesign:
    """The features themselves; if they outnumber the landmarks, their projection on the landmarks' span."""

    def __init__(self, X: Matrix, landmarks: Matrix) -> None:
        self._factors = _orthonormal_basis(landmarks) if X.shape[1] > landmarks.shape[0] else []
        self.matrix = dense(reduce(matmul, self._factors, X))

    def predictor(self, coef: Floats, intercept: Floats) -> Predictor:
        for factor in reversed(self._factors):
            coef = factor @ coef
        return Predictor(coef, intercept)


def _orthonormal_basis(rows: Matrix) -> list[Matrix]:
    """Matrices whose product (d, rank) spans these rows. For sparse rows, that product is never formed."""
    if not sparse.issparse(rows):
        return [np.linalg.qr(rows.T)[0]]
    values, vectors = eigh(dense(rows @ rows.T), driver="evd")
    kept = values >= 1e-10 * values[-1]
    return [rows.T, vectors[:, kept] / np.sqrt(np.maximum(values[kept], 1e-300))]


class KernelDesign:
    """Nyström features of the Laplacian kernel. They are exact if every row is a landmark."""

    def __init__(self, distances: Floats, among_landmarks: Floats, landmarks: Matrix, gamma: float) -> None:
        self._landmarks, self._gamma = landmarks, gamma
        self._factor = cholesky(np.exp(-gamma * among_landmarks) + JITTER * np.eye(len(among_landmarks)))
        self.matrix = solve_triangular(self._factor, np.exp(-gamma * distances).T, trans="T").T

    def predictor(self, coef: Floats, intercept: Floats) -> Predictor:
        return Predictor(solve_triangular(self._factor, coef), intercept, self._landmarks, self._gamma)


class RidgePath:
    """Σᵢ wᵢ‖yᵢ − φᵢβ − b‖² + α‖β‖² for any α and labels, from one eigendecomposition."""

    def __init__(self, design: LinearDesign | KernelDesign, weights: Floats, groups: Ints | None = None) -> None:
        self.design, self.weights = design, weights
        self._groups = [] if groups is None else _by_size(groups)
        self._shares = weights / weights.sum()
        self._mean = self._shares @ design.matrix
        # Single precision halves the time, and its error is far below the smallest penalty.
        centred = (design.matrix - self._mean).astype(np.float32)
        rooted = np.sqrt(weights, dtype=np.float32)[:, None] * centred
        values, self._vectors = eigh(rooted.T @ rooted, driver="evd", overwrite_a=True, check_finite=False)
        self._values, self._rotated = (
            np.maximum(values, 0, dtype=float),
            (centred @ self._vectors).astype(float),
        )
        self._squares = np.square(self._rotated)
        self.unit = float(self._values.sum() / weights.sum()) or 1.0  # the rows' variance: the scale of α

    def left_out(self, Y: Floats, alphas: Iterable[float], rows: slice = slice(None)) -> Iterator[Floats]:
        """For each α, the scores of these rows, each from a fit without it and the rest of its group."""
        if self._groups:
            yield from (self._without_groups(Y, alpha)[rows] for alpha in alphas)
            return
        moments, centred = self._rotated.T @ (self.weights[:, None] * Y), Y[rows] - self._shares @ Y
        rotated, squares = (np.ascontiguousarray(A[rows]) for A in (self._rotated, self._squares))
        for alpha in alphas:
            inverse = 1 / (self._values + alpha)
            leverage = self._shares[rows] + self.weights[rows] * (squares @ inverse)
            yield Y[rows] - (centred - rotated @ (inverse[:, None] * moments)) / np.maximum(1 - leverage, 1e-9)[:, None]

    def _without_groups(self, Y: Floats, alpha: float) -> Floats:
        """A group's held-out residuals are (I − H)⁻¹ times its fitted ones. H = UUᵀW is its part of the hat matrix."""
        residuals = Y - self._fitted(Y, alpha)
        U = np.column_stack(
            [self._rotated / np.sqrt(self._values + alpha), np.full(len(Y), self.weights.sum() ** -0.5)]
        )
        for members in self._groups:
            own, fitted = U[members], residuals[members]
            weighted = (own * self.weights[members, None]).mT
            identity = (1 + 1e-9) * np.eye(min(own.shape[1:]))
            if members.shape[1] <= U.shape[1]:
                residuals[members] = np.linalg.solve(identity - own @ weighted, fitted)
            else:  # the same by Woodbury's identity, which is smaller here
                residuals[members] += own @ np.linalg.solve(identity - weighted @ own, weighted @ fitted)
        return Y - residuals

    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        """The fit to labels in which NaN is unknown: those cells play no part."""
        Y = self._filled(Y, alpha)
        coef = self._vectors @ self._rotated_coef(Y, alpha)
        return self.design.predictor(coef, self._shares @ Y - self._mean @ coef)

    def _rotated_coef(self, Y: Floats, alpha: float) -> Floats:
        return self._rotated.T @ (self.weights[:, None] * Y) / (self._values + alpha)[:, None]

    def _fitted(self, Y: Floats, alpha: float) -> Floats:
        return self._rotated @ self._rotated_coef(Y, alpha) + self._shares @ Y

    def _filled(self, Y: Floats, alpha: float) -> Floats:
        """A cell that holds its own fitted value has no residual, and so no effect on the fit."""
        unknown, filled = np.isnan(Y), mean_filled(Y, self.weights)
        for _ in range(FILL_STEPS if unknown.any() else 0):
            change = unknown * (self._fitted(filled, alpha) - filled)
            filled += 1.8 * change  # the hat matrix has its spectrum in [0, 1], so any step below 2 converges
            if np.abs(change).max() < FILL_TOLERANCE:
                break
        return filled


def _by_size(groups: Ints) -> list[Ints]:
    """For each size, the rows (groups, size) of the groups of that size. Nothing if every row is alone."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)] if sizes.max() > 1 else []


def mean_filled(Y: Floats, weights: Floats) -> Floats:
    """Y with each unknown cell at its label's weighted frequency."""
    known = ~np.isnan(Y)
    return np.where(known, Y, weights @ np.nan_to_num(Y) / np.maximum(weights @ known, 1e-12))
