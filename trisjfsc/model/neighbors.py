"""The search for nearest neighbours: exact, approximate, or among a sample of the rows.

Distances are Euclidean, and of equally near rows the earliest is taken. The exact search takes time with the square of
the rows. Above 5,000 rows, Faiss proposes candidates from the nearest clusters instead, and the true distances choose
among them. Its effort is doubled until it finds 97.5% of the true neighbours of 200 sampled rows; if no effort does,
the exact search runs. It is seeded, so a table gives the same graph each time. A fit's certificate is for the graph
that was found.
"""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.steps import tell
from trisjfsc.model.approximate import ClusterIndex, paired_distances
from trisjfsc.model.mixed import MixedRows

SEARCHES = AUTO, EXACT, APPROXIMATE = "auto", "exact", "approximate"
MOST_EXACT_ROWS = 5000  # up to here the exact search takes about a second
SAMPLE_ROWS = 3000
RECALL, RECALL_ROWS = 0.975, 200  # asked of so many rows, so that 95% is safe on all
FIRST_CLUSTERS, FIRST_CANDIDATES = 16, 4  # searched for each row; proposed for each neighbour
BLOCK_CELLS = 4_000_000  # distances held at once
SINGLE_RANGE = (1e-12, 1e30)  # of the rows' squared sizes, in which single precision keeps its digits
GROUPS = 16  # a row's values are taken so many at a time, to bound its k-th least
TIE = 1e-12  # squared distances this close, relative to the rows' size, differ by rounding alone


def chosen_search(n_rows: int, search: str = AUTO) -> str:
    """The neighbour search that runs on so many rows: "exact" or "approximate"."""
    if search not in SEARCHES:
        raise ValueError(f"neighbor_search must be {AUTO!r}, {EXACT!r} or {APPROXIMATE!r}, not {search!r}.")
    if search == AUTO:
        return EXACT if n_rows <= MOST_EXACT_ROWS else APPROXIMATE
    return search


def neighbors_among(X: Matrix, k: int, search: str = AUTO) -> tuple[Ints, Floats]:
    """The indices and distances (n, k) of each row's nearest other rows in X (n, d), by `chosen_search`.

    Of the approximate ones, at least 95% are as near as the true ``k`` nearest. The distances are always exact.
    """
    n_rows, clusters, candidates = X.shape[0], FIRST_CLUSTERS, FIRST_CANDIDATES * (k + 1)
    if chosen_search(n_rows, search) == APPROXIMATE and n_rows > max(candidates, RECALL_ROWS) and X.shape[1]:
        index = ClusterIndex(X)
        X, sample = index.X, np.random.default_rng(0).choice(n_rows, RECALL_ROWS, replace=False)
        reach = paired_distances(X, sample, nearest_neighbors(X, k, X[sample], sample)[0][:, -1:]) * (1 + 1e-9)
        while candidates < n_rows / FIRST_CANDIDATES:
            if np.mean(index.search(sample, k, clusters, candidates)[1] <= reach) >= RECALL:
                return index.search(np.arange(n_rows), k, clusters, candidates)
            clusters, candidates = 2 * clusters, 2 * candidates
    return nearest_neighbors(X, k)


def neighbor_sets(X: Matrix, k: int, search: str = AUTO) -> Ints:
    """The indices (n, k) of `neighbors_among`, in any order. Without the distances, single precision finds most."""
    n_rows, n_columns = X.shape
    if not k + 2 < n_rows <= MOST_EXACT_ROWS or search == APPROXIMATE:
        return neighbors_among(X, k, search)[0]
    if mixed := MixedRows.of(X):
        return _nearest_sparse(mixed, k)[0]
    X = dense(X)
    single = np.subtract(X, X.mean(axis=0), out=np.empty(X.shape, np.float32))
    half_sizes = row_norms(single, squared=True) / 2
    if not SINGLE_RANGE[0] < half_sizes.max() < SINGLE_RANGE[1]:
        return nearest_neighbors(X, k)[0]
    errors = half_sizes * ((n_columns + 8) * np.finfo(np.float32).eps)  # a pair's is at most the sum of its rows'
    indices = np.empty((n_rows, k), dtype=np.intp)
    for rows in gen_batches(n_rows, 2 * BLOCK_CELLS // n_rows):
        tell("Finding neighbours.")
        ranking = single[rows] @ single.T
        np.subtract(half_sizes - errors, ranking, out=ranking)
        np.fill_diagonal(ranking[:, rows], np.inf)
        queries, columns, values = _candidates(ranking, k + 1, 0)
        taken = _first(queries, values, k + 1, stable=False)
        indices[rows], values = columns[taken[:, :k]], values[taken]
        reach = (values[:, :k] + 2 * errors[indices[rows]]).max(axis=1) + 2 * errors[rows]
        if len(unsure := np.flatnonzero(values[:, k] <= reach)):  # double precision chooses among the rows in reach
            own = rows.start + unsure
            near = np.union1d(np.flatnonzero((ranking[unsure] <= reach[unsure, None]).any(axis=0)), own)
            indices[own] = near[nearest_neighbors(X[near], k, X[own], np.searchsorted(near, own))[0]]
    return indices


def neighbors_in_sample(X: Matrix, k: int) -> tuple[Ints, Floats]:
    """The same among at most SAMPLE_ROWS of the rows, which takes time in step with the rows on any data."""
    sample = np.sort(np.random.default_rng(0).permutation(X.shape[0])[:SAMPLE_ROWS])
    own = np.full(X.shape[0], -1)
    own[sample] = np.arange(len(sample))
    indices, distances = nearest_neighbors(X[sample], k, X, own)
    return sample[indices], distances


def nearest_neighbors(X: Matrix, k: int, queries: Matrix | None = None, own: Ints | None = None) -> tuple[Ints, Floats]:
    """The ``k`` rows of X nearest to each query, nearest first. Of equally near rows the earliest are taken.

    Args:
        X: (n, d), dense or sparse.
        k: It is lowered to the number of candidates if there are fewer.
        queries: (q, d) by default the rows of X.
        own: (q,) each query's own place in X, or −1. A row is no neighbour of itself.

    Returns:
        The indices and the distances, each (q, k).
    """
    if queries is None:
        if k < X.shape[0] and (mixed := MixedRows.of(X)):
            return _nearest_sparse(mixed, k)
        queries, own = X, np.arange(X.shape[0])
    n_queries, k = queries.shape[0], min(k, X.shape[0] - (own is not None))
    indices, distances = np.zeros((n_queries, k), dtype=np.intp), np.zeros((n_queries, k))
    if not indices.size:
        return indices, distances
    # Centring keeps the digits that ‖q‖² − 2q·x + ‖x‖² would cancel.
    center = 0.0 if sparse.issparse(X) else X.mean(axis=0)
    X = X if sparse.issparse(X) else X - center
    half_sizes = row_norms(X, squared=True) / 2
    for rows in gen_batches(n_queries, max(1, BLOCK_CELLS // max(X.shape))):
        tell("Finding neighbours.")
        block = dense(queries[rows]) - center
        ranking = np.ascontiguousarray(block @ X.T)
        np.subtract(half_sizes, ranking, out=ranking)
        if own is not None:
            among = np.flatnonzero(own[rows] >= 0)
            ranking[among, own[rows][among]] = np.inf
        indices[rows], distances[rows] = _smallest(ranking, row_norms(block, squared=True), k)
    return indices, distances


def _nearest_sparse(X: MixedRows, k: int) -> tuple[Ints, Floats]:
    """`nearest_neighbors` among the rows themselves."""
    sizes, found = X.squared() @ np.ones(X.shape[1]), []
    for rows in gen_batches(len(sizes), max(1, BLOCK_CELLS // len(sizes))):
        tell("Finding neighbours.")
        ranking = X.row_gram(rows)
        np.subtract(sizes / 2, ranking, out=ranking)
        np.fill_diagonal(ranking[:, rows], np.inf)
        found.append(_smallest(ranking, sizes[rows], k))
    indices, distances = zip(*found, strict=True)
    return np.concatenate(indices), np.concatenate(distances)


def _smallest(ranking: Floats, sizes: Floats, k: int) -> tuple[Ints, Floats]:
    """Each row's k nearest, where the squared distance is ``sizes + 2 * ranking``."""
    rows, columns, values = _candidates(ranking, k, TIE * sizes)
    last = values[_first(rows, values, k, stable=False)[:, -1]]
    slack = TIE * (sizes + np.abs(last))
    values = np.where(np.abs(values - last[rows]) <= slack[rows], last[rows], values)
    taken = _first(rows, values, k)
    squares = sizes[:, None] + 2 * values[taken]
    return columns[taken], np.sqrt(np.where(squares > slack[:, None], squares, 0))


def _candidates(ranking: Floats, k: int, slack: float | Floats) -> tuple[Ints, Ints, Floats]:
    """The rows, columns and values of a few cells, among which are each row's k least and their ties."""
    n_rows, n_columns = ranking.shape
    depth = max(1, min(GROUPS, n_columns // (GROUPS * k)))
    width = n_columns // depth
    minima = ranking[:, : depth * width].reshape(n_rows, depth, width).min(axis=1)
    bound = np.partition(minima, k - 1, axis=1)[:, k - 1]
    cells = np.flatnonzero(ranking <= (bound + 2 * (slack + TIE * np.abs(bound)))[:, None])
    return *np.divmod(cells, n_columns), ranking.take(cells)


def _first(rows: Ints, values: Floats, k: int, *, stable: bool = True) -> Ints:
    """The places (q, k) of each row's least values. The rows are in order, and if ``stable``, ties stay in theirs."""
    order = np.argsort(values, stable=stable)
    order = order[np.argsort(rows.astype(np.min_scalar_type(rows[-1]))[order], stable=True)]  # a radix sort
    return order[np.searchsorted(rows, np.arange(rows[-1] + 1))[:, None] + np.arange(k)]
