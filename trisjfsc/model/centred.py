"""Products and ridge systems with the centred feature matrix, which stays sparse if it is."""

from copy import copy
from functools import reduce
from operator import iadd
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, get_blas_funcs, get_lapack_funcs

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.model.blocks import product_blocks
from trisjfsc.model.mixed import MixedRows

WOODBURY_WIDTH = 3  # features a row, above which an n × n system in double precision is the quicker
LARGE_PART = 0.25  # of the columns, from which a subset takes its XᵀRX from that of all, which is kept
MOST_GRAM_COLUMNS = 3000
SINGLE_CONDITION = 3e5  # a bound on the condition number, up to which single precision can factorise
NEGLIGIBLE = 1e-11  # a ridge this small, against a column's squared length, only makes XᵀX invertible


class CentredFeatures:
    """The d columns of X that vary, centred. A product has the precision of its argument.

    Args:
        X: (n, all features), as `compact` gives it.
        weights: (n,) the diagonal of R, by default 1. A row of weight 0 plays no part, so it is taken to lie at the
            mean.

    Attributes:
        varying: (d,) the columns' places in X, in order.
        mean: (d,) their weighted means.
        squares: (d,) their weighted sums of squares about those.
        total: The sum of the weights.
    """

    def __init__(self, X: Floats | MixedRows, weights: Floats | None = None) -> None:
        self.weights, every = weights, np.ones(X.shape[0]) if weights is None else weights
        self._counted = None if every.all() else (every > 0).astype(np.float32)
        self.total = float(every.sum())
        if isinstance(X, MixedRows):
            self.varying = X.varying(every > 0)
            X = X.columns(self.varying).scaled(self._counted)
            self.mean: Floats = X.transposed_times(every) / self.total
            squares = X.squared().transposed_times(every)
            self.squares: Floats = np.maximum(squares - self.total * self.mean**2, NEGLIGIBLE * squares)
        else:
            self.varying = np.flatnonzero((X[every.argmax()] != X)[every > 0].any(axis=0))
            X = X if len(self.varying) == X.shape[1] else X.take(self.varying, axis=1)
            self.mean = every @ X / self.total
            X = _scale_rows(np.subtract(X, self.mean, order="C"), self._counted)
            self.squares = np.einsum("ij,ij->j", _scale_rows(X, weights), X)
        self._store(X)

    def subset(self, columns: Ints) -> Self:
        """The same for some of the d columns, in order."""
        other, X = copy(self), self._stored["d"]
        other.varying, other.mean, other.squares = self.varying[columns], self.mean[columns], self.squares[columns]
        if not isinstance(X, MixedRows):
            other._store(X.take(columns, axis=1))
        elif (X := X.columns(columns)).is_worthwhile:
            other._store(X)
        else:
            other._store(_scale_rows(X.toarray() - other.mean, self._counted))
        if LARGE_PART * self.shape[1] <= len(columns) and self.shape[1] <= MOST_GRAM_COLUMNS:
            other._part_of = self, columns
        return other

    def _store(self, X: Floats | MixedRows) -> None:
        """X is centred if it is dense."""
        self.shape: tuple[int, int] = X.shape
        self.is_sparse, self.size = isinstance(X, MixedRows), X.size
        self._stored: dict[str, Any] = {"d": X, "f": X.astype(np.float32)}
        self._part_of: tuple[CentredFeatures, Ints] | None = None
        self._grams: dict[str, Floats] = {}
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
            product = X.transposed_times(U)
            product -= np.outer(self.mean.astype(U.dtype), np.ones(len(U), U.dtype) @ _scale_rows(U, self._counted))
            return product
        return reduce(iadd, (X[rows].T @ U[rows] for rows in product_blocks(*self.shape, U.shape[1])))

    @property
    def deviations(self) -> Floats:
        """(d,) the columns' standard deviations."""
        return np.sqrt(self.squares / self.total)

    @property
    def roots(self) -> Floats | None:
        """The diagonal of √R, or None without weights."""
        return None if self.weights is None else np.sqrt(self.weights)

    def precision_for(self, ridge: Floats) -> str:
        """The type code, "f" or "d", in which XᵀRX + diag(ridge) can be formed and factorised."""
        stored_squares = self.squares + self.total * self.mean**2 if self.is_sparse else self.squares
        return "f" if (stored_squares / ridge).sum() < SINGLE_CONDITION else "d"

    def gram(self, precision: str) -> Floats:
        """XᵀRX (d, d), for the type code "f" or "d"."""
        if precision not in self._grams:
            self._grams[precision] = self._gram(precision)
        return self._grams[precision]

    def _gram(self, precision: str) -> Floats:
        if self._part_of:
            whole, columns = self._part_of
            return whole.gram(precision).take(columns, axis=0).take(columns, axis=1)
        X, roots = self._stored[precision], None if self.roots is None else self.roots.astype(precision)
        if not self.is_sparse:
            X = _scale_rows(X, roots)
            return X.T @ X
        gram = X.scaled(roots).gram()
        if gram.size:  # centred in place
            get_blas_funcs("ger", [gram])(-self.total, self.mean, self.mean, a=gram.T, overwrite_a=True)
        return gram

    def row_gram(self, diagonal: Floats) -> Floats:
        """√R·X·diag(diagonal)·Xᵀ·√R (n, n), which for wide data is smaller than XᵀRX, and than X."""
        X = self._stored["d"]
        if self.is_sparse:
            product = X.scaled(columns=np.sqrt(diagonal)).row_gram()
            shares = np.full(len(product), 1 / self.total) if self.weights is None else self.weights / self.total
            product -= shares @ product
            product -= (product @ shares)[:, None]
        else:
            X = X * np.sqrt(diagonal)
            product = X @ X.T
        return product if self.roots is None else self.roots[:, None] * product * self.roots

    def ridge_system(self, ridge: float) -> "RidgeSystem":
        """Solves with XᵀRX + ridge·diag(deviations) in single precision. Many parameters share the last one."""
        last = self._last_system
        if last is None or last[0] != ridge:
            last = self._last_system = ridge, RidgeSystem(self, ridge * self.deviations, single=True)
        return last[1]

    def fitting_system(self, ridge: float) -> "RidgeSystem":
        """Solves with XᵀRX + ridge·I, as precisely as that needs. With a ridge of 0, as a pseudo-inverse would."""
        last = self._last_fitting
        if last is None or last[0] != ridge:
            n_rows, n_columns = self.shape
            least = self.squares * NEGLIGIBLE * (n_columns if n_columns > n_rows else 1)
            last = self._last_fitting = ridge, RidgeSystem(self, ridge + least, single=False)
        return last[1]


class RidgeSystem:
    """Solves (XᵀRX + diag(ridge))·Q = B many times over, by Cholesky's factor. Its methods are given the same X.

    Args:
        ridge: (d,)
        single: Whether single precision will do for Q, however ill-conditioned the system is.
    """

    def __init__(self, X: CentredFeatures, ridge: Floats, *, single: bool) -> None:
        (n_rows, n_columns), precision = X.shape, X.precision_for(ridge)
        # Woodbury's identity squares the condition number, which single precision cannot bear.
        self._by_rows = n_columns > n_rows * (WOODBURY_WIDTH if single or precision == "f" else 1)
        self._ridge = ridge[:, None]
        if self._by_rows:
            self._factor = _factor(X.row_gram(1 / ridge), 1.0)
        else:
            factor = _factor(X.gram(precision).copy(), ridge)
            self._factor = factor.astype(np.float32, copy=False) if single else factor

    def solve(self, B: Floats, X: CentredFeatures) -> Floats:
        """Q (d, c), for B (d, c)."""
        if self._by_rows:
            return (B - X.transposed_times(self.weighted_fit(B, X))) / self._ridge
        return self._solved(B)

    def weighted_fit(self, B: Floats, X: CentredFeatures) -> Floats:
        """RXQ (n, c), without the cancellation that a tiny ridge causes in `solve`."""
        if self._by_rows:
            return _scale_rows(self._solved(_scale_rows(X.times(B / self._ridge), X.roots)), X.roots)
        return _scale_rows(X.times(self._solved(B).astype(B.dtype, copy=False)), X.weights)

    def _solved(self, B: Floats) -> Floats:
        """As Bᵀ·L⁻ᵀ·L⁻¹, which needs no change of memory order, and is quicker than LAPACK's solve from the left."""
        if not B.size:
            return B
        divide = blas.strsm if self._factor.dtype == np.float32 else blas.dtrsm
        half = divide(1, self._factor, B.T, side=1, lower=True, trans_a=True)
        return divide(1, self._factor, half, side=1, lower=True, overwrite_b=True).T


def compact(X: Matrix) -> Floats | MixedRows:
    """X (n, d), dense or sparse, in the form whose products are the fastest."""
    return MixedRows.of(X) or dense(X)


def _scale_rows(A: Floats, factors: Floats | None) -> Floats:
    return A if factors is None else factors.astype(A.dtype, copy=False)[:, None] * A


def _factor(gram: Floats, ridge: float | Floats) -> Floats:
    """Cholesky's lower factor of gram + diag(ridge). The gram is overwritten."""
    gram[np.diag_indices_from(gram)] += ridge
    factor, failed = get_lapack_funcs("potrf", [gram])(gram.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The features differ too much in scale. Scale them, as scale=True does.")
    return factor
