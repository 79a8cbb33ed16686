"""The objective as CVXPY states it, built without the package's graph."""

import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.baselines.problems import l21
from trisjfsc.model import Problem, iterate


def brute_force_edges(X, k):
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, : min(k, len(X) - 1)]
    return sorted({(min(i, j), max(i, j)) for i, row in enumerate(nearest) for j in row})


def objective(X, Y, parameters, W, M, b, enhanced, k=5, quadratic=False, weights=None):
    """A CVXPY expression, of variables or of numbers."""
    weights = np.ones((len(X), 1)) if weights is None else weights[:, None]
    first, second = np.array(brute_force_edges(X, k)).T
    differences = enhanced[first] - enhanced[second]
    similarity = np.exp(-np.square(X[first] - X[second]).sum(axis=1) / 2)
    roughness = similarity @ cp.sum(cp.square(differences), axis=1) if quadratic else l21(differences)
    return (
        l21(cp.multiply(weights, X @ (W + M) + cp.outer(np.ones(len(X)), b) - enhanced))
        + parameters.mu1 * l21(W)
        + parameters.mu2 * cp.sum(cp.abs(M))
        + parameters.lambda1 * l21(cp.multiply(weights * ~np.isnan(Y), np.nan_to_num(Y) - enhanced))
        + parameters.lambda2 * roughness
    )


def optimum(X, Y, parameters, **options):
    shape = X.shape[1], Y.shape[1]
    unknowns = cp.Variable(shape), cp.Variable(shape), cp.Variable(Y.shape[1]), cp.Variable(Y.shape)
    return cp.Problem(cp.Minimize(objective(X, Y, parameters, *unknowns, **options))).solve(solver=cp.CLARABEL)


def assert_certified(X, Y, parameters, quadratic=False, weights=None):
    """Every iterate's bounds enclose CVXPY's optimum, and the last is within the tolerance. Returns it."""
    options = {"quadratic": quadratic, "weights": weights}
    best = optimum(X, Y, parameters, **options)
    iterates = list(iterate(Problem(X, Y, quadratic_graph=quadratic, sample_weight=weights), parameters, watched=True))
    slack = 1e-6 * best + 1e-7
    assert all(each.lower_bound <= best + slack <= each.objective + 2 * slack for each in iterates)
    fit = iterates[-1]
    assert fit.converged
    assert fit.gap <= 1e-3
    assert fit.objective == pytest.approx(value_at(X, Y, parameters, fit, **options), abs=1e-9)
    return fit


def value_at(X, Y, parameters, fit, **options):
    return objective(X, Y, parameters, fit.W, fit.M, fit.intercept, fit.enhanced_labels, **options).value
