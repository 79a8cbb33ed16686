import numpy as np
import pandas as pd
import pytest
from cvxpy import sum_squares
from scipy.spatial.distance import cdist
from sklearn.metrics import mutual_info_score

from tests.baselines.problems import excess, l21, linear_unknowns, problem
from trisjfsc import MultiTaskLasso, MutualInformation, ReliefF


def test_mutual_information_is_scikit_learns_on_the_bins():
    X, Y = problem(100)
    X[:, 7] = X[:, 0] > 0.9  # too rare for a quantile to find
    bins = [*(pd.qcut(column, 5, labels=False) for column in X.T[:7]), X[:, 7]]
    expected = [sum(mutual_info_score(column, label) for label in Y.T) for column in bins]
    np.testing.assert_allclose(MutualInformation().fit(X, Y).feature_importances_, expected)


def test_relieff_is_its_formula_pair_by_pair():
    X, Y = problem(30)
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    pairs = [(i, j) for i, nearest in enumerate(cdist(X, X).argsort(axis=1)[:, 1:4]) for j in nearest]
    unlike = np.array([np.mean(Y[i] != Y[j]) for i, j in pairs])
    gaps = [abs(X[i] - X[j]) for i, j in pairs]
    expected = np.average(gaps, axis=0, weights=unlike) - np.average(gaps, axis=0, weights=1 - unlike)
    np.testing.assert_allclose(ReliefF(3).fit(X, Y).feature_importances_, expected)


def test_relieff_finds_features_that_matter_only_together():
    X = np.random.default_rng(0).random((300, 6))
    Y = ((X[:, 4] > 0.5) ^ (X[:, 5] > 0.5))[:, None]
    assert list(ReliefF(top=2).fit(X, Y).get_support(indices=True)) == [4, 5]


def test_multi_task_lasso_reaches_cvxpys_optimum():
    X, Y = problem()
    model, (W, b, scores) = MultiTaskLasso(0.2, tol=1e-8, scale=False).fit(X, Y), linear_unknowns(X, 4)
    largest = np.linalg.norm(X.T @ (Y - Y.mean(axis=0)), axis=1).max()
    assert excess(sum_squares(scores - Y) / 2 + 0.2 * largest * l21(W), {W: model.coef_.T, b: model.intercept_}) < 1e-5
    assert not MultiTaskLasso(1.001).fit(X, Y).get_support().any()


@pytest.mark.parametrize("selector", [MutualInformation, ReliefF, MultiTaskLasso])
def test_planted_features_stand_out_until_the_labels_are_shuffled(selector):
    X, Y = problem(400, 12)
    X[:, -1] = 1
    real, shuffled = (selector().fit(X, labels).feature_importances_ for labels in (Y, Y[::-1]))
    assert set(real.argsort()[-3:]) == {0, 1, 2}
    assert shuffled.max() < real.max() / 3
