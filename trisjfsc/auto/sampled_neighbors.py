"""The exact search for neighbours, among a sample of the rows, and with reports of progress.

The graph's approximate search would not do: it takes dense rows, and falls back on comparing all pairs where the data
has no clusters. A sample costs in step with the rows on any data.
"""

from collections.abc import Callable

import numpy as np
from sklearn.utils import gen_batches

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.model.neighbors import nearest_neighbors

SAMPLE_ROWS = 3000
BLOCK_PAIRS = 20_000_000  # compared between two reports of progress


def near_in_sample(X: Matrix, k: int, tick: Callable[[], object]) -> tuple[Ints, Floats]:
    """The places and distances (n, k) of each row's nearest others among SAMPLE_ROWS rows, or all if no more."""
    rows = np.arange(X.shape[0])
    if len(rows) <= SAMPLE_ROWS:
        return nearest_neighbors(X, k)
    return near_among(X, rows, np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE_ROWS]), k, tick)


def near_among(X: Matrix, rows: Ints, candidates: Ints, k: int, tick: Callable[[], object]) -> tuple[Ints, Floats]:
    """The same (len(rows), k) for these rows, among more than k candidates."""
    among, found = X[candidates], []
    for block in gen_batches(len(rows), max(BLOCK_PAIRS // len(candidates), 1)):
        found.append(nearest_neighbors(among, k + 1, X[rows[block]]))
        tick()
    places, distances = map(np.vstack, zip(*found, strict=True))
    others = np.argsort(candidates[places] == rows[:, None], axis=1, kind="stable")[:, :k]
    return np.take_along_axis(candidates[places], others, 1), np.take_along_axis(distances, others, 1)
