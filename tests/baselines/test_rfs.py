import cvxpy as cp
import numpy as np
import pytest

from tests.baselines.problems import descends, excess, l21, linear_unknowns, problem
from trisjfsc.baselines import RFS


@pytest.mark.parametrize(("shape", "gamma"), [((60, 8), 0.1), ((60, 8), 3), ((20, 40), 1)])
def test_descends_to_the_optimum(shape, gamma):
    X, Y = problem(*shape)
    model = RFS(gamma, tol=1e-9, max_iter=1000, scale=False).fit(X, Y)
    W, b, scores = linear_unknowns(X, 4)
    assert excess(l21(scores - Y) + gamma * l21(W), {W: model.coef_.T, b: model.intercept_}) < 1e-3
    assert descends(model.history_)


def test_a_huge_penalty_leaves_the_geometric_median():
    X, Y = problem(n_labels=8)
    model = RFS(1e6, tol=0, max_iter=300).fit(X, Y)
    median = cp.Variable(8)
    assert np.abs(model.coef_).max() < 1e-6
    assert excess(l21(Y - cp.outer(np.ones(len(Y)), median)), {median: model.intercept_}) < 1e-4
