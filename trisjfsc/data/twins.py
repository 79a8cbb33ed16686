"""Rows that must not vouch for each other: twins, and the rows of one group or key."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.errors import DataError

FEW_COPIES = 4
UNLIKELY = 6  # equal rows are surely twins if their values have a chance below 1 / n**UNLIKELY
MEASURED, LEAST_MEASURED = 0.9, 20  # a column holds measurements if it has this many distinct values a row, and in all
STRAY_TWINS = 0.01  # of the distinct rows


def row_groups(X: Matrix, keys: ArrayLike | None = None, *, ignored_share: float = 0.0) -> Ints:
    """(n,) a number for each row of X (n, d), from 0 in order of appearance. Twins, and rows of one key, share one.

    Twins have equal features that are too detailed to agree by chance. Where a few categories make a few
    patterns, the rows of a pattern are separate observations, and stay apart. A missing key joins nothing.
    If fewer than ``ignored_share`` of the distinct rows have a twin, only the keys count.
    """
    patterns = equal_rows(X)
    rows = np.arange(len(patterns))
    firsts, sizes = np.unique(patterns, return_index=True, return_counts=True)[1:]
    twinned = _are_twins(X[firsts], sizes) if sizes.max() > 1 else sizes > 1
    twinned &= twinned.mean() >= ignored_share
    links = [np.where(twinned[patterns], firsts[patterns], rows)]
    if keys is not None:
        links.append(_first_of_key(keys, len(rows)))
    return _components(links)


def split_groups(X: Matrix, keys: ArrayLike | None = None) -> Ints:
    """The `row_groups` that a split keeps whole. A few stray twins hardly move a score, so they are let be."""
    return row_groups(X, keys, ignored_share=STRAY_TWINS)


def equal_rows(*matrices: Matrix) -> Ints:
    """(n,) a number for each row, from 0 in order of appearance, shared by rows that are equal in every matrix."""
    joined = [b"".join(parts) for parts in zip(*map(_row_bytes, matrices), strict=True)]
    return np.asarray(pd.factorize(pd.Series(joined, dtype=object))[0])


def group_folds(groups: Ints, n_folds: int, rng: np.random.Generator) -> Ints:
    """(n,) each row's fold, with no group divided. Fewer groups than ``n_folds`` give as many folds as groups.

    If all rows are of one group, nothing else can be held out, and they are dealt singly.
    """
    distinct, numbers = np.unique(groups, return_inverse=True)
    if len(distinct) == 1:
        return rng.permutation(len(groups)) % n_folds
    return (rng.permutation(len(distinct)) % n_folds)[numbers]


def joined_keys(*keys: ArrayLike) -> Ints:
    """(n,) a number for each row, shared by rows that any of the keys (n,) joins, directly or through other rows."""
    return _components([_first_of_key(key, np.size(key)) for key in keys])


def _components(links: list[Ints]) -> Ints:
    """Each link (n,) ties every row to another."""
    rows = np.arange(len(links[0]))
    ends = np.tile(rows, len(links)), np.concatenate(links)
    graph = sparse.coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def _row_bytes(X: Matrix) -> list[bytes]:
    if not sparse.issparse(X):
        return [(row + 0).tobytes() for row in X]  # −0 + 0 is 0
    X = sparse.csr_array(X).sorted_indices()
    X.eliminate_zeros()
    rows = zip(np.split(X.indices, X.indptr[1:-1]), np.split(X.data, X.indptr[1:-1]), strict=True)
    return [columns.tobytes() + values.tobytes() for columns, values in rows]


def _are_twins(patterns: Matrix, sizes: Ints) -> Bools:
    """Of each distinct row (m, d), whether the ``sizes`` (m,) rows that hold it are copies of one."""
    surprise = _surprise(patterns) / np.log(len(sizes) + 1)
    sure, few = surprise > UNLIKELY, sizes <= FEW_COPIES
    # Where chance makes some patterns common, it also makes pairs, but fewer of them than single rows.
    by_chance = (~sure & ~few).any() and (sizes == 1).sum() > (sizes == 2).sum()
    return (sizes > 1) & (sure | (few & (surprise > 1) & (not by_chance)))


def _surprise(X: Matrix) -> Floats:
    """(n,) −log of the chance of each row, were the columns independent. No measurement is repeated by chance."""
    columns, n_rows = sparse.csc_array(X), X.shape[0]
    total, zeros = np.zeros(n_rows), 0.0
    for rows, values in zip(*(np.split(A, columns.indptr[1:-1]) for A in (columns.indices, columns.data)), strict=True):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        zero = np.log(n_rows / max(n_rows - len(rows), 1))
        total[rows] += np.log(n_rows / counts)[places] - zero
        zeros += zero
        if len(counts) >= max(MEASURED * n_rows, LEAST_MEASURED):
            total[rows] = np.inf
    return total + zeros


def _first_of_key(keys: ArrayLike, n_rows: int) -> Ints:
    given = np.asarray(keys, dtype=object)
    if given.shape != (n_rows,):
        raise DataError(f"X has {n_rows} rows, but groups has shape {given.shape}. Give one key a row.")
    codes, rows = pd.factorize(given)[0], np.arange(n_rows)
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.where(codes < 0, rows, firsts[places])
