"""Finding rows with corrupted features: they lie far from all others, or hold values that their columns do not take."""

import numpy as np
from scipy import sparse
from scipy.stats import median_abs_deviation
from sklearn.preprocessing import StandardScaler

from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.features.scaling import MinMax, dense
from trisjfsc.data.steps import tell
from trisjfsc.data.twins import equal_rows
from trisjfsc.model.neighbors import SAMPLE_ROWS, nearest_neighbors, neighbors_in_sample

N_NEIGHBORS = 5
FAR = 4.0  # the outlier score at which a row's weight is halved
LEAST_THINNING = 20  # in few columns distances vary widely, so an outlier's density must be this many times lower
CORE_SHARE = 0.6  # of the rows: those nearest to their neighbours are the first inliers
COMMON, LEAST_COMMON = 0.03, 3  # a value is common if this share of the rows hold it, and at least so many
DISCRETE = 0.25  # a column is discrete if its common values fill this share of it
LEAST_COUNT_SPREAD = 0.3  # of the logarithm of a row's stray values; where most rows have none, three are far


def outlier_scores(X: Matrix) -> Floats:
    """How odd each row (n,) of features (n, d) is, in robust standard deviations above the inliers.

    Distance suits measurements. In categories, counts and words it only tells how much a row holds: a long text, or
    a form with every answer, is far from everything. So such discrete columns are searched for stray values instead.
    """
    # Copies of a row are one point: otherwise, where most rows have copies, all others would be outliers.
    numbers = equal_rows(X)
    distinct = X[np.unique(numbers, return_index=True)[1]]
    if distinct.shape[0] <= N_NEIGHBORS:
        return np.zeros(len(numbers))
    tell("Looking for outliers.")
    discrete, strays = _stray_values(distinct)
    scores = [_count_scores(strays[numbers])] if discrete.any() else []
    if not discrete.all():
        scores.append(_distance_scores(dense(distinct[:, ~discrete]))[numbers])
    return np.asarray(np.max(scores, axis=0))


def _distance_scores(X: Floats) -> Floats:
    """Each row's mean distance to its nearest rows, against that of all inliers and that of those neighbours."""
    neighbors, lengths = neighbors_in_sample(X, N_NEIGHBORS)
    distances = lengths.mean(axis=1)
    least = (LEAST_THINNING ** (1 / X.shape[1]) - 1) / FAR
    # Many outliers would inflate the spread and hide themselves, so the inliers grow from a core.
    inliers = distances <= np.quantile(distances, CORE_SHARE)
    while True:
        centre = np.median(distances[inliers])
        spread = max(median_abs_deviation(distances[inliers], scale="normal"), least * centre) or 1.0
        scores = (distances - centre) / spread
        if not (~inliers & (scores < FAR)).any():
            break
        inliers |= scores < FAR
    if len(X) > SAMPLE_ROWS and len(far := np.argsort(-scores)[: min((~inliers).sum(), SAMPLE_ROWS)]):
        # A small, tight group may have no rows in the sample.
        among_all = nearest_neighbors(X, N_NEIGHBORS, X[far], far)[1].mean(axis=1)
        distances[far] = np.where(among_all <= centre, among_all, distances[far])
    # The rows of a loose cluster are far apart, but no further than their neighbours are.
    around = np.maximum(np.median(distances[neighbors], axis=1), centre)
    return np.asarray((distances - around) / (spread * (around / centre if centre else 1)))


def _stray_values(X: Matrix) -> tuple[Bools, Floats]:
    """Which columns (d,) are discrete, and how many stray values each row (n,) has in them.

    Counts and words run on past their common values on one side. A value on the other side is stray.
    """
    columns, n_rows = sparse.csc_array(X), X.shape[0]
    columns.eliminate_zeros()
    discrete, strays, least = np.zeros(X.shape[1], dtype=bool), np.zeros(n_rows), max(COMMON * n_rows, LEAST_COMMON)
    cells = zip(*(np.split(A, columns.indptr[1:-1]) for A in (columns.indices, columns.data)), strict=True)
    for column, (rows, values) in enumerate(cells):
        levels, counts = np.unique_counts(values)
        levels, counts = np.append(levels, 0), np.append(counts, n_rows - len(rows))
        common = counts >= least
        discrete[column] = counts[common].sum() >= DISCRETE * n_rows
        if discrete[column]:
            low, high = levels[common].min(), levels[common].max()
            below = counts[levels < low].sum() <= 2 * counts[levels > high].sum()  # most run upwards
            rare = levels[(levels < low if below else levels > high) & (counts == 1)]
            if len(rare):
                full = np.zeros(n_rows)
                full[rows] = values
                strays += np.isin(full, rare)
    return discrete, strays


def _count_scores(counts: Floats) -> Floats:
    """Up to half of the rows may be corrupted, so the centre and the spread come from the lower half."""
    logs = np.log1p(counts)
    low, centre = np.quantile(logs, [0.1, 0.45])
    return np.asarray((logs - centre) / max(centre - low, LEAST_COUNT_SPREAD))


def reliability_of(scores: Floats) -> Floats:
    """From 1 for a row among others to 0 for an outlier."""
    return 1 / (1 + np.clip(scores / FAR, 0, 1e3) ** 6)


def inliers_of(weights: Floats) -> Bools:
    """(n,) the rows whose `reliability_of` reach a half; if none does, the best."""
    return np.asarray(weights >= min(0.5, weights.max()))


def inlier_scaling(X: Matrix) -> MinMax:
    """Each column's minimum and range over the rows that are not outliers."""
    # Scaled by its own extreme, one wild value would look no further out than any other maximum.
    return MinMax.of(X, rows=outlier_scores(StandardScaler(with_mean=False).fit_transform(X)) < FAR)
