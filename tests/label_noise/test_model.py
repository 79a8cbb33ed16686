"""The model takes the scores of any classifier."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier

from trisjfsc import Noise, audit_labels, digit_segments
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
