"""Small problems, and CVXPY as the independent solver."""

import cvxpy as cp
import numpy as np


def problem(n_rows=60, n_features=8, n_labels=4, seed=0):
    """Features in [0, 1], and labels that depend on the first three of them."""
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, n_features))
    signal = (X[:, :3] - 0.5) @ rng.normal(size=(3, n_labels))
    return X, (signal + 0.1 * rng.normal(size=signal.shape) > 0.1).astype(float)


def l21(matrix):
    return cp.sum(cp.norm(matrix, 2, axis=1))


def linear_unknowns(X, n_targets):
    """W, b and the scores XW + b."""
    W, b = cp.Variable((X.shape[1], n_targets)), cp.Variable(n_targets)
    return W, b, X @ W + cp.outer(np.ones(len(X)), b)


def excess(objective, answer):
    """By what share the objective at ``answer``, {variable: value}, lies above CVXPY's optimum."""
    best = cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)
    for variable, value in answer.items():
        variable.value = value
    return abs(objective.value - best) / abs(best)


def descends(history):
    objective = history["objective"].to_numpy()
    return len(objective) > 3 and (np.diff(objective) <= 1e-9 * objective[0]).all()
