from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from trisjfsc import DataError, load, make_trial, planted_demo, tune
from trisjfsc.data.twins import equal_rows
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


@pytest.mark.parametrize("split", ["random", "stratified"])
def test_twins_stay_on_one_side(split):
    twice = planted_demo().take(np.tile(np.arange(90), 2))
    trial = make_trial(twice, split=split)
    assert not set(trial.train_rows % 90) & set(trial.test_rows % 90)
    assert len(trial.train_rows) == pytest.approx(120, abs=6)
    validation, test = ({row.tobytes() for row in trial.held_out(part)[0]} for part in ("validation", "test"))
    assert not validation & test


def test_rows_of_one_key_stay_on_one_side():
    keys = np.random.default_rng(0).integers(0, 40, 600).astype(str).astype(object)
    train, test = split_rows(replace(planted_demo(), groups=keys), 0)
    assert not set(keys[train]) & set(keys[test])
    assert len(train) == pytest.approx(400, abs=15)
    with pytest.raises(DataError, match="only 2 such groups"):
        split_rows(replace(planted_demo(), groups=keys < "2"), 0)


@pytest.mark.parametrize("name", ["cal500", "genbase", "langlog", "scene"])
def test_the_papers_sets_that_repeat_rows_keep_their_splits(name, shared_data):
    data = load(*sorted((shared_data / "paper").glob(f"{name}*")))
    assert equal_rows(data.X).max() + 1 < len(data.Y)
    assert np.array_equal(split_rows(data, 0)[0], random_split(len(data.Y), 0)[0])


def test_a_search_is_not_fooled_by_twins_or_keys():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.random((60, 8)), (4, 1)), np.tile(rng.random(60) < 0.5, 4)

    def score(X, **groups):
        return tune(KNeighborsClassifier(), X, y, grid={"n_neighbors": [1, 2]}, **groups).score

    nearly = X + rng.normal(0, 1e-6, X.shape)
    assert score(nearly) > 0.9
    assert max(score(X), score(nearly, groups=np.arange(240) % 60)) < 0.7
