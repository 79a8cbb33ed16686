import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import laplacian_kernel

from trisjfsc.label_noise.scorers.designs import KernelDesign, LinearDesign, city_block
from trisjfsc.label_noise.scorers.ridge import KernelPath, RidgePath, WidePath


def test_leave_one_out_scores_equal_refits():
    rng = np.random.default_rng(0)
    X, Y, weights = rng.random((30, 4)), rng.random((30, 2)), rng.random(30)
    scores = RidgePath(LinearDesign(X, X), weights).left_out(Y, 0.3)
    for row in range(30):
        others = np.arange(30) != row
        refit = Ridge(0.3).fit(X[others], Y[others], weights[others])
        np.testing.assert_allclose(scores[row], refit.predict(X[[row]])[0], atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_wide_fit_is_scikit_learns_far_from_the_origin_too(form):
    rng = np.random.default_rng(0)
    X, Y, weights = 1000 + rng.random((20, 50)), rng.random((20, 2)), rng.random(20)
    path, refit = WidePath(form(X[:-1]), weights[:-1]), Ridge(0.3).fit(X[:-1], Y[:-1], weights[:-1])
    np.testing.assert_allclose(path.predictor(Y[:-1], 0.3).scores(X), refit.predict(X), atol=1e-4)
    np.testing.assert_allclose(WidePath(form(X), weights).left_out(Y, 0.3)[-1:], refit.predict(X[-1:]), atol=1e-4)


def test_the_kernel_refit_solves_the_dual_equations():
    rng = np.random.default_rng(0)
    X, new, Y, weights = rng.random((40, 3)), rng.random((9, 3)), rng.random((40, 2)), 0.2 + rng.random(40)
    X[:, 0] = X[:, 0].round()
    design = KernelDesign(city_block(X, X), city_block(X, X), X, 0.7)
    system = np.block([[laplacian_kernel(X, gamma=0.7) + np.diag(0.5 / weights), np.ones((40, 1))], [np.ones(40), 0]])
    dual = np.linalg.solve(system, np.vstack([Y, np.zeros(2)]))
    expected = laplacian_kernel(new, X, gamma=0.7) @ dual[:-1] + dual[-1]
    for path in (RidgePath(design, weights), KernelPath(city_block(X, X), X, 0.7, weights)):
        np.testing.assert_allclose(path.predictor(Y, 0.5).scores(new), expected, atol=1e-4)


def test_the_kernel_leaves_rows_and_groups_out_as_a_refit_does():
    rng = np.random.default_rng(0)
    X, Y, weights, groups = rng.random((40, 3)), rng.random((40, 2)), rng.random(40), rng.integers(0, 25, 40)
    weights[:5] = 1e-6
    scores = KernelPath(city_block(X, X), X, 0.7, weights, groups).left_out(Y, 0.05)
    for kept in (groups != group for group in set(groups)):
        refit = KernelPath(city_block(X[kept], X[kept]), X[kept], 0.7, weights[kept]).predictor(Y[kept], 0.05)
        np.testing.assert_allclose(scores[~kept], refit.scores(X[~kept]), atol=1e-4)


def test_unknown_cells_play_no_part_in_the_refit():
    rng = np.random.default_rng(0)
    X, Y = rng.random((60, 4)), rng.random((60, 1))
    Y[:20] = np.nan
    scores = RidgePath(LinearDesign(X, X), np.ones(60)).predictor(Y, 0.3).scores(X)
    np.testing.assert_allclose(scores[:, 0], Ridge(0.3).fit(X[20:], Y[20:, 0]).predict(X), atol=1e-3)
