"""Seeded splits of rows into training and held-out rows."""

import numpy as np

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints

TRAIN_SHARE = 2 / 3
MIN_ROWS = 6  # leaves four rows to train on, and one each for validation and test
SPLITS = {"random": "Random", "stratified": "Stratified by label", "file": "The files' own parts"}


def split_rows(data: Dataset, seed: int, split: str = "random") -> tuple[Ints, Ints]:
    """Training and held-out rows of a data set, by one of ``SPLITS``."""
    n_rows = len(data.Y)
    if n_rows < MIN_ROWS:
        raise DataError(
            f"{data.name}: {n_rows} rows are too few to train on some and score on others. Give at least {MIN_ROWS}."
        )
    if split == "random":
        return random_split(n_rows, seed)
    if split == "stratified":
        return stratified_split(data.Y, seed)
    if split != "file":
        raise ValueError(f"split must be one of {', '.join(SPLITS)}, not {split!r}.")
    if len(data.part_sizes) < 2:
        raise DataError(f"{data.name} has no test part. Give a train and a test file, or split at random.")
    return np.arange(data.part_sizes[0]), np.arange(data.part_sizes[0], n_rows)


def random_split(n_rows: int, seed: int, train_share: float = TRAIN_SHARE) -> tuple[Ints, Ints]:
    """Sorted training and held-out rows, drawn uniformly."""
    order = np.random.default_rng(seed).permutation(n_rows)
    n_train = round(train_share * n_rows)
    return np.sort(order[:n_train]), np.sort(order[n_train:])


def stratified_split(Y: Floats, seed: int, train_share: float = TRAIN_SHARE) -> tuple[Ints, Ints]:
    """Sorted training and held-out rows that share out each label's positives, the rarest label first."""
    order = np.random.default_rng(seed).permutation(len(Y))
    present = Y[order] == 1
    in_train, placed = np.zeros(len(Y), dtype=bool), np.zeros(len(Y), dtype=bool)

    def share_out(rows: Bools) -> None:
        free = np.flatnonzero(rows & ~placed)
        wanted = round(train_share * rows.sum()) - in_train[rows].sum()
        in_train[free[: max(wanted, 0)]] = True
        placed[free] = True

    for label in np.argsort(present.sum(axis=0), kind="stable"):
        share_out(present[:, label])
    share_out(np.ones(len(Y), dtype=bool))
    return np.sort(order[in_train]), np.sort(order[~in_train])
