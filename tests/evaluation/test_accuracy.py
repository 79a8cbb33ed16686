import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.linear_model import RidgeCV
from sklearn.metrics import roc_auc_score

from trisjfsc import Ridge, make_trial
from trisjfsc.data import from_arrays
from trisjfsc.evaluation.accuracy import Accuracy, ridge_penalty, rival_accuracies
from trisjfsc.evaluation.headline import headline_metric
from trisjfsc.evaluation.trial import HALVES
from trisjfsc.metrics import Scores


def test_a_lead_is_what_a_paired_t_test_finds_and_chance_seldom_gives_one():
    rng = np.random.default_rng(0)
    Y = (rng.random((80, 5)) < 0.4).astype(float)
    pairs = [
        [Accuracy.of(Y, Scores.of(rng.random(Y.shape) + skill * Y, 0.5), "average_precision") for skill in (own, 0)]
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
    assert Accuracy.of(Y, Scores.of(scores, 0.5), headline_metric(Y)).mean == pytest.approx(roc_auc_score(Y, scores))


def test_a_data_set_has_one_headline_though_its_halves_would_choose_apart():
    rng = np.random.default_rng(0)
    X, Y = rng.random((240, 3)), rng.random((240, 4)) < 0.1
    trials = [make_trial(from_arrays(X, Y), seed=seed) for seed in range(6)]
    assert len({headline_metric(trial.held_out(half)[1]) for trial in trials for half in HALVES}) == 2
    titles = {rival_accuracies(trial, half, 1.0)["Ridge"].title for trial in trials for half in HALVES}
    assert len(titles) == 1


@pytest.mark.parametrize(
    ("n_labels", "share", "metric"), [(5, 0.4, "average_precision"), (5, 0.02, "auc"), (1, 0.5, "auc")]
)
def test_the_headline_suits_the_labels(n_labels, share, metric):
    assert headline_metric((np.random.default_rng(0).random((400, n_labels)) < share).astype(float)) == metric


@pytest.mark.parametrize(
    ("threshold", "shortfall"),
    [(97, "predicts only 3 of the 20 true tags"), (80, ""), (0, "is wrong in 80 of the 100 tags that it predicts")],
)
def test_a_perfect_order_does_not_hide_poor_answers(threshold, shortfall):
    scores = np.arange(100.0)[:, None]
    accuracy = Accuracy.of((scores >= 80).astype(float), Scores.of(scores, threshold), "auc")
    assert (accuracy.mean, accuracy.shortfall) == (1, shortfall)


@pytest.mark.parametrize("n_features", [3, 150])
def test_ridge_gets_the_penalty_that_scikit_learn_would_choose(n_features):
    X = np.random.default_rng(0).random((120, n_features))
    trial = make_trial(from_arrays(X, X[:, :3] > 0.5))
    assert ridge_penalty(trial) == RidgeCV(Ridge.grid["alpha"]).fit(trial.X_train, trial.Y_train).alpha_ != 10
