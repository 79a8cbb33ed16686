"""The objective as CVXPY states it, built without the package's graph."""

import cvxpy as cp
import numpy as np
from scipy.spatial.distance import cdist

from tests.baselines.problems import l21


def brute_force_edges(X, k):
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, : min(k, len(X) - 1)]
    return sorted({(min(i, j), max(i, j)) for i, row in enumerate(nearest) for j in row})


def objective(X, Y, parameters, W, M, b, enhanced, k=5, quadratic=False):
    """A CVXPY expression, of variables or of numbers."""
    first, second = np.array(brute_force_edges(X, k)).T
    differences = enhanced[first] - enhanced[second]
    similarity = np.exp(-np.square(X[first] - X[second]).sum(axis=1) / 2)
    roughness = similarity @ cp.sum(cp.square(differences), axis=1) if quadratic else l21(differences)
    return (
        l21(X @ (W + M) + cp.outer(np.ones(len(X)), b) - enhanced)
        + parameters.mu1 * l21(W)
        + parameters.mu2 * cp.sum(cp.abs(M))
        + parameters.lambda1 * l21(cp.multiply(~np.isnan(Y), np.nan_to_num(Y) - enhanced))
        + parameters.lambda2 * roughness
    )


def optimum(X, Y, parameters, **options):
    shape = X.shape[1], Y.shape[1]
    unknowns = cp.Variable(shape), cp.Variable(shape), cp.Variable(Y.shape[1]), cp.Variable(Y.shape)
    return cp.Problem(cp.Minimize(objective(X, Y, parameters, *unknowns, **options))).solve(solver=cp.CLARABEL)


def value_at(X, Y, parameters, fit, **options):
    return objective(X, Y, parameters, fit.W, fit.M, fit.intercept, fit.enhanced_labels, **options).value
