import numpy as np
import pytest
from scipy import sparse

from tests.baselines.problems import problem
from tests.model.reference import assert_certified, optimum, value_at
from trisjfsc.model import Parameters, Problem, provably_collapsed, solve

USUAL = Parameters(0.5, 0.35, 1, 0.1)
ROWS = np.arange(60)
WEIGHTS = {
    "mild": np.linspace(0.5, 2, 60),
    "a few heavy": np.where(ROWS % 10, 1.0, 100.0),
    "spread over 1:100": np.geomspace(0.05, 5, 60),
    "some zero": ROWS % 4 * 1.0,
}


@pytest.mark.parametrize("name", WEIGHTS)
@pytest.mark.parametrize("unknown", [0, 0.3])
@pytest.mark.parametrize("parameters", [USUAL, Parameters(0.3, 0.2, 0.5, 0), Parameters(0, 0, 2, 0.05)])
def test_weighted_fits_match_cvxpy_in_few_iterations(name, unknown, parameters):
    X, Y = problem()
    Y[np.random.default_rng(1).random(Y.shape) < unknown] = np.nan
    assert assert_certified(X, Y, parameters, weights=WEIGHTS[name]).iteration <= 600


@pytest.mark.parametrize("name", ["spread over 1:100", "some zero"])
def test_wide_features_and_the_quadratic_graph_term(name):
    assert_certified(*problem(), USUAL, quadratic=True, weights=WEIGHTS[name])
    assert_certified(*problem(20, 70), USUAL, weights=WEIGHTS[name][::3])


@pytest.mark.parametrize("parameters", [USUAL, Parameters(0.3, 0.2, 1, 0.4)])
def test_work_in_blocks_is_certified_too(monkeypatch, parameters):
    sizes = {"ROW_BLOCK_CELLS": 100, "COLUMN_BLOCK_CELLS": 180, "SMALL_PRODUCT": 800, "LEAST_PRODUCT_ROWS": 1}
    for name, size in sizes.items():
        monkeypatch.setattr(f"trisjfsc.model.blocks.{name}", size)
    X, Y = problem()
    Y[np.random.default_rng(1).random(Y.shape) < 0.2] = np.nan
    assert_certified(X, Y, parameters, weights=WEIGHTS["some zero"])


def test_a_whole_component_may_be_weightless():
    X, Y = problem()
    weights = (ROWS % 3 > 0) * 1.0
    X = np.column_stack([X, 30 * (1 - weights)])  # and this column varies on no other row
    assert_certified(X, Y, USUAL, weights=weights)
    for parameters in (USUAL, Parameters(0.5, 0.35, 1, 0)):
        fit = solve(Problem(X, Y, sample_weight=weights), parameters, "paper")
        assert fit.objective == pytest.approx(value_at(X, Y, parameters, fit, weights=weights))


def test_without_a_graph_a_weight_repeats_its_row():
    X, Y = problem()
    parameters, counts = Parameters(0.5, 0.35, 1, 0), ROWS % 4
    weighted = solve(Problem(X, Y, sample_weight=counts), parameters, tol=1e-5)
    repeated = solve(Problem(X.repeat(counts, axis=0), Y.repeat(counts, axis=0)), parameters, tol=1e-5)
    assert weighted.objective == pytest.approx(repeated.objective, rel=2e-5)


@pytest.mark.parametrize("name", WEIGHTS)
def test_proofs_of_collapse_hold(name):
    X, Y = problem()
    data = Problem(X, Y, sample_weight=WEIGHTS[name])
    assert not provably_collapsed(data, USUAL)
    for parameters in (Parameters(5000, 5000, 1, 0), Parameters(0.01, 0.01, 0.1, 50)):
        fit = solve(data, parameters)
        assert (fit.iteration, fit.converged) == (0, True)
        assert fit.objective == pytest.approx(optimum(X, Y, parameters, weights=WEIGHTS[name]), rel=1e-5)


@pytest.mark.parametrize("n_features", [20, 200])
def test_sparse_features_agree_with_dense_ones(monkeypatch, n_features):
    X, Y = problem(60, n_features)
    X, weights = X * (X > 0.8), WEIGHTS["some zero"]
    dense = solve(Problem(X, Y, sample_weight=weights), USUAL)
    monkeypatch.setattr("trisjfsc.model.mixed.SPARSE_CELLS", 0)
    monkeypatch.setattr("trisjfsc.model.mixed.SPARSE_SHARE", 2)
    data = Problem(sparse.csr_array(X), Y, sample_weight=weights)
    fit = solve(data, USUAL)
    assert data.features.is_sparse
    assert fit.converged
    assert pytest.approx(dense.W, abs=1e-3) == fit.W


def test_other_labels_or_weights_share_what_they_can():
    X, Y = problem()
    first = Problem(X, Y, sample_weight=WEIGHTS["mild"])
    solve(first, USUAL)
    relabelled, reweighted = first.with_labels(1 - Y), first.with_labels(Y, sample_weight=WEIGHTS["some zero"])
    assert relabelled.features is first.features
    assert reweighted.graph is first.graph
    for reused, labels, name in ((relabelled, 1 - Y, "mild"), (reweighted, Y, "some zero"), (first, Y, "mild")):
        assert np.array_equal(solve(reused, USUAL).W, solve(Problem(X, labels, sample_weight=WEIGHTS[name]), USUAL).W)


@pytest.mark.parametrize("weights", [np.ones(59), np.ones((60, 1)), 0 * ROWS, ROWS - 1, np.where(ROWS, 1, np.nan)])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        Problem(*problem(), sample_weight=weights)
