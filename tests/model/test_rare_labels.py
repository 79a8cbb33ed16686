import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.utils.class_weight import compute_sample_weight

from tests.baselines.problems import problem
from trisjfsc import TriSJFSC
from trisjfsc.model.rare_labels import balancing_weights, needs_weights


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_one_label_gets_scikit_learns_balanced_weights(share):
    y = 1.0 * (np.random.default_rng(0).random(50) < share)
    np.testing.assert_allclose(balancing_weights(y[:, None]), compute_sample_weight("balanced", y))


def test_ordinary_and_constant_labels_get_no_weights():
    for Y in (np.eye(4).repeat(5, axis=0), np.zeros((9, 2)), np.full((9, 2), np.nan)):
        assert (balancing_weights(Y) == 1).all()
        assert not needs_weights(Y)


def test_weights_undo_the_collapse_on_rare_labels():
    X = np.random.default_rng(0).normal(size=(1200, 5))
    Y = 1.0 * (X[:, :2] > 2)
    assert needs_weights(Y)
    assert np.ptp(TriSJFSC(lambda2=0).fit(X[:600], Y[:600]).decision_function(X)) < 0.01
    model = TriSJFSC(lambda2=0, row_weights="balanced").fit(X[:600], Y[:600])
    assert roc_auc_score(Y[600:], model.decision_function(X[600:])) > 0.97


def test_another_word_is_refused():
    with pytest.raises(ValueError, match="row_weights must be 'equal' or 'balanced'"):
        TriSJFSC(row_weights="auto").fit(*problem())
