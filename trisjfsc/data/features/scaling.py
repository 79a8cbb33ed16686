"""Min-max scaling, for dense and sparse features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Bools, Floats, Matrix


@dataclass(frozen=True, eq=False)
class MinMax:
    """The map (x − low) / span, into [0, 1] for the rows that it was learned on. A constant has the span 1."""

    low: Floats
    span: Floats

    @classmethod
    def of(cls, X: Matrix, rows: Bools | None = None) -> Self:
        """Learn from features (n, d), in which NaN is missing, or from the rows that a mask (n,) picks.

        A feature that varies only outside those rows takes its span from all rows.
        """
        low, high = extremes(X)
        span = high - low
        if rows is not None:
            low, high = extremes(X[rows])
            span = np.where(high > low, high - low, span)
        return cls(np.nan_to_num(low), np.where(span > 0, span, 1.0))

    def apply(self, X: Matrix) -> Matrix:
        """A scaled copy of features (n, d). Sparse ones stay sparse, unless the shift would fill most of them."""
        if sparse.issparse(X) and np.count_nonzero(self.low) <= len(self.low) / 2:
            shift = sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(self.low[None])
            shifted = sparse.csr_array(X) - shift
            shifted.data /= self.span[shifted.indices]
            return shifted
        scaled = dense(X) - self.low
        scaled /= self.span
        return scaled


def extremes(X: Matrix) -> tuple[Floats, Floats]:
    """Each column's least and greatest known value, or NaN if it has none."""
    if sparse.issparse(X):
        return X.nanmin(axis=0).toarray().ravel(), X.nanmax(axis=0).toarray().ravel()
    return np.fmin.reduce(X), np.fmax.reduce(X)


def dense(X: Matrix) -> Floats:
    """The matrix as a NumPy array, copied only if it must be."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)
