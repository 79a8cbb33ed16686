import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.linear_model import Lasso, LinearRegression

from tests.baselines.problems import excess, problem
from trisjfsc.baselines import JFSC

TIGHT = {"tol": 1e-9, "max_iter": 20_000, "scale": False}


def within_minus_between(X, label):
    total = np.zeros((X.shape[1], X.shape[1]))
    for group in X[label == 0], X[label == 1]:
        centred, offset = group - group.mean(axis=0), group.mean(axis=0) - X.mean(axis=0)
        total += centred.T @ centred - len(group) * np.outer(offset, offset)
    return total


@pytest.mark.parametrize("settings", [TIGHT, {"scale": False}], ids=["tight", "default"])
@pytest.mark.parametrize(("alpha", "beta", "gamma"), [(1, 0, 0.25), (1, 16, 0.25), (0.1, 1024, 1)])
def test_reaches_the_optimum_with_explicit_scatter_matrices(alpha, beta, gamma, settings):
    X, Y = problem()
    model = JFSC(alpha, beta, gamma, **settings).fit(X, Y)
    R = squareform(pdist(Y.T, "cosine"))
    R -= np.linalg.eigvalsh(R).min() * np.eye(4)
    centred, targets, fisher = X - X.mean(axis=0), Y - Y.mean(axis=0), min(beta / len(X), 1)
    W = cp.Variable((8, 4))
    objective = np.square(targets).sum() / 2 - cp.sum(cp.multiply(centred.T @ targets, W))
    objective += gamma * cp.sum(cp.abs(W)) + alpha / 2 * sum(cp.quad_form(row, cp.psd_wrap(R)) for row in W)
    for j in range(4):
        objective += cp.quad_form(W[:, j], centred.T @ centred + fisher * within_minus_between(X, Y[:, j])) / 2
    assert excess(objective, {W: model.coef_.T}) < 1e-3


def test_the_sparsity_term_alone_gives_the_lasso():
    X, Y = problem()
    model, lasso = JFSC(0, 0, 0.5, **TIGHT).fit(X, Y), Lasso(0.5 / len(X), tol=1e-12).fit(X, Y)
    np.testing.assert_allclose(model.decision_function(X), lasso.predict(X), atol=1e-6)
    np.testing.assert_array_equal(model.coef_ == 0, lasso.coef_ == 0)


def test_the_fisher_term_alone_rescales_least_squares():
    X, Y = problem()
    ratios = JFSC(0, 30, 0, **TIGHT).fit(X, Y).coef_ / LinearRegression().fit(X, Y).coef_
    assert (ratios > 0).all()
    np.testing.assert_allclose(ratios / ratios[:, :1], 1, atol=1e-4)


def test_the_weights_vanish_at_the_largest_covariance():
    X, Y = problem()
    limit = np.abs((X - X.mean(axis=0)).T @ Y).max()
    assert not JFSC(gamma=1.01 * limit, **TIGHT).fit(X, Y).coef_.any()
    assert JFSC(gamma=0.99 * limit, **TIGHT).fit(X, Y).coef_.any()
