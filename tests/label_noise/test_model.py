"""The model takes the scores of any classifier."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from trisjfsc import AutoTriSJFSC, Noise, audit_labels, digit_segments
from trisjfsc.evaluation.noise import noisy_labels

DIGITS = digit_segments().take(slice(600))


def logistic_scores(Y):
    return cross_val_predict(OneVsRestClassifier(LogisticRegression()), DIGITS.X / 16, Y, method="predict_proba")


@pytest.mark.parametrize("noise", [Noise("missing", 1, 0.1), Noise("label", 0.1)])
def test_probabilities_from_scikit_learn_give_the_wrong_cells(noise):
    Y = noisy_labels(DIGITS.Y, noise, 0)[0]
    flagged = audit_labels(None, Y, pred_probs=logistic_scores(Y)).flagged
    assert (Y != DIGITS.Y)[flagged].mean() > 0.7
    assert flagged[Y != DIGITS.Y].mean() > 0.7


def test_scores_that_say_nothing_flag_nothing():
    rng, Y = np.random.default_rng(0), DIGITS.Y
    audit = audit_labels(None, Y, pred_probs=rng.random(Y.shape))
    assert not audit.can_judge
    assert audit.chance_wrong.max() < 0.5


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_flips_in_two_labels_are_flagged_whatever_the_draw(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 3))
    true, wrong = np.column_stack([X[:, 0] > 0, X[:, 0] + X[:, 1] > 0]), rng.random((300, 2)) < 0.2
    for audit in (audit_labels(X, true ^ wrong), audit_labels(X, true ^ wrong, pred_probs=0.1 + 0.8 * true)):
        assert audit.flagged[wrong].mean() > 0.45
        assert wrong[audit.flagged].mean() > 0.85


@pytest.mark.parametrize("usual", [0, -1.5])
def test_rows_that_differ_in_how_many_tags_they_get_are_not_faulty(usual):
    rng = np.random.default_rng(0)
    X = rng.random((250, 8))
    Y = rng.random((250, 20)) < expit(usual + rng.normal(0, 1.5, (250, 1)))
    assert not AutoTriSJFSC().fit(X, Y).suspect_labels_.any()
    assert not any(audit_labels(X, Y).row_faults)
