"""Rows that are nearly equal, such as a text sent twice with one word changed. They must not vouch for each other."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from trisjfsc.data.arrays import Ints, Matrix
from trisjfsc.model.approximate import ClusterIndex
from trisjfsc.model.neighbors import MOST_EXACT_ROWS, nearest_neighbors

MOST_COPIES = 10
GAP = 0.5  # a copy is at most this far, as a share of the distance to other rows; each of j copies, this over √j
LEAST_GROUPS = 20  # fewer tight groups are clusters


def near_copies(X: Matrix, gap: float = GAP) -> Ints:
    """(n,) a number for each row of X (n, d), shared by near copies. Rows that are exactly equal are not sought.

    Near copies are far nearer to each other than to the next row, and than the neighbours of most rows are.
    """
    rows, k = np.arange(X.shape[0]), MOST_COPIES + 1
    if len(rows) <= LEAST_GROUPS:
        return rows
    if len(rows) <= MOST_EXACT_ROWS:
        neighbors, distances = nearest_neighbors(X, k)
    else:  # the quickest search does not miss rows as near as these
        neighbors, distances = ClusterIndex(X).search(rows, k, 2, 2 * k)
    beyond = np.minimum(distances[:, 1:], np.median(distances[:, -1]))
    ends_copies = (distances[:, :-1] > 0) & (distances[:, :-1] * np.sqrt(np.arange(1, k)) < gap * beyond)
    originals, places = np.nonzero(ends_copies[:, ::-1].cumsum(axis=1)[:, ::-1])
    links = sparse.coo_array((np.ones(len(places)), (originals, neighbors[originals, places])), (len(rows),) * 2)
    n_groups, groups = connected_components(links, directed=False)
    return np.asarray(groups if n_groups >= LEAST_GROUPS else rows, dtype=np.intp)
