from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

from tests.model.reference import assert_certified, optimum
from trisjfsc.model import Parameters, Problem, iterate, solve
from trisjfsc.model.solvers.rough_path import RoughPath

PAYS = "trisjfsc.model.solvers.working_set.pays"
SPARSE, FOR_TEXTS = Parameters(2.5, 1.8, 1, 0.05), Parameters(6, 4, 1, 0.016)


@pytest.fixture
def always(monkeypatch):
    """Working sets on problems that are small enough for CVXPY."""
    monkeypatch.setattr(PAYS, lambda *_: True)


def wide():
    rng = np.random.default_rng(0)
    X = rng.random((50, 70))
    return X, 1.0 * (X[:, :3] + X[:, 3:4] + 0.1 * rng.normal(size=(50, 3)) > 1)


def texts():
    """Words of all frequencies, of which two go with each label. The shortest texts are near to all others."""
    rng = np.random.default_rng(0)
    words = rng.random((600, 900)) < rng.random((600, 1)) * 0.9 / np.arange(1, 901) ** 0.6
    labels = (words[:, 2:6] | words[:, 6:10]) ^ (rng.random((600, 4)) < 0.03)
    return sparse.csr_array(1.0 * words), 1.0 * labels


@pytest.mark.parametrize(
    "parameters",
    [
        SPARSE,
        Parameters(2.5, 3, 1, 0),  # only W
        Parameters(9, 1.5, 3, 0.1),  # only M
        Parameters(1, 0.7, 0.4, 0.02),
    ],
)
def test_every_bound_on_the_way_encloses_cvxpys_optimum(always, parameters):
    fit = assert_certified(*wide(), parameters)
    assert (fit.W + fit.M).any()
    assert fit.state.features.shape[1] < 70


def test_unknown_labels_weights_and_the_quadratic_graph_match_cvxpy(always):
    (X, Y), rng = wide(), np.random.default_rng(1)
    for fit in (
        assert_certified(X, np.where(rng.random(Y.shape) < 0.2, np.nan, Y), SPARSE),
        assert_certified(X, Y, SPARSE, weights=rng.integers(0, 4, len(Y)) / 1.5),
        assert_certified(X, Y, SPARSE, quadratic=True),
    ):
        assert 0 < fit.state.features.shape[1] < 70


def test_strong_edges_start_without_features_and_take_them_in(always):
    X, Y = wide()
    X[:, :3] += 4 * Y
    fit = assert_certified(X, Y, Parameters(2.5, 1.8, 1, 0.3))
    assert (fit.W + fit.M)[:3].any(axis=1).all()
    assert fit.state.features.shape[1] < 70


def test_a_collapse_that_needs_iterations_matches_cvxpy(always):
    fit = assert_certified(*wide(), Parameters(1.5, 1, 1, 0.26))
    assert fit.iteration > 0
    assert not (fit.W + fit.M).any()


def test_a_feature_that_helps_only_beside_another_is_taken_in(always):
    rng = np.random.default_rng(0)
    signal, nuisance = rng.choice([-1.0, 1.0], (2, 60))
    nuisance -= signal * (nuisance @ signal) / 60
    X, Y = np.column_stack([signal + 2 * nuisance, nuisance]), 1.0 * (signal[:, None] > 0)
    assert abs(Problem(X, Y).median_model.feature_gradient[1, 0]) < 1
    assert assert_certified(X, Y, Parameters(2, 2, 1, 0)).W.all()


def test_a_set_that_lacks_a_needed_feature_is_never_certified(always, monkeypatch):
    X, Y = wide()
    monkeypatch.setattr(
        "trisjfsc.model.solvers.splitting.working_set", lambda whole, *_: whole.subset(np.arange(1, 70))
    )
    fit = solve(Problem(X, Y), SPARSE, max_iter=200)
    assert not fit.converged
    assert fit.lower_bound <= optimum(X, Y, SPARSE) < fit.objective


@pytest.mark.parametrize("max_iter", [1, 6, 7, 15])
def test_the_limit_ends_a_solve_with_true_bounds_and_a_state_to_go_on_from(always, max_iter):
    X, Y = wide()
    fit, best = solve(Problem(X, Y), SPARSE, tol=1e-6, max_iter=max_iter), optimum(X, Y, SPARSE)
    assert (fit.iteration, fit.converged) == (max_iter, False)
    assert fit.lower_bound <= best <= fit.objective
    assert solve(Problem(X, Y), SPARSE, start=fit).objective == pytest.approx(best, rel=1e-3)


def test_texts_get_a_working_set_and_the_whole_solves_answer_from_any_start(monkeypatch):
    problem = Problem(*texts())
    starts = [None, *(solve(problem, Parameters(mu, mu / 1.5, 1, 0.016)) for mu in (0.7, 4, 20))]
    fits = [solve(problem, FOR_TEXTS, tol=1e-4, start=start) for start in starts]
    rough = RoughPath(problem).fit(FOR_TEXTS)[0]
    monkeypatch.setattr(PAYS, lambda *_: False)
    whole = solve(problem, FOR_TEXTS, tol=1e-4)
    assert whole.state.features is problem.features
    assert fits[0].state.features.shape[1] < 100
    for fit in fits:
        assert fit.converged
        assert max(fit.lower_bound, whole.lower_bound) <= min(fit.objective, whole.objective)
        np.testing.assert_allclose(fit.W + fit.M, whole.W + whole.M, atol=0.02)
    np.testing.assert_allclose(rough, whole.W + whole.M, atol=0.1)


def test_the_history_only_closes_and_watching_changes_nothing():
    problem = Problem(*texts())
    history = list(iterate(problem, FOR_TEXTS, watched=True))
    assert all(a.iteration < b.iteration for a, b in pairwise(history))
    assert all(a.lower_bound <= b.lower_bound <= b.objective <= a.objective for a, b in pairwise(history))
    assert all(each.W.shape == (900, 4) for each in history)
    assert np.array_equal(history[-1].W, solve(Problem(*texts()), FOR_TEXTS).W)


def test_small_data_is_solved_whole():
    problem = Problem(*wide())
    assert solve(problem, SPARSE).state.features is problem.features
