"""The index of the approximate search for neighbours.

Faiss proposes candidates from the clusters nearest to a row, by distances between coarsely rounded rows. The true
distances then choose among them.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.model.mixed import is_mostly_zero

TRAINING_ROWS = 20  # for each cluster
NARROW = 32  # so few columns are quick enough unrounded, and rounding would make their rows all alike
LEAST_GROUPS, WIDEST_GROUP = 64, 4  # of columns; each group is rounded to one of 16 points
BLOCK_CELLS = 2_000_000  # of dense rows held at once


class ClusterIndex:
    """Faiss's inverted lists: the rows of X (n, d) in √n clusters, rounded by product quantisation."""

    def __init__(self, X: Matrix) -> None:
        import faiss  # 0.3 s, which small data need not pay

        faiss.omp_set_num_threads(1)  # the same graph whatever the cores, and safe in a forked worker
        n_rows, n_columns = X.shape
        X = sparse.csr_array(X) if is_mostly_zero(X) else X
        self.X, self._mean = X, np.asarray(X.mean(axis=0)).ravel()
        self._extent = float(X.max() - X.min()) or 1.0
        group = min(math.ceil(n_columns / LEAST_GROUPS), WIDEST_GROUP)
        n_groups, n_clusters = math.ceil(n_columns / group), math.isqrt(n_rows)
        self._width = group * n_groups
        rounding = "Flat" if n_columns <= NARROW else f"PQ{n_groups}x4fs"
        lists: Any = faiss.index_factory(self._width, f"IVF{n_clusters},{rounding}")
        for k_means in (lists.cp,) if n_columns <= NARROW else (lists.cp, lists.pq.cp):
            k_means.niter, k_means.min_points_per_centroid, k_means.max_points_per_centroid = 8, 1, 64
        self._lists = lists
        self._lists.train(self._single(np.random.default_rng(0).permutation(n_rows)[: TRAINING_ROWS * n_clusters]))
        for rows in _blocks(np.arange(n_rows), self._width):
            self._lists.add(self._single(rows))

    def search(self, queries: Ints, k: int, clusters: int, candidates: int) -> tuple[Ints, Floats]:
        """The k nearest other rows among each query's candidates: indices and distances (q, k)."""
        self._lists.nprobe = clusters
        indices, distances = [], []
        for rows in _blocks(queries, max(self._width, candidates)):
            found = self._lists.search(self._single(rows), candidates)[1]
            # Too few rows in the clusters leave places at −1. Other rows fill them, so that each row has k neighbours.
            found = np.where(found < 0, np.arange(candidates), found)
            found.sort(axis=1)
            lengths = paired_distances(self.X, rows, found)
            lengths[(found == rows[:, None]) | (np.diff(found, prepend=-1) == 0)] = np.inf
            nearest = np.argsort(lengths, axis=1, kind="stable")[:, :k]
            indices.append(np.take_along_axis(found, nearest, axis=1))
            distances.append(np.take_along_axis(lengths, nearest, axis=1))
        return np.concatenate(indices), np.concatenate(distances)

    def _single(self, rows: Ints) -> Floats:
        """These rows as Faiss takes them: in single precision, so centred and scaled first, and in whole groups."""
        block = np.zeros((len(rows), self._width), np.float32)
        block[:, : len(self._mean)] = (dense(self.X[rows]) - self._mean) / self._extent
        return block


def paired_distances(X: Matrix, rows: Ints, others: Ints) -> Floats:
    """The distances (q, j) from each of the rows (q,) to its others (q, j)."""
    own = X[rows]
    return np.column_stack([row_norms(X[column] - own) for column in others.T])


def _blocks(rows: Ints, width: int) -> Iterator[Ints]:
    yield from np.array_split(rows, math.ceil(len(rows) * width / BLOCK_CELLS))
