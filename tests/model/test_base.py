"""The ways in which labels are given."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score, get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV

from tests.baselines.problems import problem
from trisjfsc import DataError, Ridge, TriSJFSC

X, Y = problem()
y = Y[:, 0]


def test_a_matrix_of_one_label_is_scored_by_ranking_the_rows():
    model = Ridge().fit(X, Y[:, :1])
    scores = model.decision_function(X)
    assert scores.shape == model.predict(X).shape == (60, 1)
    assert model.score(X, Y[:, :1]) == pytest.approx(average_precision_score(y, scores))
    assert get_scorer("roc_auc")(model, X, Y[:, :1]) == pytest.approx(roc_auc_score(y, scores))


def test_grid_search_on_one_label_does_not_just_take_the_first():
    search = GridSearchCV(TriSJFSC(mu2=500), {"mu1": [500, 0.1]}, cv=2).fit(X, y)
    assert search.best_params_ == {"mu1": 0.1}


def test_unknown_labels_are_not_scored():
    hidden = np.where(np.arange(60) < 20, np.nan, y)
    model = TriSJFSC(0.1, 0.1).fit(X, hidden)
    assert model.score(X, hidden) == model.score(X[20:], y[20:])


def test_rows_of_one_class_are_scored_by_the_share_that_is_right():
    model, absent = Ridge(0.1).fit(X, Y[:, :1]), y == 0
    assert model.score(X[absent], Y[absent, :1]) == pytest.approx(1 - model.predict(X[absent]).mean())


@pytest.mark.parametrize("classes", [["no", "yes"], [-1, 1], [1, 2]])
def test_one_label_may_have_any_two_classes(classes):
    named, plain = pd.Series(np.take(classes, y.astype(int))), Ridge(0.1).fit(X, y)
    model = Ridge(0.1).fit(X, named)
    np.testing.assert_array_equal(model.predict(X), np.take(classes, plain.predict(X).astype(int)))
    assert model.score(X, named) == plain.score(X, y)


@pytest.mark.parametrize("form", [sparse.csr_array, pd.DataFrame, lambda Y: Y == 1, lambda Y: Y.astype(str)])
def test_labels_in_any_container_score_alike(form):
    assert Ridge().fit(X, form(Y)).score(X, form(Y)) == Ridge().fit(X, Y).score(X, Y)


@pytest.mark.parametrize("dtype", [bool, int, float])
def test_classes_come_back_in_their_own_type(dtype):
    assert Ridge().fit(X, y.astype(dtype)).predict(X).dtype == dtype


def test_a_column_of_classes_is_taken_as_a_vector():
    named = pd.DataFrame({"kind": np.take(["a", "b", "c"], Y[:, :2].sum(axis=1).astype(int))})
    assert Ridge().fit(X, named).predict(X).tolist() == Ridge().fit(X, named["kind"]).predict(X).tolist()


@pytest.mark.parametrize(("target", "message"), [(X[:, 0], "y is continuous"), (np.arange(60), "not amounts or IDs")])
def test_amounts_are_no_classes(target, message):
    with pytest.raises(DataError, match=message):
        Ridge().fit(X, target)
