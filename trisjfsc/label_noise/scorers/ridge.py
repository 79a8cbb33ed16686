"""Weighted ridge regression, Σᵢ wᵢ‖yᵢ − φᵢβ − b‖² + α‖β‖², and its leave-one-out scores in closed form.

The large arrays are in single precision. That halves time and memory, and its error is far below the least penalty.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.linalg import cholesky, eigh
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import strtri
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.label_noise.scorers.designs import (
    BLOCK_ROWS,
    KernelDesign,
    KernelPredictor,
    LinearDesign,
    Predictor,
    laplacian,
    mean_filled,
)

FILL_STEPS, FILL_TOLERANCE = 500, 1e-4
LEAST_GAP = 1e-7  # of a leverage from 1
LEAST_VARIANCE = 0.02  # of rows under the kernel; where they are nearly all equal, α must still outweigh rounding


class Path(ABC):
    """The fits to rows with these weights (n,), for any α and labels. ``groups`` (n,) are left out whole."""

    unit: float  # the rows' variance: the scale of α

    def __init__(self, weights: Floats, groups: Ints | None) -> None:
        self.weights, self._shares = weights, weights / weights.sum()
        self._groups = [] if groups is None else _by_size(groups)

    @abstractmethod
    def left_out(self, Y: Floats, alpha: float) -> Floats:
        """(n, c) each row's scores from a fit without it and the rest of its group."""

    @abstractmethod
    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        """The fit to labels in which NaN is unknown: those cells play no part."""

    def _filled(self, Y: Floats, fitted: Callable[[Floats], Floats]) -> Floats:
        """A cell that holds its own fitted value has no residual, and so no effect on the fit."""
        unknown, filled = np.isnan(Y), mean_filled(Y, self.weights)
        for _ in range(FILL_STEPS if unknown.any() else 0):
            change = unknown * (fitted(filled) - filled)
            filled += 1.8 * change  # the hat matrix has its spectrum in [0, 1], so any step below 2 converges
            if np.abs(change).max() < FILL_TOLERANCE:
                break
        return filled


class RidgePath(Path):
    """On the columns of a design, from one eigendecomposition. It holds one array of the design's size."""

    def __init__(self, design: LinearDesign | KernelDesign, weights: Floats, groups: Ints | None = None) -> None:
        super().__init__(weights, groups)
        self._design = design
        matrix, shift = design.matrix()
        self._blocks = list(gen_batches(len(weights), BLOCK_ROWS))
        mean = sum(self._shares[rows] @ matrix[rows] for rows in self._blocks)
        matrix -= np.float32(mean)
        roots = np.sqrt(weights, dtype=np.float32)[:, None]
        gram = sum(block.T @ block for block in (roots[rows] * matrix[rows] for rows in self._blocks))
        values, self._vectors = eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
        for rows in self._blocks:
            matrix[rows] = matrix[rows] @ self._vectors
        self._mean, self._values, self._rotated = shift + mean, np.maximum(values, 0, dtype=float), matrix
        self.unit = float(self._values.sum() / weights.sum()) or 1.0

    def left_out(self, Y: Floats, alpha: float) -> Floats:
        """A group's held-out residuals are (I − H)⁻¹ times its fitted ones. H = UUᵀW is its part of the hat matrix."""
        inverse, fitted = np.float32(1 / (self._values + alpha)), Y - self._fitted(Y, alpha)
        reach = np.concatenate([np.square(self._rotated[rows]) @ inverse for rows in self._blocks])
        residuals = fitted / np.maximum(1 - self._shares - self.weights * reach, LEAST_GAP)[:, None]
        for members in self._groups:
            intercept = np.full(members.shape, self.weights.sum() ** -0.5)
            U, own = np.dstack([self._rotated[members] * np.sqrt(inverse), intercept]), fitted[members]
            weighted, identity = (U * self.weights[members, None]).mT, (1 + LEAST_GAP) * np.eye(min(U.shape[1:]))
            if U.shape[1] <= U.shape[2]:
                residuals[members] = np.linalg.solve(identity - U @ weighted, own)
            else:  # the same by Woodbury's identity, which is smaller here
                residuals[members] = own + U @ np.linalg.solve(identity - weighted @ U, weighted @ own)
        return Y - residuals

    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        Y = self._filled(Y, lambda filled: self._fitted(filled, alpha))
        coef = self._vectors @ self._rotated_coef(Y, alpha)
        return self._design.predictor(coef, self._shares @ Y - self._mean @ coef)

    def _rotated_coef(self, Y: Floats, alpha: float) -> Floats:
        moments = self._rotated.T @ np.float32(self.weights[:, None] * (Y - self._shares @ Y))
        return np.asarray(moments / (self._values + alpha)[:, None])

    def _fitted(self, Y: Floats, alpha: float) -> Floats:
        return np.asarray(self._rotated @ np.float32(self._rotated_coef(Y, alpha)) + self._shares @ Y)


class DualPath(Path):
    """With a kernel (n, n) of all rows, in single precision, which it overwrites.

    With the centred kernel K, S = √W and RᵀR = (SKS + αI)⁻¹, the hat matrix has I − H = S⁻¹(αRᵀR)S − 1·sharesᵀ.
    R is a Cholesky factor's inverse: a few values of α cost far less than one eigendecomposition.
    """

    def __init__(self, kernel: Matrix, weights: Floats, groups: Ints | None = None) -> None:
        super().__init__(weights, groups)
        self._roots = np.sqrt(weights)[:, None]
        self._means = np.einsum("ij,j->i", kernel, self._shares)
        half = np.float32(self._means - self._shares @ self._means / 2)
        for shape in ((-1, 1), (1, -1)):
            kernel -= half.reshape(shape)
        for shape in ((-1, 1), (1, -1)):
            kernel *= np.float32(self._roots).reshape(shape)
        variance = float(kernel.trace() / weights.sum())
        self._kernel, self.unit = kernel, max(variance, LEAST_VARIANCE)

    def left_out(self, Y: Floats, alpha: float) -> Floats:
        R = self._inverse_factor(alpha)
        fitted = self._residuals(R, Y, alpha)
        residuals = fitted / np.maximum(alpha * np.einsum("ij,ij->j", R, R) - self._shares, LEAST_GAP)[:, None]
        for members in self._groups:
            columns, roots = R.T[members].astype(float), self._roots[members]
            gaps = alpha * (columns @ columns.mT) * roots.mT / roots - self._shares[members][:, None]
            residuals[members] = np.linalg.solve(gaps + LEAST_GAP * np.eye(members.shape[1]), fitted[members])
        return Y - residuals

    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        """Its features are a row's kernel with each of these rows."""
        R = self._inverse_factor(alpha)
        Y = self._filled(Y, lambda filled: filled - self._residuals(R, filled, alpha))
        residuals = self._residuals(R, Y, alpha)
        coef = self.weights[:, None] * (residuals - self._shares @ residuals) / alpha
        return Predictor(coef, self._shares @ Y - self._means @ coef)

    def _inverse_factor(self, alpha: float) -> Matrix:
        system = self._kernel.T.copy(order="F")
        system[np.diag_indices_from(system)] += alpha
        return strtri(cholesky(system, lower=True, overwrite_a=True, check_finite=False), lower=1, overwrite_c=1)[0]

    def _residuals(self, R: Matrix, Y: Floats, alpha: float) -> Floats:
        half = strmm(alpha, R, self._roots * (Y - self._shares @ Y), lower=1)
        return np.asarray(strmm(1, R, half, lower=1, trans_a=1) / self._roots)


class KernelPath(DualPath):
    """With the Laplacian kernel of all rows X, from their distances (n, n)."""

    def __init__(self, distances: Matrix, X: Matrix, gamma: float, weights: Floats, groups: Ints | None = None) -> None:
        super().__init__(laplacian(distances, gamma), weights, groups)
        self._X, self._gamma = X, gamma

    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        dual = super().predictor(Y, alpha)
        return KernelPredictor(dual.coef, dual.intercept, self._X, self._gamma)


class WidePath(DualPath):
    """With the linear kernel of all rows X (n, d). Where d ≥ n, it is far quicker than a `RidgePath`."""

    def __init__(self, X: Matrix, weights: Floats, groups: Ints | None = None) -> None:
        self._X = X = X.astype(float)
        gram = safe_sparse_dot(X, X.T, dense_output=True)
        rounding = 1e-10 * np.average(gram.diagonal(), 0, weights)
        for axis in (0, 1):  # centred before its digits are cut
            gram -= np.average(gram, axis, weights, keepdims=True)
        super().__init__(np.float32(gram), weights, groups)
        self.unit = float(max(np.average(gram.diagonal(), 0, weights), rounding)) or 1.0

    def predictor(self, Y: Floats, alpha: float) -> Predictor:
        dual = super().predictor(Y, alpha)
        coef = self._X.T @ dual.coef
        return Predictor(coef, dual.intercept - (self._shares @ self._X) @ coef)


def _by_size(groups: Ints) -> list[Ints]:
    """The rows (groups, size) of the groups of several rows, in blocks of one size."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    alike = (order[sizes == size].reshape(-1, size) for size in np.unique(sizes[sizes > 1]))
    return [rows[some] for rows in alike for some in gen_batches(len(rows), max(BLOCK_ROWS // rows.shape[1], 1))]
