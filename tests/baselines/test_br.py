import cvxpy as cp
import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tests.baselines.problems import excess, linear_unknowns, problem
from trisjfsc.baselines import BR, br


@pytest.mark.parametrize("gram_rows", [0, 1000], ids=["linear kernel", "precomputed"])
def test_each_label_gets_the_best_hinge_loss(gram_rows, monkeypatch):
    monkeypatch.setattr(br, "MAX_GRAM_ROWS", gram_rows)
    X, Y = problem()
    model = BR(C=3, calibrate=False, scale=False).fit(X, Y)
    W, b, margins = linear_unknowns(X, 4)
    objective = cp.sum_squares(W) / 2 + 3 * cp.sum(cp.pos(1 - cp.multiply(2 * Y - 1, margins)))
    assert excess(objective, {W: model.coef_.T, b: model.intercept_}) < 1e-3
    np.testing.assert_array_equal(model.predict(X), margins.value >= 0)


def test_platt_scaling_is_a_logistic_regression_on_softened_labels():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=(400, 1))
    present = rng.random(400) < expit(2 * margins[:, 0] - 1)
    soft = np.where(present, (present.sum() + 1) / (present.sum() + 2), 1 / ((~present).sum() + 2))
    reference = LogisticRegression(C=1 / br.SLOPE_PENALTY, tol=1e-10).fit(
        np.vstack([margins, margins]), np.repeat([1, 0], 400), sample_weight=np.r_[soft, 1 - soft]
    )
    slope, offset = br._platt(margins, present[:, None].astype(float), np.ones(len(margins)))
    np.testing.assert_allclose([slope, offset], [reference.coef_[0], reference.intercept_], atol=0.01)


def test_labels_that_cannot_be_predicted_score_their_frequency():
    rng = np.random.default_rng(0)
    X, Y = rng.random((400, 5)), rng.random((400, 3)) < [0.05, 0.15, 0.3]
    np.testing.assert_allclose(BR(calibrate=False).fit(X, Y).decision_function(X), -1, atol=0.01)
    np.testing.assert_allclose(expit(BR().fit(X, Y).decision_function(X)).mean(0), Y.mean(0), atol=0.02)


@pytest.mark.parametrize("calibrate", [False, True])
def test_constant_labels_rank_first_and_last(calibrate):
    X, Y = problem()
    Y[:, 1], Y[:, 2] = 1, 0
    scores = BR(calibrate=calibrate).fit(X, Y).decision_function(X)
    assert (scores.argmax(axis=1) == 1).all()
    assert (scores.argmin(axis=1) == 2).all()
