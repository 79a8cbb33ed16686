"""No split, fold, sample or search puts the rows of one group on both of its sides."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from trisjfsc import Preparation, audit_labels, load, make_trial, sample_rows, tune
from trisjfsc.data.dataset import from_arrays
from trisjfsc.evaluation.halves import HALF_SPLITS
from trisjfsc.tuning.splits import held_out_folds

SIZES = st.lists(st.integers(1, 12) | st.just(90), min_size=8, max_size=40)
QUICK = settings(max_examples=15, deadline=None, derandomize=True, database=None)


def grouped(sizes, seed):
    """The first feature tells each row's group."""
    rng = np.random.default_rng(seed)
    owners = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    data = from_arrays(np.column_stack([owners, rng.random(len(owners))]), rng.random((len(owners), 2)) < 0.5)
    return replace(data, groups=owners.astype(str).astype(object))


def are_apart(*sides):
    sets = [set(np.round(side, 9)) for side in sides]
    return all(sets) and sum(map(len, sets)) == len(set.union(*sets))


class Spy(ClassifierMixin, BaseEstimator):
    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y, groups=None):
        assert len(set(zip(X[:, 0], groups, strict=True))) == len(set(groups))
        self.seen_ = X[:, 0]
        return self

    def predict(self, X):
        assert are_apart(self.seen_, X[:, 0])
        return np.ones((len(X), 2))


@QUICK
@given(SIZES, st.integers(0, 99))
@pytest.mark.filterwarnings("ignore:.*set on no training row")
def test_every_trial_keeps_groups_whole(sizes, seed):
    data = grouped(sizes, seed)
    for split in ("random", "stratified"):
        trial = make_trial(data, seed=seed, split=split)
        assert are_apart(trial.X_train[:, 0], *(trial.held_out(part)[0][:, 0] for part in ("validation", "test")))
    for half_split in HALF_SPLITS.values():
        trial = half_split(data, seed)
        assert are_apart(data.X[trial.train_rows, 0], data.X[trial.test_rows, 0])


@QUICK
@given(st.lists(st.integers(2, 30), min_size=2, max_size=20), st.integers(0, 99))
def test_folds_and_the_fits_of_a_search_keep_groups_whole(sizes, seed):
    data = grouped(sizes, seed)
    for held_out in held_out_folds(data.X, data.groups, 2, np.random.default_rng(seed)):
        assert are_apart(data.X[held_out, 0], data.X[~held_out, 0])
    tune(Spy(), data.X, data.Y, grid={"unused": [0, 1]}, seed=seed, groups=data.groups)


def test_a_sample_takes_whole_groups_unless_few_would_fit():
    small, large = np.arange(3000) % 600, np.arange(3000) % 10
    assert set(np.unique_counts(small[sample_rows(3000, 1000, 0, small)]).counts) == {5}
    assert len(set(large[sample_rows(3000, 1000, 0, large)])) == 10


def customers(blur=0.05):
    """Labels that are a coin toss for each customer, and features that tell who it is."""
    rng = np.random.default_rng(0)
    owners = np.arange(480) % 80
    table = pd.DataFrame(rng.normal(size=(80, 8))[owners] + rng.normal(0, blur, (480, 8))).add_prefix("x")
    labels = {name: (rng.random(80) < 0.5)[owners] for name in "abc"}
    return table.assign(customer_id=owners, **labels)


def test_a_search_takes_the_groups_from_the_frame():
    def score(role):
        data = load(customers(), labels=-3, roles={"customer_id": role})
        model, grid = (
            make_pipeline(Preparation(), KNeighborsClassifier()),
            {"kneighborsclassifier__n_neighbors": [1, 3]},
        )
        return tune(model, data.features, data.Y[:, 0], grid=grid).score

    assert score("group") < 0.7 < 0.95 < score("id")


def test_the_audit_lets_no_row_vouch_for_another_of_its_group():
    table, rng = customers(blur=0.3), np.random.default_rng(1)
    turned = rng.random((len(table), 3)) < 0.08
    table[list("abc")] ^= turned

    def auc(role):
        audit = audit_labels(load(table, labels=-3, roles={"customer_id": role}))
        return roc_auc_score(turned.ravel(), audit.chance_wrong.ravel())

    assert auc("group") < 0.65 < 0.8 < auc("id")
