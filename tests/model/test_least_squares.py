import numpy as np
import pytest
from sklearn import linear_model

from tests.baselines.problems import problem
from trisjfsc.baselines import Ridge
from trisjfsc.model.least_squares import ridge
from trisjfsc.model.mixed import MixedRows


@pytest.mark.parametrize("n_features", [8, 200], ids=["primal", "dual"])
@pytest.mark.parametrize("as_sparse", [False, True])
@pytest.mark.parametrize("each_its_own", [False, True])
def test_weighted_ridge_matches_scikit_learn(n_features, each_its_own, as_sparse, monkeypatch):
    X, Y = problem(n_features=n_features)
    if as_sparse:
        monkeypatch.setattr("trisjfsc.model.mixed.SPARSE_CELLS", 0)
        monkeypatch.setattr("trisjfsc.model.mixed.SPARSE_SHARE", 0.5)
        X[3:] *= X[3:] > 0.8
        X[:, 1] = 1
        assert MixedRows.of(X)
    rng = np.random.default_rng(1)
    weights = rng.uniform(0.1, 3, len(X))
    penalty = rng.uniform(0.1, 3, n_features) if each_its_own else 0.7
    # A penalty for each feature is the penalty 1 on rescaled features.
    reference = linear_model.Ridge(1).fit(X / np.sqrt(penalty), Y, sample_weight=weights)
    W, b = ridge(X, Y, penalty, weights)
    np.testing.assert_allclose(W, (reference.coef_ / np.sqrt(penalty)).T, atol=1e-9)
    np.testing.assert_allclose(b, reference.intercept_, atol=1e-9)


def test_duplicate_columns_and_a_vanishing_penalty_give_least_squares():
    X, Y = problem()
    doubled = np.hstack([X, X, X])
    W, b = ridge(doubled, Y, 1e-30)
    expected = linear_model.LinearRegression().fit(X, Y).predict(X)
    np.testing.assert_allclose(doubled @ W + b, expected, atol=1e-6)


def test_the_estimator_is_ridge_on_the_labels():
    X, Y = problem()
    scores = Ridge(2, scale=False).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(scores, linear_model.Ridge(2).fit(X, Y).predict(X), atol=1e-10)
