import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from trisjfsc import (
    AutoTriSJFSC,
    DataError,
    Noise,
    TriSJFSC,
    digit_segments,
    make_trial,
    planted_demo,
    wavy_regions,
)
from trisjfsc.auto.finishing import beats

DIGITS = digit_segments().take(slice(600))


def fitted(data, noise):
    trial = make_trial(data, noise)
    return trial, AutoTriSJFSC(scale=False).fit(trial.X_train, trial.Y_train)


def test_closer_scores_do_not_win_if_they_rank_worse():
    Y, weights = np.tile([1.0, 0, 0], (20, 1)), np.ones(20)
    rival = np.tile([0.5, 0.45, 0.45], (20, 1))
    assert beats(Y, np.tile([0.5, 0.4, 0], (20, 1)), rival, weights)
    assert not beats(Y, np.tile([0.5, 0.55, 0], (20, 1)), rival, weights)
    assert not beats(Y, np.tile([0.4, 0.39, 0.39], (20, 1)), rival, weights)


def test_both_kinds_of_noise_are_found_and_kept_apart():
    trial, model = fitted(DIGITS, Noise("hybrid", 0.3))
    assert roc_auc_score(trial.label_noised, model.label_suspicion_) > 0.95
    assert roc_auc_score(trial.feature_noised, model.feature_suspicion_) > 0.99
    assert model.suspect_labels_[trial.feature_noised & ~trial.label_noised].mean() < 0.1
    found = model.suspect_labels_ & trial.label_noised
    assert (model.suggested_labels_[found] == trial.Y_given[found]).mean() > 0.97
    plain = TriSJFSC(scale=False).fit(trial.X_train, trial.Y_train)
    assert trial.score(model)["hamming_loss"] < trial.score(plain)["hamming_loss"] / 2


def test_clean_data_has_no_suspects_and_no_rows_weighted_down():
    model = fitted(planted_demo(), Noise())[1]
    assert not model.suspect_labels_.any()
    assert not model.suspect_features_.any()
    assert model.choices_["rows_weighted_down"] == 0


def test_the_refit_follows_the_shape_of_the_data():
    assert fitted(planted_demo(), Noise())[1].choices_["refit"] == "linear"
    assert fitted(wavy_regions(), Noise())[1].choices_["refit"] == "kernel"


def test_a_wild_value_at_most_triples_the_range():
    data = planted_demo()
    X = data.X.copy()
    X[7, 0] = 1e6
    with pytest.warns(UserWarning, match="very far"):
        model = AutoTriSJFSC().fit(X, data.Y)
    assert model.feature_range_[0] < 3 * np.ptp(data.X[:, 0])
    assert model.feature_suspicion_.argmax() == 7


def test_hidden_labels_are_filled_in():
    trial, model = fitted(DIGITS, Noise("hide", 1.0, 0.5))
    hidden = np.isnan(trial.Y_train)
    assert ((model.enhanced_labels_ >= 0.5) == trial.Y_given)[hidden].mean() > 0.9


def test_large_data_gets_landmarks(monkeypatch):
    monkeypatch.setattr("trisjfsc.label_noise.scorers.ridge_scorer.LANDMARK_RANGE", (100, 100))
    for name, value in {
        "scorers.ridge_scorer.EXACT_ROWS": 200,
        "estimation.ROUGH_ROWS": 200,
        "estimation.ROUGH_LANDMARKS": 50,
    }.items():
        monkeypatch.setattr(f"trisjfsc.label_noise.{name}", value)
    trial, model = fitted(DIGITS, Noise())
    assert len(model.predictor_.landmarks) == 100
    assert trial.score(model)["average_precision"] > 0.97


@pytest.mark.parametrize(("n", "d", "c"), [(4, 2, 2), (30, 5, 40), (30, 60, 3), (40, 1, 1)])
@pytest.mark.parametrize("rate", [0, 0.4, 1])
def test_odd_shapes_stay_finite(n, d, c, rate):
    rng = np.random.default_rng(0)
    X, Y = rng.integers(0, 3, (n, d)), rng.random((n, c)) < rate
    model = clone(AutoTriSJFSC()).fit(X, Y)
    assert np.isfinite(model.decision_function(X)).all()
    assert np.isfinite(model.label_suspicion_).all()


def test_too_few_rows_are_refused():
    with pytest.raises(DataError, match="too few"):
        AutoTriSJFSC().fit([[0], [1]], [[0], [1]])
