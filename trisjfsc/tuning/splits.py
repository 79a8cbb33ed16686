"""Seeded splits of rows into training and held-out rows."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.spelling import counted
from trisjfsc.data.twins import group_folds, joined_keys, split_groups

TRAIN_SHARE = 2 / 3
FOLDS = 3
MIN_ROWS = 6  # leaves four rows to train on, and one each for validation and test
LEAST_GROUPS = 3
ENOUGH_ROWS = 3000  # to measure or calibrate a model on
SPLITS = {"random": "Random", "stratified": "Stratified by label", "file": "The files' own parts"}


def split_rows(data: Dataset, seed: int, split: str = "random", groups: Ints | None = None) -> tuple[Ints, Ints]:
    """Training and held-out rows of a data set, by one of ``SPLITS``.

    Each of the ``groups`` (n,), by default twins and the data's own, stays on one side. Of the files' own parts, the
    later ones lose the rows whose group is in the first.
    """
    n_rows = len(data.Y)
    if n_rows < MIN_ROWS:
        raise DataError(
            f"{data.name}: {n_rows} rows are too few to train on some and score on others. Give at least {MIN_ROWS}."
        )
    if split in ("random", "stratified"):
        groups = split_groups(data.X, data.groups) if groups is None else groups
        if groups.max() + 1 < LEAST_GROUPS:
            raise DataError(
                f"{data.name}: twins, and rows of one group, stay on one side of a split, and these rows form only "
                f"{counted(groups.max() + 1, 'such group')}. Give at least {LEAST_GROUPS}, or choose another group."
            )
        return grouped_split(groups, seed) if split == "random" else _stratified_groups(data.Y, groups, seed)
    if split != "file":
        raise ValueError(f"split must be one of {', '.join(SPLITS)}, not {split!r}.")
    if len(data.part_sizes) < 2:
        raise DataError(f"{data.name} has no test part. Give a train and a test file, or split at random.")
    train, test = np.split(np.arange(n_rows), data.part_sizes[:1])
    if data.groups is None:
        return train, test
    numbers = joined_keys(data.groups)
    unseen = test[~np.isin(numbers[test], numbers[train])]
    if len(unseen) < min(len(test), 2):
        raise DataError(
            f"{data.name}: the groups of the test part are in the training part too, which leaves no rows to score. "
            "Split at random, or give the column of the groups the role ID."
        )
    return train, unseen


def held_out_folds(X: Matrix, keys: ArrayLike | None, repeats: int, rng: np.random.Generator) -> list[Bools]:
    """The held-out rows (n,) of each fold, in several draws of ``FOLDS`` folds. No group is divided."""
    together = _fold_groups(X, keys)
    draws = [group_folds(together, FOLDS, rng) for _ in range(repeats)]
    return [draw == fold for draw in draws for fold in np.unique(draw)]


def _fold_groups(X: Matrix, keys: ArrayLike | None) -> Ints:
    """(n,) `split_groups` of whatever a search is given: numbers, or for a pipeline a table or a column of texts."""
    if not sparse.issparse(X):
        table = pd.DataFrame(X)
        is_numeric = all(map(pd.api.types.is_numeric_dtype, table.dtypes))
        X = table.astype(float).to_numpy() if is_numeric else table.apply(lambda cells: cells.factorize()[0]).to_numpy()
    return split_groups(X, keys)


def random_split(n_rows: int, seed: int | list[int], train_share: float = TRAIN_SHARE) -> tuple[Ints, Ints]:
    """Sorted training and held-out rows, drawn uniformly."""
    order = np.random.default_rng(seed).permutation(n_rows)
    n_train = round(train_share * n_rows)
    return np.sort(order[:n_train]), np.sort(order[n_train:])


def grouped_split(groups: Ints, seed: int | list[int], train_share: float = TRAIN_SHARE) -> tuple[Ints, Ints]:
    """The same for whole groups (n,). If each row is alone, or all are together, it is `random_split`."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) in (1, len(groups)):
        return random_split(len(groups), seed, train_share)
    order = np.random.default_rng(seed).permutation(len(sizes))
    n_train = 1 + np.abs(np.cumsum(sizes[order])[:-1] - train_share * len(groups)).argmin()
    if len(sizes) > LEAST_GROUPS:  # either side may be divided again
        n_train = np.clip(n_train, 2, len(sizes) - 2)
    in_train = np.isin(numbers, order[:n_train])
    return np.flatnonzero(in_train), np.flatnonzero(~in_train)


def _stratified_groups(Y: Floats, groups: Ints, seed: int) -> tuple[Ints, Ints]:
    tags = np.zeros((groups.max() + 1, Y.shape[1]))
    np.maximum.at(tags, groups, Y == 1)
    in_train = np.isin(groups, stratified_split(tags, seed)[0])
    return np.flatnonzero(in_train), np.flatnonzero(~in_train)


def stratified_split(Y: Floats, seed: int) -> tuple[Ints, Ints]:
    """Sorted training and held-out rows that share out each label's positives, the rarest label first."""
    order = np.random.default_rng(seed).permutation(len(Y))
    present = Y[order] == 1
    in_train, placed = np.zeros(len(Y), dtype=bool), np.zeros(len(Y), dtype=bool)

    def share_out(rows: Bools) -> None:
        free = np.flatnonzero(rows & ~placed)
        wanted = round(TRAIN_SHARE * rows.sum()) - in_train[rows].sum()
        in_train[free[: max(wanted, 0)]] = True
        placed[free] = True

    for label in np.argsort(present.sum(axis=0), kind="stable"):
        share_out(present[:, label])
    share_out(np.ones(len(Y), dtype=bool))
    return np.sort(order[in_train]), np.sort(order[~in_train])


def enough_folds(groups: Ints, rng: np.random.Generator) -> list[Bools]:
    """The held-out rows (n,) of five folds of whole groups (n,), or of only as many as hold ``ENOUGH_ROWS`` rows."""
    folds = group_folds(groups, 5, rng)
    n_needed = 1 + np.searchsorted(np.bincount(folds).cumsum(), ENOUGH_ROWS)
    return [folds == fold for fold in np.unique(folds)[:n_needed]]
