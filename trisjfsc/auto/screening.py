"""Finding rows with corrupted features: they lie far from all others."""

import numpy as np
import pandas as pd
from scipy import sparse

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.scaling import MinMax, dense, extremes
from trisjfsc.model.graph import nearest_neighbors

NEIGHBOURS = 5
FAR = 4.0  # the outlier score at which a row's weight is halved
MAD_TO_DEVIATION = 1.4826
LEAST_SPREAD = 0.05  # of the median distance; on a few discrete features the MAD can be zero
CORE = 0.6
TAIL = 0.01  # the share of each column's values that the first, rough scaling ignores


def outlier_scores(X: Matrix) -> Floats:
    """The k-nearest-neighbour outlier score (n,) of features (n, d).

    It is each row's mean distance to its nearest rows, in robust standard deviations above the sound rows'.
    """
    # Copies of a row are one point: otherwise, where most rows have copies, all others would be outliers.
    numbers = pd.factorize(pd.Series(_row_bytes(X)))[0]
    distinct = X[np.unique(numbers, return_index=True)[1]]
    if distinct.shape[0] <= NEIGHBOURS:
        return np.zeros(len(numbers))
    distances = nearest_neighbors(distinct, NEIGHBOURS)[1].mean(axis=1)[numbers]
    # Many outliers would inflate the spread and hide themselves, so the sound set grows from a core.
    sound = distances <= np.quantile(distances, CORE)
    while True:
        centre = np.median(distances[sound])
        spread = MAD_TO_DEVIATION * np.median(np.abs(distances[sound] - centre))
        scores = (distances - centre) / (max(spread, LEAST_SPREAD * centre) or 1.0)
        if not (~sound & (scores < FAR)).any():
            return scores
        sound |= scores < FAR


def feature_weights(scores: Floats) -> Floats:
    """From 1 for a row among others to 0 for an outlier."""
    return 1 / (1 + np.clip(scores / FAR, 0, 1e3) ** 6)


def sound_scaling(X: Matrix) -> MinMax:
    """Each column's minimum and range over the rows that are not outliers."""
    # Scaled by its own extreme, one wild value would look no further out than any other maximum.
    (low, high), (least, greatest) = _tails(X), extremes(X)
    wild = (greatest - least > 20 * (high - low)) & (high > low)
    span = np.where(wild, high - low, greatest - least)
    rough = MinMax(low, np.where(span > 0, span, 1.0))
    return MinMax.of(X, rows=outlier_scores(rough.apply(X)) < FAR)


def _tails(X: Matrix) -> Floats:
    """Each column's quantiles at TAIL from either end (2, d)."""
    if not sparse.issparse(X):
        return np.quantile(X, [TAIL, 1 - TAIL], axis=0)
    tails = np.zeros((2, X.shape[1]))
    common = np.flatnonzero(X.count_nonzero(axis=0) >= TAIL * (X.shape[0] - 1))  # the others' are zero
    tails[:, common] = _tails(dense(X[:, common]))
    return tails


def _row_bytes(X: Matrix) -> list[bytes]:
    if not sparse.issparse(X):
        return [row.tobytes() for row in X]
    X = sparse.csr_array(X).sorted_indices()
    X.eliminate_zeros()
    rows = zip(np.split(X.indices, X.indptr[1:-1]), np.split(X.data, X.indptr[1:-1]), strict=True)
    return [columns.tobytes() + values.tobytes() for columns, values in rows]
