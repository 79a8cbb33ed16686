import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.linear_model import Ridge
from sklearn.multioutput import MultiOutputRegressor

from tests.baselines.problems import descends, l21, linear_unknowns, problem
from trisjfsc.compression import CPLST, PLST, RLC

X, Y = problem(n_labels=10)


def degrees_between(first, second):
    return np.degrees(subspace_angles(first, second).max())


@pytest.mark.parametrize("dependence", [0, 0.5, 3])
@pytest.mark.parametrize("epsilon", [0.01, 1])
def test_the_objective_never_rises(dependence, epsilon):
    history = RLC(3, dependence=dependence, epsilon=epsilon, tol=1e-12).fit(X, Y).history_
    assert descends(history)
    np.testing.assert_allclose(history["objective"], history["encoding"] + history["dependence"])


@pytest.mark.parametrize(("dependence", "limit"), [(0, PLST), (1, CPLST)])
def test_the_first_step_is_plst_or_cplst(dependence, limit):
    first_step = RLC(3, dependence=dependence, max_iter=1).fit(X, Y)
    assert degrees_between(first_step.projection_, limit(3).fit(X, Y).projection_) < 1e-6


def test_at_its_projection_cvxpy_finds_the_same_objective():
    model = RLC(3, alpha=2, epsilon=0.3, tol=1e-12, max_iter=500, scale=False).fit(X, Y)
    U, smoothing = model.projection_, np.full((len(X), 1), 0.3)
    W, _, predicted = linear_unknowns(X, 3)
    centred = Y - cp.outer(np.ones(len(X)), cp.Variable(10))
    encoding = l21(cp.hstack([centred @ (np.eye(10) - U @ U.T), smoothing]))
    penalty_shares = cp.outer(np.full(len(X), np.sqrt(2 / len(X))), cp.vec(W, order="C"))
    dependence = l21(cp.hstack([centred @ U - predicted, penalty_shares, smoothing]))
    best = cp.Problem(cp.Minimize(encoding + 0.5 * dependence)).solve(solver=cp.CLARABEL)
    assert model.history_["objective"].iloc[-1] == pytest.approx(best, rel=1e-6)
    losses = np.linalg.norm(cp.hstack([centred @ U - predicted, penalty_shares, smoothing]).value, axis=1)
    weights = 1 / np.maximum(losses, np.median(losses))
    np.testing.assert_allclose(model.row_weights_, weights / weights.mean(), atol=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_a_planted_subspace_is_recovered_despite_outliers(seed):
    rng = np.random.default_rng(seed)
    prototypes, kinds = (rng.random((4, 30)) < 0.25).astype(float), rng.integers(4, size=300)
    features = rng.normal(size=(4, 10))[kinds] + 0.3 * rng.normal(size=(300, 10))
    labels = prototypes[kinds]
    labels[:60] = rng.random((60, 30)) < 0.5
    planted = (prototypes[1:] - prototypes[0]).T
    model = RLC(3, alpha=1, dependence=1, epsilon=0.01, tol=1e-6).fit(features, labels)
    assert degrees_between(model.projection_, planted) < 1
    assert degrees_between(CPLST(3, alpha=1).fit(features, labels).projection_, planted) > 3
    assert model.encoding_weights_[:60].max() < model.encoding_weights_[60:].min()


@pytest.mark.parametrize("regressor", [Ridge(3), MultiOutputRegressor(Ridge(3))], ids=repr)
def test_the_regressor_gets_the_row_weights(regressor):
    model = RLC(3, regressor=regressor, scale=False).fit(X, Y)
    expected = Ridge(3).fit(X, model.encode(Y), sample_weight=model.row_weights_).predict(X)
    np.testing.assert_allclose(model.decision_function(X), model.decode(expected), atol=1e-10)


@pytest.mark.parametrize("n_rows", [60, 300])
def test_on_near_copies_of_three_signals_it_is_shrunk_no_more_than_cplst(n_rows):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(n_rows + 1000, 10))
    labels = np.repeat(features[:, :3], 8, axis=1) + 0.3 * rng.normal(size=(len(features), 24)) > 0.3
    rlc, cplst = (method(3).fit(features[:n_rows], labels[:n_rows]) for method in (RLC, CPLST))
    right = [(model.predict(features[n_rows:]) == labels[n_rows:]).mean() for model in (rlc, cplst)]
    assert right[0] > right[1] - 0.025
    assert np.linalg.norm(rlc.regressor_.coef_) == pytest.approx(np.linalg.norm(cplst.regressor_.coef_), rel=0.1)


def test_nothing_is_rows_by_rows():
    features, labels = problem(5000)
    tracemalloc.start()
    RLC(2).fit(features, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000**2 / 4
