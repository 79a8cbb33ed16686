import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.linear_model import RidgeCV
from sklearn.metrics import roc_auc_score

from trisjfsc import Ridge, make_trial
from trisjfsc.data import from_arrays
from trisjfsc.evaluation.accuracy import Accuracy, ridge_penalty
from trisjfsc.metrics import Scores


def test_a_lead_is_what_a_paired_t_test_finds_and_chance_seldom_gives_one():
    rng = np.random.default_rng(0)
    Y = (rng.random((80, 5)) < 0.4).astype(float)
    pairs = [
        [Accuracy.of(Y, Scores.of(rng.random(Y.shape) + skill * Y, 0.5)) for skill in (own, 0)]
        for own in [0] * 60 + [0.5]
    ]
    leads = [first.lead_over(second) for first, second in pairs]
    tests = [ttest_rel(first.by_case, second.by_case) for first, second in pairs]
    assert leads == [np.sign(test.statistic) * (test.pvalue < 0.05) for test in tests]
    assert np.count_nonzero(leads[:-1]) <= 6
    assert leads[-1] == 1


def test_rare_labels_are_judged_by_their_auc():
    rng = np.random.default_rng(0)
    Y = (rng.random((300, 1)) < 0.05).astype(float)
    scores = (rng.random(Y.shape) + 0.3 * Y).round(1)
    assert Accuracy.of(Y, Scores.of(scores, 0.5)).mean == pytest.approx(roc_auc_score(Y, scores))


@pytest.mark.parametrize("n_features", [3, 150])
def test_ridge_gets_the_penalty_that_scikit_learn_would_choose(n_features):
    X = np.random.default_rng(0).random((120, n_features))
    trial = make_trial(from_arrays(X, X[:, :3] > 0.5))
    assert ridge_penalty(trial) == RidgeCV(Ridge.grid["alpha"]).fit(trial.X_train, trial.Y_train).alpha_ != 10
