"""The exact search for nearest neighbours, in blocks. Its time grows with the square of the rows."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from trisjfsc.data.arrays import Floats, Ints, Matrix

BLOCK_CELLS = 4_000_000  # distances held at once
TIE = 1e-12  # squared distances this close, relative to the rows' size, differ by rounding alone


def nearest_neighbors(X: Matrix, k: int, queries: Matrix | None = None) -> tuple[Ints, Floats]:
    """The ``k`` rows of X nearest to each query, nearest first. Of equally near rows the earliest are taken.

    Parameters
    ----------
    X : (n, d), dense or sparse
    k : int
        Lowered to the number of candidates if there are fewer.
    queries : (q, d), optional
        By default the rows of X, each of which is then no neighbour of itself.

    Returns
    -------
    indices, distances : (q, k) each
    """
    among_themselves = queries is None
    queries = X if queries is None else queries
    n_rows, n_queries = X.shape[0], queries.shape[0]
    k = min(k, n_rows - among_themselves)
    indices, distances = np.zeros((n_queries, k), dtype=np.intp), np.zeros((n_queries, k))
    if k == 0:
        return indices, distances
    # Centring keeps the digits that ‖q‖² − 2q·x + ‖x‖² would cancel.
    center = 0.0 if sparse.issparse(X) else X.mean(axis=0)
    X = X if sparse.issparse(X) else X - center
    half_sizes = row_norms(X, squared=True) / 2
    height = max(1, BLOCK_CELLS // max(X.shape))
    for first in range(0, n_queries, height):
        rows = slice(first, first + height)
        block = (queries[rows].toarray() if sparse.issparse(queries) else queries[rows]) - center
        ranking = np.ascontiguousarray(block @ X.T)
        np.subtract(half_sizes, ranking, out=ranking)
        if among_themselves:
            np.fill_diagonal(ranking[:, rows], np.inf)
        indices[rows], distances[rows] = _smallest(ranking, row_norms(block, squared=True), k)
    return indices, distances


def _smallest(ranking: Floats, sizes: Floats, k: int) -> tuple[Ints, Floats]:
    """Each row's k nearest, where the squared distance is ``sizes + 2 * ranking``."""
    last = np.partition(ranking, k - 1, axis=1)[:, k - 1]
    slack = TIE * (sizes + np.abs(last))
    rows, columns = np.divmod(np.flatnonzero(ranking <= (last + slack)[:, None]), ranking.shape[1])
    values = ranking[rows, columns]
    values = np.where(values >= (last - slack)[rows], last[rows], values)
    order = np.lexsort((values, rows))  # stable, so ties stay in order of index
    taken = order[np.searchsorted(rows, np.arange(len(ranking)))[:, None] + np.arange(k)]
    squares = sizes[:, None] + 2 * values[taken]
    return columns[taken], np.sqrt(np.where(squares > slack[:, None], squares, 0))
