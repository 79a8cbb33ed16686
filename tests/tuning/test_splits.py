import numpy as np
import pytest

from trisjfsc import DataError, planted_demo
from trisjfsc.tuning.splits import random_split, split_rows, stratified_split


@pytest.mark.parametrize("split", ["random", "stratified"])
def test_two_thirds_train_and_every_row_is_used_once(split):
    train, test = split_rows(planted_demo(), 3, split)
    assert len(train) == pytest.approx(400, abs=4)
    assert sorted([*train, *test]) == list(range(600))


def test_only_the_seed_decides():
    first = random_split(50, 1)[0]
    np.random.seed(99)  # noqa: NPY002
    assert np.array_equal(first, random_split(50, 1)[0])
    assert not np.array_equal(first, random_split(50, 2)[0])


@pytest.mark.parametrize("seed", range(5))
def test_stratifying_gives_both_parts_their_share_of_rare_labels(seed):
    Y = np.zeros((90, 10))
    for label in range(10):
        Y[3 * label : 3 * label + 3, label] = 1
    train, test = stratified_split(Y, seed)
    assert (Y[train].sum(axis=0) == 2).all()
    assert len(test) == 30


def test_impossible_splits_are_refused():
    with pytest.raises(DataError, match="5 rows are too few"):
        split_rows(planted_demo().take(np.arange(5)), 0)
    with pytest.raises(DataError, match="no test part"):
        split_rows(planted_demo(), 0, "file")
