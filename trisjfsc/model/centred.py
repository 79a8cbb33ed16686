"""Products with the centred feature matrix, which stays sparse if it is."""

from functools import cached_property, reduce
from operator import iadd

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.blocks import product_blocks

SPARSE_SHARE = 0.08  # with fewer non-zero cells than this, sparse products are the faster
SPARSE_CELLS = 200_000  # and with fewer cells than this, their overhead is not repaid
WOODBURY_WIDTH = 3  # features a row, above which an n × n system in double precision is the quicker
NEGLIGIBLE = 1e-11  # a ridge this small, against a column's squared length, only makes XᵀX invertible


class CentredFeatures:
    """The d columns of X that vary, centred. A product has the precision of its argument.

    Args:
        X: (n, all features), dense or sparse
        weights: (n,) the diagonal of R, by default 1. A row of weight 0 plays no part, so it is taken to lie at the
            mean.

    Attributes:
        varying: (d,) the columns' places in X.
        mean, squares: (d,) their weighted means, and their weighted sums of squares about those.
    """

    def __init__(self, X: Matrix, weights: Floats | None = None) -> None:
        self.weights = weights
        self._counted = None if weights is None or weights.all() else (weights > 0).astype(np.float32)
        X = sparse.csr_array(X) if sparse.issparse(X) else X
        counted = X if self._counted is None else X[np.flatnonzero(self._counted)]
        span = counted.max(axis=0) - counted.min(axis=0)
        self.varying = np.flatnonzero(span.toarray() if sparse.issparse(X) else span)
        X = X[:, self.varying]
        self.shape: tuple[int, int] = X.shape
        self._total = X.shape[0] if weights is None else weights.sum()
        self.mean: Floats = np.asarray(X.mean(axis=0)).ravel() if weights is None else weights @ X / self._total
        self.is_sparse = is_mostly_zero(X)
        if self.is_sparse:
            stored = _scale_rows(sparse.csr_array(X), self._counted)
            self.squares: Floats = _scale_rows(stored.power(2), weights).sum(axis=0) - self._total * self.mean**2
        else:
            stored = np.subtract(X.toarray() if sparse.issparse(X) else X, self.mean, order="C")
            stored = _scale_rows(stored, self._counted)
            self.squares = np.einsum("ij,ij->j", _scale_rows(stored, weights), stored)
        self._stored = {"d": stored, "f": stored.astype(np.float32)}
        self._last_system: tuple[float, RidgeSystem] | None = None
        self._last_fitting: tuple[float, RidgeSystem] | None = None

    def times(self, Q: Floats) -> Floats:
        """XQ (n, c), for Q (d, c)."""
        X = self._stored[Q.dtype.char]
        if self.is_sparse:
            product = X @ Q
            product -= (self.mean @ Q).astype(Q.dtype)
            return _scale_rows(product, self._counted)
        product = np.empty((len(X), Q.shape[1]), Q.dtype)
        for rows in product_blocks(*self.shape, Q.shape[1]):
            np.matmul(X[rows], Q, out=product[rows])
        return product

    def transposed_times(self, U: Floats) -> Floats:
        """XᵀU (d, c), for U (n, c)."""
        X = self._stored[U.dtype.char]
        if self.is_sparse:
            product = X.T @ U
            product -= np.outer(self.mean, np.ones(len(U), U.dtype) @ _scale_rows(U, self._counted))
            return product
        return reduce(iadd, (X[rows].T @ U[rows] for rows in product_blocks(*self.shape, U.shape[1])))

    @property
    def is_wide(self) -> bool:
        """Whether there are more columns than rows."""
        return self.shape[1] > self.shape[0]

    @cached_property
    def gram(self) -> Floats:
        """XᵀRX (d, d)."""
        X = _scale_rows(self._stored["d"], self.roots)
        return (X.T @ X).toarray() - self._total * np.outer(self.mean, self.mean) if self.is_sparse else X.T @ X

    @property
    def roots(self) -> Floats | None:
        """The diagonal of √R, or None without weights."""
        return None if self.weights is None else np.sqrt(self.weights)

    def row_gram(self, diagonal: Floats) -> Floats:
        """√R·X·diag(diagonal)·Xᵀ·√R (n, n), which for wide data is smaller than XᵀRX, and than X."""
        X = self._stored["d"]
        if not self.is_sparse:
            return _scale_both((X * diagonal) @ X.T, self.roots)
        product = (X @ sparse.diags_array(diagonal) @ X.T).toarray()
        product -= np.average(product, axis=0, weights=self.weights)
        product -= np.average(product, axis=1, weights=self.weights)[:, None]
        return _scale_both(product, self.roots)

    def ridge_system(self, ridge: float) -> "RidgeSystem":
        """Solves with XᵀRX + ridge·I in single precision. The last one is reused: many parameters share a ridge."""
        last = self._last_system
        if last is None or last[0] != ridge:
            last = self._last_system = ridge, RidgeSystem(self, np.full(self.shape[1], ridge), np.float32)
        return last[1]

    def fitting_system(self, ridge: float) -> "RidgeSystem":
        """The same in double precision. With a ridge of 0 it solves as a pseudo-inverse would."""
        last = self._last_fitting
        if last is None or last[0] != ridge:
            least = self.squares * NEGLIGIBLE * (self.shape[1] if self.is_wide else 1)
            last = self._last_fitting = ridge, RidgeSystem(self, ridge + least, np.float64)
        return last[1]


class RidgeSystem:
    """Solves (XᵀRX + diag(ridge))·Q = B many times over, by an explicit inverse.

    Args:
        ridge: (d,)
        dtype: That of B.
    """

    def __init__(self, features: CentredFeatures, ridge: Floats, dtype: type) -> None:
        n_rows, n_columns = features.shape
        # Woodbury's identity squares the condition number, which single precision cannot bear.
        by_rows = n_columns > n_rows * (1 if dtype is np.float64 else WOODBURY_WIDTH)
        self._features, self._ridge = features if by_rows else None, ridge[:, None]
        if by_rows:
            self._inverse = _scale_both(_inverse(features.row_gram(1 / ridge) + np.eye(n_rows)), features.roots)
        else:
            self._inverse = _inverse(features.gram + np.diag(ridge)).astype(dtype, copy=False)

    def solve(self, B: Floats) -> Floats:
        """Q (d, c), for B (d, c)."""
        X = self._features
        if X is None:
            return self._inverse @ B
        return (B - X.transposed_times(self._inverse @ X.times(B / self._ridge))) / self._ridge

    def weighted_fit(self, B: Floats, X: CentredFeatures) -> Floats:
        """RXQ (n, c), without the cancellation that a tiny ridge causes in `solve`."""
        if self._features:
            return self._inverse @ X.times(B / self._ridge)
        return _scale_rows(X.times((self._inverse @ B).astype(B.dtype, copy=False)), X.weights)


def is_mostly_zero(X: Matrix) -> bool:
    """Whether X is quicker to work on as a sparse matrix."""
    size, filled = X.shape[0] * X.shape[1], X.nnz if sparse.issparse(X) else np.count_nonzero(X)
    return size > SPARSE_CELLS and filled < SPARSE_SHARE * size


def _scale_rows(A: Matrix, factors: Floats | None) -> Matrix:
    if factors is None:
        return A
    return sparse.diags_array(factors, format="csr") @ A if sparse.issparse(A) else factors[:, None] * A


def _scale_both(A: Floats, factors: Floats | None) -> Floats:
    return A if factors is None else factors[:, None] * A * factors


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
