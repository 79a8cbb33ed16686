import numpy as np

from trisjfsc import AutoTriSJFSC
from trisjfsc.auto.finishing import parent_lifts


def test_a_parent_ranks_above_its_child():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((600, 5))
    child = X[:, 0] + rng.normal(0, 0.5, 600) > 0
    Y = np.column_stack([child | (rng.random(600) < 0.04), child, X[:, 1] > 0])
    scores = AutoTriSJFSC().fit(X[:300], Y[:300]).decision_function(X[300:])
    assert (scores[:, 0] > scores[:, 1])[child[300:]].mean() > 0.9


def test_only_evident_parents_are_lifted():
    Y = np.arange(200)[:, None] < [100, 50, 2, 50]
    scores = np.tile([0.5, 0.7, 0.9, 0.6], (200, 1))
    np.testing.assert_allclose(parent_lifts(Y, scores), [0.2, 0, 0, 0])
    assert not parent_lifts(np.random.default_rng(0).permuted(Y, axis=0), scores).any()


def test_a_rare_parent_is_not_lifted_above_the_true_labels_of_other_rows():
    rows = np.arange(400)[:, None]
    Y = np.hstack([rows < 20, rows < 10, rows >= 20])
    scores = np.where(rows < 20, [0.3, 0.6, 0], [0, 0, 0.9])
    np.testing.assert_allclose(parent_lifts(Y, scores), [0.3, 0, 0])
    scores[20:, 2] = 0.2
    assert not parent_lifts(Y, scores).any()
