"""Nearest neighbours, found in blocks, and the graph that joins them."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from sklearn.utils.extmath import row_norms

from trisjfsc.data.arrays import Floats, Ints, Matrix

BLOCK_CELLS = 4_000_000  # distances held at once
TIE = 1e-12  # squared distances this close, relative to the rows' size, differ by rounding alone
GROUNDING = 1e-12  # makes the Laplacian of a whole component invertible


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


def knn_edges(X: Matrix, k: int) -> Ints:
    """Pairs (m, 2) of rows i < j of which one is among the other's ``k`` nearest."""
    return joined(*nearest_neighbors(X, k))[0]


def joined(neighbors: Ints, distances: Floats) -> tuple[Ints, Floats]:
    """Each pair of neighbours once (m, 2), and its distance (m,)."""
    rows = np.arange(len(neighbors))[:, None]
    codes = np.minimum(rows, neighbors) * len(rows) + np.maximum(rows, neighbors)
    codes, first = np.unique(codes, return_index=True)
    return np.column_stack(np.divmod(codes, len(rows))), distances.ravel()[first]


def incidence(edges: Ints, n_rows: int) -> Matrix:
    """S (m, n): one row an edge, with +1 and −1 at its ends."""
    signs = np.tile([1.0, -1.0], len(edges))
    starts = np.arange(0, len(signs) + 1, 2, dtype=np.int32)
    return sparse.csr_array((signs, edges.ravel().astype(np.int32), starts), shape=(len(edges), n_rows))


class Graph:
    """The kNN graph of the rows of X, built when it is first needed.

    Parameters
    ----------
    X : (n, d), dense or sparse
    k : int

    Attributes
    ----------
    edges : (m, 2)
    similarities : (m,)
    S : (m, n), sparse
        The incidence matrix. L = SᵀS is the Laplacian, and SᵀU the divergence of a flow U (m, c).
    degrees, components : (n,)
    """

    def __init__(self, X: Matrix, k: int) -> None:
        self._X, self._k, self.n_rows = X, k, X.shape[0]

    @cached_property
    def _joined(self) -> tuple[Ints, Floats]:
        return joined(*nearest_neighbors(self._X, self._k))

    @property
    def edges(self) -> Ints:
        return self._joined[0]

    @cached_property
    def similarities(self) -> Floats:
        """Each edge's Gaussian similarity, of width 1."""
        return np.exp(-np.square(self._joined[1]) / 2)

    @cached_property
    def S(self) -> Matrix:
        return incidence(self.edges, self.n_rows)

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(self.edges.ravel(), minlength=self.n_rows)

    @cached_property
    def components(self) -> Ints:
        return groups(self.edges, self.n_rows)

    @cached_property
    def _laplacian(self) -> Matrix:
        return sparse.csr_array(self.S.T @ self.S)

    def flow(self, demand: Floats, steps: int) -> Floats:
        """S·L⁺·demand (m, c) for a demand (n, c), by conjugate gradients on all columns at once, unlike SciPy's."""
        residual = demand - group_means(demand, self.components)
        scale = 1 / np.maximum(self.degrees, 1)[:, None]
        potential, direction = np.zeros_like(demand), scale * residual
        size = np.vdot(residual, direction)
        enough = 1e-14 * size
        for _ in range(steps):
            if size <= enough:
                break
            image = self._laplacian @ direction
            length = size / np.vdot(direction, image)
            potential += length * direction
            residual -= length * image
            scaled = scale * residual
            size, before = np.vdot(residual, scaled), size
            direction = scaled + size / before * direction
        return self.S @ potential

    def without_divergence(self, flow: Floats, rows: Ints) -> Floats:
        """The nearest flow (m, c) whose divergence is zero at these rows."""
        S = self.S[:, rows]
        laplacian = sparse.csc_array(S.T @ S + GROUNDING * sparse.eye_array(len(rows)))
        return flow - S @ splu(laplacian).solve(S.T @ flow)


def groups(edges: Ints, n_rows: int) -> Ints:
    """For each row, the number of the connected part that these edges put it in."""
    links = sparse.coo_array((np.ones(len(edges), dtype=bool), tuple(edges.T)), shape=(n_rows, n_rows))
    return connected_components(links, directed=False)[1]


def group_means(A: Floats, group: Ints) -> Floats:
    """A, with each row replaced by the mean of its group."""
    members = sparse.csc_array((1 / np.bincount(group)[group], group, np.arange(len(A) + 1)))
    return (members @ A)[group]
