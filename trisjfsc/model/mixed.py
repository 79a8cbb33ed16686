"""Fast products with a matrix whose rows are mostly sparse: texts, some of which may have got noise on every word."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.model.blocks import column_blocks

SPARSE_SHARE = 0.08  # with fewer non-zero cells than this, sparse products are the faster
SPARSE_CELLS = 200_000  # and with fewer cells than this, their overhead is not repaid
GRAM_SHARE = 0.03  # the same for a product of two sparse matrices
FULL_SHARE = 0.5  # of a row's cells, from which it takes little more memory dense
MOST_FULL_ROWS = 0.75  # of the rows: beyond it, one dense product beats two
COPIED_CELLS = 4_000_000  # up to here, speed alone decides the form of some of the columns


@dataclass(frozen=True, eq=False)
class MixedRows:
    """A matrix (n, d) that holds its few full rows apart, so that the others can stay sparse.

    Attributes:
        thin: (n, d) sparse, and empty at the full rows.
        full: (k, d) those rows, dense.
        places: (k,) where they belong.
    """

    thin: sparse.csr_array
    full: Floats
    places: Ints

    @classmethod
    def of(cls, X: Matrix) -> Self | None:
        """X (n, d), dense or sparse, or None if it is quicker to work on as a dense matrix."""
        n_rows, n_columns = X.shape
        if n_rows * n_columns <= SPARSE_CELLS:
            return None
        if sparse.issparse(X):
            X = sparse.csr_array(X, dtype=float)
            counts = np.diff(X.indptr)
        else:
            filled = X != 0
            counts = np.bitwise_count(np.packbits(filled, axis=1)).sum(axis=1, dtype=int)
        is_full = counts >= FULL_SHARE * n_columns
        if counts[~is_full].sum() >= SPARSE_SHARE * (n_rows - is_full.sum() / MOST_FULL_ROWS) * n_columns:
            return None
        places, starts = np.flatnonzero(is_full), np.append(0, np.cumsum(counts * ~is_full)).astype(np.int32)
        if sparse.issparse(X):
            is_thin = np.repeat(~is_full, counts)
            full, values, columns = X[places].toarray(), X.data[is_thin], X.indices[is_thin]
        else:
            filled[places] = False
            rows, columns = np.divmod(np.flatnonzero(filled), n_columns)
            full, values = X[places].astype(float, copy=False), X[rows, columns].astype(float, copy=False)
        return cls(sparse.csr_array((values, columns.astype(np.int32), starts), shape=X.shape), full, places)

    @property
    def shape(self) -> tuple[int, int]:
        return self.thin.shape

    @property
    def size(self) -> float:
        """The cells of a dense matrix whose products take as long."""
        return self.thin.nnz / SPARSE_SHARE + self.full.size

    @property
    def is_worthwhile(self) -> bool:
        """Whether it is quicker than a dense matrix, or much smaller. Some of its columns may be neither."""
        cells = self.shape[0] * self.shape[1]
        return cells > COPIED_CELLS or (cells > SPARSE_CELLS and self.size < cells)

    def __matmul__(self, Q: Floats) -> Floats:
        product = self.thin @ Q
        product[self.places] = self.full @ Q
        return product

    def transposed_times(self, U: Floats) -> Floats:
        """XᵀU (d, c), for U (n, c)."""
        product = self._transposed @ U
        product += self.full.T @ U[self.places]
        return product

    def gram(self) -> Floats:
        """XᵀX (d, d)."""
        product = _gram(self.thin, slice(None))
        if len(self.places):
            product += self.full.T @ self.full
        return product

    def row_gram(self, rows: slice = slice(None)) -> Floats:
        """These rows (q, n) of XXᵀ."""
        product, with_full = _gram(self._transposed.tocsr(), rows), self @ self.full.T
        first, last, _ = rows.indices(self.shape[0])
        among = (first <= self.places) & (self.places < last)
        product[:, self.places] = with_full[rows]
        product[self.places[among] - first] = with_full.T[among]
        return product

    def astype(self, dtype: type) -> Self:
        return type(self)(self.thin.astype(dtype), self.full.astype(dtype), self.places)

    def squared(self) -> Self:
        """The square of each cell."""
        return type(self)(self.thin.power(2), np.square(self.full), self.places)

    def scaled(self, rows: Floats | None = None, columns: Floats | None = None) -> Self:
        """With each row times its factor (n,), and each column times its own (d,)."""
        thin, full = self.thin.copy(), self.full.copy()
        if rows is not None:
            thin.data *= np.repeat(rows, np.diff(thin.indptr))
            full *= rows[self.places, None]
        if columns is not None:
            thin.data *= columns[thin.indices]
            full *= columns
        return type(self)(thin, full, self.places)

    def varying(self, rows: Bools) -> Ints:
        """The columns that are not constant on these rows (n,)."""
        full, others = self.full[rows[self.places]], rows.copy()
        others[self.places] = False
        if others.any():
            thin = self.thin[others].tocsc()
            full = np.vstack([full, thin.min(axis=0).toarray(), thin.max(axis=0).toarray()])
        return np.flatnonzero(np.ptp(full, axis=0))

    def columns(self, chosen: Ints) -> Self:
        return type(self)(self.thin[:, chosen], self.full.take(chosen, axis=1), self.places)

    def toarray(self) -> Floats:
        X = self.thin.toarray()
        X[self.places] = self.full
        return X

    @cached_property
    def _transposed(self) -> sparse.csc_array:
        return self.thin.T


def _gram(A: sparse.csr_array, part: slice) -> Floats:
    """These rows of AᵀA. A row of A costs the square of its entries, so the long ones are made dense."""
    is_long = np.diff(A.indptr) > GRAM_SHARE * A.shape[1]
    short, long = A[~is_long], A[is_long]
    product = (short.T.tocsr()[part] @ short).toarray()
    for rows in column_blocks(*long.shape[::-1]):
        block = long[rows].toarray()
        product += block[:, part].T @ block
    return product


def is_mostly_zero(X: Matrix) -> bool:
    """Whether X is quicker to work on as a sparse matrix."""
    size, filled = X.shape[0] * X.shape[1], X.nnz if sparse.issparse(X) else np.count_nonzero(X)
    return size > SPARSE_CELLS and filled < SPARSE_SHARE * size
