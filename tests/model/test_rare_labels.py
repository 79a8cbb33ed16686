import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.utils.class_weight import compute_sample_weight

from tests.baselines.problems import problem
from trisjfsc import TriSJFSC, TriSJFSCnF, TriSJFSCnG
from trisjfsc.model.rare_labels import balancing_weights, needs_weights


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_one_label_gets_scikit_learns_balanced_weights(share):
    y = 1.0 * (np.random.default_rng(0).random(50) < share)
    np.testing.assert_allclose(balancing_weights(y[:, None]), compute_sample_weight("balanced", y))


def test_ordinary_and_constant_labels_get_no_weights():
    for Y in (np.eye(4).repeat(5, axis=0), np.zeros((9, 2)), np.full((9, 2), np.nan)):
        assert (balancing_weights(Y) == 1).all()
        assert not needs_weights(Y)


def planted(n_labels, share, n_rows=1600):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, 12))
    signals = X @ rng.normal(size=(12, n_labels))
    return X, 1.0 * (signals > np.quantile(signals, 1 - share, axis=0))


@pytest.mark.parametrize("method", [TriSJFSC, TriSJFSCnF, TriSJFSCnG])
@pytest.mark.parametrize(("n_labels", "share"), [(1, 0.04), (5, 0.04), (40, 0.04), (80, 0.04), (1, 0.27), (6, 0.1)])
def test_by_default_rare_labels_are_learned_from_the_features(method, n_labels, share):
    X, Y = planted(n_labels, share)
    scores = method().fit(X[:800], Y[:800]).decision_function(X[800:])
    assert np.ptp(scores, axis=0).max() > 0.01
    assert roc_auc_score(Y[800:], scores) > 0.9


def test_the_papers_objective_is_one_argument_away():
    X, Y = planted(5, 0.04, 600)
    model = TriSJFSC(row_weights="equal").fit(X, Y)
    assert (model.lambda2_, set(model.row_weights_)) == (0.1, {1})
    assert model.objective_ == pytest.approx(np.linalg.norm(Y, axis=1).sum(), rel=1e-3)  # every score is 0


def test_a_given_lambda2_is_kept():
    X, Y = planted(6, 0.3, 300)
    model = TriSJFSC(lambda2=5).fit(X, Y)
    assert model.lambda2_ == 5
    assert not model.get_support().any()


def test_ordinary_labels_get_the_papers_objective():
    X, Y = planted(6, 0.4, 300)
    default, paper = TriSJFSC().fit(X, Y), TriSJFSC(lambda2=0.1, row_weights="equal").fit(X, Y)
    np.testing.assert_array_equal(default.decision_function(X), paper.decision_function(X))


def test_rows_that_come_balanced_are_not_weighted_twice():
    X, Y = planted(5, 0.04, 600)
    weights = balancing_weights(Y)
    np.testing.assert_array_equal(TriSJFSC().fit(X, Y, weights).row_weights_, weights)
    np.testing.assert_array_equal(TriSJFSC().fit(X, Y).row_weights_, weights)


def test_another_word_is_refused():
    with pytest.raises(ValueError, match="row_weights must be 'auto', 'equal' or 'balanced'"):
        TriSJFSC(row_weights="rare").fit(*problem())
