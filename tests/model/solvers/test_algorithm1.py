import numpy as np
import pytest

from tests.baselines.problems import problem
from tests.model.reference import brute_force_edges, optimum, value_at
from trisjfsc import DataError
from trisjfsc.model import Parameters, Problem, paper_refusal, solve

USUAL = Parameters(0.5, 0.35, 1, 0.1)


def listing(X, Y, p, steps, R):
    """Algorithm 1 with explicit inverses and diagonal matrices. R holds the row weights."""
    first, second = np.array(brute_force_edges(X, 5)).T
    S, X = np.eye(len(X))[first] - np.eye(len(X))[second], np.column_stack([X, np.ones(len(X))])
    inv, identity = np.linalg.inv, np.eye(X.shape[1])
    Q = W = M = inv(X.T @ R @ X + 0.1 * identity) @ X.T @ R @ Y
    U, D1, D2, D3, rho = 0 * Q, R, R, np.eye(len(S)), 1e-4

    def weights(A):
        return np.diag(1 / (np.linalg.norm(A, axis=1) + 1e-8))

    for _ in range(steps):
        W = np.array([v * max(np.linalg.norm(v) - p.mu1 / rho, 0) / (np.linalg.norm(v) + 1e-8) for v in Q - M - U])
        M = np.sign(Q - W - U) * np.maximum(np.abs(Q - W - U) - p.mu2 / rho, 0)
        for _ in range(5):
            Z = inv(D1 + p.lambda1 * D2 + p.lambda2 * S.T @ D3 @ S) @ (D1 @ X @ Q + p.lambda1 * D2 @ Y)
            D1, D2, D3 = R @ weights(X @ Q - Z), R @ weights(Y - Z), weights(S @ Z)
        for _ in range(5):
            Q = inv(X.T @ D1 @ X + rho * identity) @ (X.T @ D1 @ Z + rho * (M + W + U))
            D1 = R @ weights(X @ Q - Z)
        U, rho = U + M + W - Q, rho * 1.2
    return W, M, Z


@pytest.mark.parametrize("weights", [np.ones(60), np.linspace(0.3, 3, 60)], ids=["plain", "weighted"])
def test_steps_follow_the_listing(monkeypatch, weights):
    monkeypatch.setattr("trisjfsc.model.solvers.algorithm1.SETTLED", 0)
    X, Y = problem()
    W, M, enhanced = listing(X, Y, USUAL, steps=50, R=np.diag(weights))
    fit = solve(Problem(X, Y, sample_weight=weights), USUAL, "paper", max_iter=50)
    assert W.any()
    assert np.vstack([fit.W, fit.M]) == pytest.approx(np.vstack([W[:-1], M[:-1]]), abs=1e-4)
    assert fit.enhanced_labels == pytest.approx(enhanced, abs=1e-4)


@pytest.mark.parametrize(("parameters", "excess"), [(USUAL, (0, 0.1)), (Parameters(0.01, 0.01, 0.01, 0.01), (0.2, 9))])
def test_it_stops_short_of_the_optimum(parameters, excess):
    X, Y = problem()
    fit = solve(Problem(X, Y), parameters, "paper")
    assert fit.objective == pytest.approx(value_at(X, Y, parameters, fit))
    assert excess[0] < fit.objective / optimum(X, Y, parameters) - 1 < excess[1]


def test_refusals_give_the_reason():
    with pytest.raises(DataError, match="at most 3,000 training rows, and there are 3,001"):
        solve(Problem(*problem(3001)), USUAL, "paper")
    X, Y = problem()
    assert paper_refusal(Problem(X, Y)) is None
    Y[0, 0] = np.nan
    assert "unknown labels" in paper_refusal(Problem(X, Y))
    with pytest.raises(DataError, match="cannot use unknown labels"):
        solve(Problem(X, Y), USUAL, "paper")
