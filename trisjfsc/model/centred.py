"""Products with the centred feature matrix, which stays sparse if it is."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from trisjfsc.data.arrays import Floats, Matrix

SPARSE_SHARE = 0.08  # with fewer non-zero cells than this, sparse products are the faster
SPARSE_CELLS = 200_000  # and with fewer cells than this, their overhead is not repaid
WOODBURY_WIDTH = 3  # features a row, above which an n × n system in double precision is the quicker
NEGLIGIBLE = 1e-11  # a ridge this small, against a column's squared length, only makes XᵀX invertible


class CentredFeatures:
    """The columns of X that vary, centred. A product has the precision of its argument."""

    def __init__(self, X: Matrix) -> None:
        low, high = X.min(axis=0), X.max(axis=0)
        self.varying = np.flatnonzero((high - low).toarray() if sparse.issparse(X) else high - low)
        X = X[:, self.varying]
        self.shape: tuple[int, int] = X.shape
        self.mean: Floats = np.asarray(X.mean(axis=0)).ravel()
        cells, filled = X.shape[0] * X.shape[1], X.nnz if sparse.issparse(X) else np.count_nonzero(X)
        self.is_sparse = cells > SPARSE_CELLS and filled < SPARSE_SHARE * cells
        if self.is_sparse:
            stored = sparse.csr_array(X)
            self.squares: Floats = stored.power(2).sum(axis=0) - X.shape[0] * self.mean**2
        else:
            stored = np.subtract(X.toarray() if sparse.issparse(X) else X, self.mean, order="C")
            self.squares = np.einsum("ij,ij->j", stored, stored)
        self._stored = {"d": stored, "f": stored.astype(np.float32)}

    def times(self, Q: Floats) -> Floats:
        """XQ."""
        product = self._stored[Q.dtype.char] @ Q
        if self.is_sparse:
            product -= (self.mean @ Q).astype(Q.dtype)
        return product

    def transposed_times(self, U: Floats) -> Floats:
        """XᵀU."""
        product = self._stored[U.dtype.char].T @ U
        if self.is_sparse:
            product -= np.outer(self.mean, np.ones(len(U), U.dtype) @ U)
        return product

    @property
    def is_wide(self) -> bool:
        return self.shape[1] > self.shape[0]

    @cached_property
    def gram(self) -> Floats:
        """XᵀX."""
        X = self._stored["d"]
        return (X.T @ X).toarray() - X.shape[0] * np.outer(self.mean, self.mean) if self.is_sparse else X.T @ X

    def row_gram(self, weights: Floats) -> Floats:
        """X·diag(weights)·Xᵀ, which for wide data is smaller than XᵀX, and than X."""
        X = self._stored["d"]
        if not self.is_sparse:
            return (X * weights) @ X.T
        product = (X @ sparse.diags_array(weights) @ X.T).toarray()
        product -= product.mean(axis=0)
        return product - product.mean(axis=1, keepdims=True)

    @cached_property
    def least_squares(self) -> "RidgeSystem":
        """Solves with XᵀX as a pseudo-inverse would."""
        return RidgeSystem(self, self.squares * NEGLIGIBLE * (self.shape[1] if self.is_wide else 1), np.float64)


class RidgeSystem:
    """Solves (XᵀX + diag(ridge))·Q = R."""

    def __init__(self, features: CentredFeatures, ridge: Floats, dtype: type) -> None:
        n_rows, n_columns = features.shape
        # Woodbury's identity squares the condition number, which single precision cannot bear.
        by_rows = n_columns > n_rows * (1 if dtype is np.float64 else WOODBURY_WIDTH)
        self._features, self._ridge = features if by_rows else None, ridge[:, None]
        if by_rows:
            self._inverse = _inverse(features.row_gram(1 / ridge) + np.eye(n_rows))
        else:
            self._inverse = _inverse(features.gram + np.diag(ridge)).astype(dtype, copy=False)

    def solve(self, R: Floats) -> Floats:
        X = self._features
        if X is None:
            return self._inverse @ R
        return (R - X.transposed_times(self._inverse @ X.times(R / self._ridge))) / self._ridge

    def fitted(self, R: Floats, X: CentredFeatures) -> Floats:
        """X times the solution, without the cancellation that a tiny ridge causes in `solve`."""
        return self._inverse @ X.times(R / self._ridge) if self._features else X.times(self._inverse @ R)


def _inverse(system: Floats) -> Floats:
    """The inverse of a positive definite matrix, which is overwritten."""
    if not system.size:
        return system
    factor, failed = lapack.dpotrf(system.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The features differ too much in scale. Scale them, as scale=True does.")
    upper, _ = lapack.dpotri(factor, overwrite_c=True)
    inverse = upper + upper.T
    np.fill_diagonal(inverse, upper.diagonal())
    return inverse
