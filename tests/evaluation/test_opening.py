from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from trisjfsc import kiosk_demo, make_trial, planted_demo, rainbows
from trisjfsc.data import from_arrays
from trisjfsc.evaluation.opening import _auc_by_row, opening_parameters, selects_nothing
from trisjfsc.evaluation.survival import Selection
from trisjfsc.model import Problem, solve


def opened(trial):
    problem = Problem(trial.X_train, trial.Y_train)
    parameters = opening_parameters(trial, problem)
    fit = solve(problem, parameters)
    return Selection.of_weights(fit.W, fit.M), selects_nothing(problem, parameters)


@pytest.mark.parametrize("demo", [kiosk_demo, planted_demo])
def test_a_demo_opens_on_its_planted_features(demo):
    selection, is_nothing = opened(make_trial(demo()))
    planted = Selection.of_planted(demo().planted)
    assert not is_nothing
    assert selection.shared[planted.shared].all()
    assert selection.specific[planted.specific].all()
    assert (selection.features & ~planted.features).sum() <= 2


@pytest.mark.parametrize("n_rows", [6, 30, 600])
@pytest.mark.parametrize("seed", range(3))
def test_random_labels_open_on_nothing(n_rows, seed):
    trial = make_trial(kiosk_demo().take(slice(n_rows)), seed=seed)
    selection, is_nothing = opened(replace(trial, Y_train=np.random.default_rng(seed).permutation(trial.Y_train)))
    assert is_nothing
    assert not selection.features.any()


@pytest.mark.parametrize("n_labels", [1, 3])
def test_a_feature_that_moves_all_labels_alike_is_kept(n_labels):
    X = np.random.default_rng(0).normal(size=(300, 12))
    Y = X[:, :1] + X[:, 1 : 1 + n_labels] > 0
    features = opened(make_trial(from_arrays(X, Y)))[0].features
    assert features[: 1 + n_labels].all()
    assert not features.all()


def test_the_rows_parts_add_up_to_the_labels_aucs():
    rng = np.random.default_rng(0)
    Y = 1.0 * (rng.random((50, 3)) < [0.1, 0.5, 0.7])
    scores = (Y + rng.normal(size=Y.shape)).round(1)
    beyond_half = roc_auc_score(Y, scores, average=None) - 0.5
    assert _auc_by_row(Y, scores).sum() == pytest.approx(2 * beyond_half @ Y.sum(axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_a_price_is_not_credited_with_features_that_are_still_fading(seed):
    trial = make_trial(rainbows(), seed=seed)
    problem = Problem(trial.X_train, trial.Y_train)
    assert solve(problem, opening_parameters(trial, problem)).M.any(axis=0).all()
