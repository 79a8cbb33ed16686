import tracemalloc
from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import minmax_scale

from tests.baselines.problems import problem
from tests.model.reference import assert_certified, optimum
from trisjfsc import load
from trisjfsc.model import Parameters, Problem, iterate, provably_collapsed, solve

USUAL = Parameters(0.5, 0.35, 1, 0.1)


@pytest.mark.parametrize("seed", range(12))
def test_random_parameters_match_cvxpy(seed):
    parameters = Parameters(*10 ** np.random.default_rng(seed).uniform([-2, -2, -1, -3], [0.5, 0.5, 1, 0.5]))
    assert_certified(*problem(seed=seed), parameters)


def awkward_problems():
    X, Y = problem()
    far_apart = X + 30 * (np.arange(60) % 3)[:, None]
    return {
        "several components": (far_apart / 60, Y),
        "duplicate rows": (X[np.arange(60) % 12], Y),
        "duplicate and constant columns": (np.column_stack([X, X[:, :2], np.ones(60)]), Y),
        "more features than rows": problem(20, 45),
        "more labels than rows": problem(14, 5, 18),
        "one label": (X, Y[:, :1]),
        "constant labels": (X, np.column_stack([Y, np.zeros(60), np.ones(60)])),
        "no label at all": (X, 0 * Y),
        "no feature varies": (0 * X, Y),
        "fewer rows than neighbours": (X[:4], Y[:4]),
        "unknown labels": (X, np.where(np.random.default_rng(1).random(Y.shape) < 0.3, np.nan, Y)),
        "unknown row and column": (
            X,
            np.where((np.arange(60)[:, None] < 5) | (np.arange(4) == 2), np.nan, Y),
        ),
    }


@pytest.mark.parametrize("name", awkward_problems())
@pytest.mark.parametrize("lambda2", [0, 0.1, 2])
def test_awkward_problems_match_cvxpy(name, lambda2):
    assert_certified(*awkward_problems()[name], Parameters(0.3, 0.2, 1, lambda2))


def test_rigid_edges_match_cvxpy():
    assert assert_certified(*awkward_problems()["several components"], Parameters(0.001, 0.01, 0.1, 10)).iteration > 0


@pytest.mark.parametrize("lambda2", [0.01, 0.3])
def test_ablations_match_cvxpy(lambda2):
    assert_certified(*problem(), Parameters(0, 0, 1, lambda2))
    assert_certified(*problem(), Parameters(0.5, 0.35, 1, lambda2), quadratic=True)


@pytest.fixture(scope="module")
def emotions(shared_data):
    data = load(shared_data / "paper/emotions.arff", shared_data / "paper/emotions.xml")
    return Problem(minmax_scale(data.X), data.Y)


@pytest.mark.parametrize(
    ("parameters", "best", "shared", "specific"),
    [
        ((1, 0.6, 1, 0.1), 589.9409, 67, 65),
        ((0.1, 0.1, 1, 0.1), 571.0847, 72, 0),
        ((3, 1, 0.5, 0.02), 294.1648, 0, 130),
        ((1, 1, 1, 0), 516.4416, 67, 0),
        ((2, 1, 3, 0.5), 1636.3719, 35, 142),
        ((0.1, 0.1, 0.1, 0.1), 66.1592, 0, 0),
    ],
)
def test_reference_optima(emotions, parameters, best, shared, specific):
    fit = solve(emotions, Parameters(*parameters))
    assert len(emotions.graph.edges) == 2407
    assert fit.converged
    assert fit.lower_bound - 1e-4 <= best <= fit.objective + 1e-4
    assert fit.W.any(axis=1).sum() == pytest.approx(shared, rel=0.1)
    assert np.count_nonzero(fit.M) == pytest.approx(specific, rel=0.1)


def test_a_tight_tolerance_is_reached(emotions):
    assert solve(emotions, Parameters(), tol=1e-5).objective == pytest.approx(589.9409, rel=1e-5)


def test_outside_the_band_one_matrix_is_empty():
    data = Problem(*problem())
    below, above = solve(data, Parameters(0.3, 0.3, 1, 0.1)), solve(data, Parameters(0.6, 0.3, 1, 0.1))
    assert (below.W.any(), below.M.any(), above.W.any(), above.M.any()) == (True, False, False, True)


def test_proofs_of_collapse_are_true_and_take_no_iterations():
    X, Y = problem()
    data = Problem(X, Y)
    assert not provably_collapsed(data, USUAL)
    for parameters in (Parameters(50, 50, 1, 0), Parameters(0.01, 0.01, 0.1, 5)):
        fit = solve(data, parameters)
        assert provably_collapsed(data, parameters)
        assert fit.iteration == 0
        assert fit.objective == pytest.approx(optimum(X, Y, parameters), rel=1e-5)


def test_early_reports_need_no_least_squares_factor():
    data = Problem(*problem())
    early = list(islice(iterate(data, USUAL, watched=True), 5))
    assert early[-1].objective < early[0].objective
    assert data.features._last_fitting is None


@pytest.mark.parametrize("solver", ["certified", "paper"])
def test_seconds_leave_out_the_callers_work(monkeypatch, solver):
    clock = [0.0]
    monkeypatch.setattr("time.thread_time", lambda: clock[0])
    for latest in iterate(Problem(*problem()), USUAL, solver, max_iter=3, watched=True):
        assert latest.seconds == 0
        clock[0] += 5


def test_a_reused_factor_changes_nothing():
    data = Problem(*problem())
    for parameters in (USUAL, Parameters(0.6, 0.35, 1, 0.1), Parameters(0.1, 0.35, 1, 0.1)):
        assert np.array_equal(solve(data, parameters).W, solve(Problem(*problem()), parameters).W)


def test_watching_changes_nothing():
    data = Problem(*problem())
    assert np.array_equal(solve(data, USUAL).W, solve(data, USUAL, watched=True).W)


@pytest.mark.parametrize("mu1", [0.35, 0.5, 0.7])  # both ends of the band, where the minimiser is not unique
def test_the_route_flips_no_heatmap(mu1):
    X, Y = problem()
    data, target = Problem(np.column_stack([X, X[:, 0]]), Y), Parameters(mu1, 0.35, 1, 0.1)
    cold = solve(data, target)
    for before in (Parameters(0.1, 1, 1, 0), Parameters(1, 0.1, 2, 0.2)):
        warm = solve(data, target, start=solve(data, before))
        assert warm.objective == pytest.approx(cold.objective, rel=1e-3)
        assert (warm.W.any(), warm.M.any()) == (cold.W.any(), cold.M.any())
        assert (warm.W + warm.M)[0] == pytest.approx((warm.W + warm.M)[-1], abs=1e-3)


def test_sparse_features_stay_sparse_and_agree_with_dense_ones(monkeypatch):
    X = sparse.random_array((900, 250), density=0.03, rng=0, format="csr")
    Y = (X[:, :90] @ np.kron(np.eye(3), np.ones((30, 1))) > 0.4).astype(float)
    stored_sparse = Problem(X, Y)
    monkeypatch.setattr("trisjfsc.model.mixed.SPARSE_SHARE", 0)
    dense = Problem(X.toarray(), Y)
    assert (stored_sparse.features.is_sparse, dense.features.is_sparse) == (True, False)
    assert pytest.approx(solve(dense, USUAL).W, abs=1e-3) == solve(stored_sparse, USUAL).W


@pytest.mark.parametrize("n_features", [220, 700])
def test_wide_features_with_one_dominant_direction_are_certified(n_features):
    rng = np.random.default_rng(0)
    X = (rng.random((200, n_features)) < rng.choice([0.02, 0.98], (200, 1))).astype(float)
    Y = (rng.random((200, 6)) < 0.2).astype(float)
    assert solve(Problem(X, Y), Parameters(0.1, 0.06, 1, 0.01), max_iter=1000).converged


def test_no_array_has_rows_by_rows_cells(monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.BLOCK_CELLS", 200_000)
    X, Y = problem(n_rows=4000)
    tracemalloc.start()
    solve(Problem(X, Y), USUAL, max_iter=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2  # the bytes of the smallest such array


def test_the_edges_values_are_held_once(monkeypatch):
    monkeypatch.setattr("trisjfsc.model.blocks.COLUMN_BLOCK_CELLS", 100_000)
    data = Problem(*problem(300, 8, 200), n_neighbors=80)
    single_precision = 4 * len(data.graph.edges) * 200
    tracemalloc.start()
    solve(data, Parameters(0.5, 0.35, 1, 0.001), max_iter=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert single_precision < peak < 2 * single_precision


def test_no_penalty_on_more_features_than_rows_is_certified():
    X, Y = problem(25, 40, 3)
    parameters = Parameters(0, 0, 1, 0.01)
    fit = solve(Problem(X, Y), parameters)
    assert fit.converged
    assert fit.lower_bound <= optimum(X, Y, parameters) * (1 + 1e-6)
