import cvxpy as cp
import numpy as np
import pytest

from tests.baselines.problems import descends, excess, l21, linear_unknowns, problem
from trisjfsc.baselines import RFS, SFUS


@pytest.mark.parametrize("beta", [0.1, 1000])
@pytest.mark.parametrize("shape", [(60, 8), (20, 40)])
def test_descends_to_the_optimum_for_its_subspace(shape, beta):
    X, Y = problem(*shape)
    model = SFUS(0.5, beta, rank=2, tol=1e-9, max_iter=1000, scale=False).fit(X, Y)
    Q = np.linalg.svd(model.coef_.T)[0][:, :2]
    W, b, scores = linear_unknowns(X, 4)
    objective = l21(scores - Y) + 0.5 * l21(W) + beta * cp.sum_squares(W - Q @ Q.T @ W)
    assert excess(objective, {W: model.coef_.T, b: model.intercept_}) < 1e-3
    assert model.history_["objective"].iloc[-1] == pytest.approx(objective.value, rel=1e-3)
    assert descends(model.history_)


@pytest.mark.parametrize("settings", [{"beta": 0}, {"beta": 100, "rank": 4}])
def test_without_the_subspace_term_it_is_rfs(settings):
    X, Y = problem()
    np.testing.assert_allclose(SFUS(0.5, **settings).fit(X, Y).coef_, RFS(0.5).fit(X, Y).coef_, atol=1e-8)


def test_a_large_beta_lowers_the_rank():
    X, Y = problem()
    weak, strong = (np.linalg.svdvals(SFUS(0.1, beta).fit(X, Y).coef_) for beta in (0, 1e5))
    assert strong[3] < weak[3] / 1000
    assert strong[2] > weak[2] / 2
