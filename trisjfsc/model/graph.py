"""The graph that joins each row to its nearest neighbours."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.model.approximate import paired_distances
from trisjfsc.model.blocks import column_blocks, row_blocks
from trisjfsc.model.neighbors import AUTO, chosen_search, neighbor_sets

GROUNDING = 1e-12  # makes the Laplacian of a whole component invertible


class Graph:
    """The kNN graph of the rows of X, built when it is first needed.

    Args:
        X: (n, d), dense or sparse
        k: The neighbours of each row.
        search: "auto", "exact" or "approximate".

    Attributes:
        search: "exact" or "approximate": the one that was chosen.
        edges: (m, 2) the pairs of rows i < j of which one is among the other's ``k`` nearest.
        similarities: (m,)
        S: (m, n) the sparse incidence matrix: ±1 at each edge's ends. L = SᵀS is the Laplacian, and SᵀU the divergence
            of a flow U.
        degrees, components: (n,)
    """

    def __init__(self, X: Matrix, k: int, search: str = AUTO) -> None:
        self._X, self._k, self.n_rows = X, k, X.shape[0]
        self.search = chosen_search(self.n_rows, search)

    @cached_property
    def edges(self) -> Ints:
        neighbors, rows = neighbor_sets(self._X, self._k, self.search), np.arange(self.n_rows)[:, None]
        codes = np.sort(np.minimum(rows, neighbors) * self.n_rows + np.maximum(rows, neighbors), axis=None)
        return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], self.n_rows))

    @cached_property
    def similarities(self) -> Floats:
        """Each edge's Gaussian similarity, of width 1."""
        X, distances = sparse.csr_array(self._X) if sparse.issparse(self._X) else self._X, np.empty(len(self.edges))
        for edges in row_blocks(len(distances), X.shape[1] // 16):
            distances[edges] = paired_distances(X, self.edges[edges, 0], self.edges[edges, 1:])[:, 0]
        return np.exp(-np.square(distances) / 2)

    @cached_property
    def S(self) -> Matrix:
        signs, ends = np.tile([1.0, -1.0], len(self.edges)), self.edges.ravel().astype(np.int32)
        starts = np.arange(0, len(signs) + 1, 2, dtype=np.int32)
        return sparse.csr_array((signs, ends, starts), shape=(len(self.edges), self.n_rows))

    def divergence(self, flow: Floats) -> Floats:
        """Sᵀ·flow (n, c), in the precision of the flow (m, c)."""
        return self._transposed @ flow

    @cached_property
    def _transposed(self) -> Matrix:
        return self.S.T.astype(np.float32)

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(self.edges.ravel(), minlength=self.n_rows)

    @cached_property
    def components(self) -> Ints:
        return groups(self.edges, self.n_rows)

    @cached_property
    def _laplacian(self) -> Matrix:
        return sparse.csr_array(self.S.T @ self.S)

    def flow(self, demand: Floats, steps: int, dtype: type) -> Floats:
        """S·L⁺·demand (m, c) in single precision, for a demand (n, c), by so many steps in that dtype."""
        flow = np.empty((len(self.edges), demand.shape[1]), np.float32)
        for labels in column_blocks(*flow.shape):
            flow[:, labels] = self.S @ self._potential(demand[:, labels].astype(dtype), steps)
        return flow

    def _potential(self, demand: Floats, steps: int) -> Floats:
        """L⁺·demand, by conjugate gradients on all columns at once, unlike SciPy's."""
        laplacian = self._laplacian.astype(demand.dtype, copy=False)
        residual = (demand - group_means(demand, self.components)).astype(demand.dtype, copy=False)
        scale = 1 / np.maximum(self.degrees, 1).astype(demand.dtype)[:, None]
        potential, direction = np.zeros_like(demand), scale * residual
        size = np.vdot(residual, direction)
        enough = 100 * np.finfo(demand.dtype).eps * size
        for _ in range(steps):
            if size <= enough:
                break
            image = laplacian @ direction
            length = size / np.vdot(direction, image)
            potential += length * direction
            residual -= length * image
            scaled = scale * residual
            size, before = np.vdot(residual, scaled), size
            direction = scaled + size / before * direction
        return potential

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
