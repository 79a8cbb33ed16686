import cvxpy as cp
import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph

from tests.baselines.problems import descends, excess, l21, linear_unknowns, problem
from trisjfsc.baselines import HNOML


@pytest.mark.parametrize(("alpha", "beta", "gamma"), [(0.01, 1, 1), (0.3, 0.8, 0.1)])
def test_descends_to_the_optimum(alpha, beta, gamma):
    X, Y = problem()
    model = HNOML(alpha, beta, gamma, tol=1e-9, max_iter=2000, scale=False).fit(X, Y)
    near = kneighbors_graph(X, 5).toarray()
    root = np.linalg.cholesky(Y.T @ laplacian(np.maximum(near, near.T) * rbf_kernel(X, gamma=0.5)) @ Y)
    (W, b, scores), B = linear_unknowns(X, 4), cp.Variable((4, 4))
    objective = l21(scores - Y @ B) + beta * l21(Y - Y @ B)
    objective += alpha * cp.sum_squares(root.T @ B) + gamma * cp.sum_squares(W)
    assert excess(objective, {W: model.coef_.T, b: model.intercept_, B: model.enrichment_}) < 1e-3
    assert descends(model.history_)


def test_a_large_beta_leaves_the_labels_alone():
    np.testing.assert_allclose(HNOML(beta=1000).fit(*problem()).enrichment_, np.eye(4), atol=1e-5)
