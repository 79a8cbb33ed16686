"""What a regression learns from and predicts with: the features themselves, or their kernel with some landmarks."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import matmul

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, eigh, solve_triangular
from scipy.spatial.distance import cdist
from sklearn.utils import gen_batches

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.features.scaling import dense

LEAST_WEIGHT = 1e-6  # of a row; the kernel's leave-one-out scores divide by it
JITTER = 1e-6  # keeps the kernel of duplicate landmarks positive definite
BLOCK_ROWS = 2000
BASIS_CELLS = 5_000_000
SPARSE_SHARE = 0.1  # with fewer nonzero cells than this, distances are quicker on sparse rows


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
    """A row's own columns are compared with all landmarks at once. In the others, the distance is the landmark's."""
    X, landmarks = (sparse.csr_array(rows, dtype=float) for rows in (X, landmarks))
    X.sum_duplicates()
    distances, is_stored = np.empty((X.shape[0], landmarks.shape[0])), X.copy()
    is_stored.data[:] = 1
    for some in gen_batches(landmarks.shape[0], max(BASIS_CELLS // X.shape[1], 1)):
        columns = landmarks[some].T.toarray(order="C")
        distances[:, some] = (np.abs(columns).sum(axis=0) - is_stored @ np.abs(columns)).clip(min=0)
        for row, (start, end) in enumerate(pairwise(X.indptr)):
            gaps = columns[X.indices[start:end]]
            gaps -= X.data[start:end, None]
            distances[row, some] += np.abs(gaps, out=gaps).sum(axis=0)
    return distances


@dataclass(frozen=True, eq=False)
class Predictor:
    """Scores x·coef + intercept."""

    coef: Matrix
    intercept: Floats

    def scores(self, X: Matrix) -> Floats:
        return X @ self.coef + self.intercept


@dataclass(frozen=True, eq=False)
class KernelPredictor(Predictor):
    """The same with exp(−γ‖x − l‖₁), over the landmarks l, in place of x."""

    landmarks: Matrix
    gamma: float

    def scores(self, X: Matrix) -> Floats:
        blocks = (X[rows] for rows in gen_batches(X.shape[0], BLOCK_ROWS))
        scores = [np.exp(-self.gamma * city_block(block, self.landmarks)) @ self.coef for block in blocks]
        return np.vstack(scores) + self.intercept


class LinearDesign:
    """The features themselves; if they outnumber the landmarks, their projection on the landmarks' span."""

    def __init__(self, X: Matrix, landmarks: Matrix) -> None:
        self._factors = _orthonormal_basis(landmarks) if X.shape[1] > landmarks.shape[0] else []
        self._X = X

    def matrix(self) -> tuple[Matrix, Floats]:
        """A new array (n, m) in single precision, and what was taken off its columns (m,) to keep their digits."""
        shift = reduce(matmul, self._factors, self._X.mean(axis=0))
        matrix = np.empty((self._X.shape[0], len(shift)), dtype=np.float32)
        for rows in gen_batches(len(matrix), BLOCK_ROWS):
            matrix[rows] = dense(reduce(matmul, self._factors, self._X[rows])) - shift
        return matrix, shift

    def predictor(self, coef: Floats, intercept: Floats) -> Predictor:
        for factor in reversed(self._factors):
            coef = factor @ coef
        return Predictor(coef, intercept)


def _orthonormal_basis(rows: Matrix) -> list[Matrix]:
    """Matrices whose product (d, rank) spans these rows. For sparse rows, it is formed only if it is small."""
    if not sparse.issparse(rows):
        return [np.linalg.qr(rows.T)[0]]
    values, vectors = eigh(dense(rows @ rows.T), driver="evd")
    kept = values >= 1e-10 * values[-1]
    factors = [rows.T, vectors[:, kept] / np.sqrt(np.maximum(values[kept], 1e-300))]
    return factors if rows.shape[1] * kept.sum() > BASIS_CELLS else [factors[0] @ factors[1]]


class KernelDesign:
    """Nyström features of the Laplacian kernel, from the distances (n, m) to the landmarks and among them (m, m)."""

    def __init__(self, distances: Matrix, among_landmarks: Floats, landmarks: Matrix, gamma: float) -> None:
        self._distances, self._landmarks, self._gamma = distances, landmarks, gamma
        self._factor = cholesky(np.exp(-gamma * among_landmarks) + JITTER * np.eye(len(among_landmarks)))

    def matrix(self) -> tuple[Matrix, Floats]:
        """As `LinearDesign.matrix`."""
        kernel, factor = laplacian(self._distances, self._gamma), self._factor.astype(np.float32)
        features = solve_triangular(factor, kernel.T, trans="T", overwrite_b=True, check_finite=False).T
        return features, np.zeros(len(factor))

    def predictor(self, coef: Floats, intercept: Floats) -> Predictor:
        return KernelPredictor(solve_triangular(self._factor, coef), intercept, self._landmarks, self._gamma)


def laplacian(distances: Matrix, gamma: float) -> Matrix:
    """exp(−γ·distances), in single precision. The floor keeps products clear of subnormal numbers, which are slow."""
    exponents = np.multiply(distances, -gamma, dtype=np.float32)
    return np.exp(np.maximum(exponents, -20, out=exponents), out=exponents)


def mean_filled(Y: Floats, weights: Floats) -> Floats:
    """Y with each unknown cell at its label's weighted frequency."""
    known = ~np.isnan(Y)
    return np.where(known, Y, weights @ np.nan_to_num(Y) / np.maximum(weights @ known, 1e-12))


def squared_error(Y: Floats, scores: Floats, weights: Floats) -> float:
    """Summed over the known cells, with each row's weight."""
    return float(weights @ np.nansum(np.square(scores - Y), axis=1))
