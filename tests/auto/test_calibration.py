from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from trisjfsc import AutoTriSJFSC, Preparation, evaluate
from trisjfsc.auto.calibration import MICRO, Calibration, best_cuts


def planted(n_rows, seed=0):
    """Features, labels and their true chances. The last label is pure chance."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 5))
    chances = expit(X[:, :4] * [3, 1.5, 2, 0] + [0, -1, -4, -3])
    return X, (rng.random(chances.shape) < chances).astype(float), chances


def test_scores_on_any_scale_give_back_the_true_chances():
    _, Y, chances = planted(20_000)
    scores = np.sqrt(chances) * [1, 0.5, 1.2, 1] + [0, 0.3, -0.1, 0]
    calibration = Calibration.fit(Y, scores, np.ones(len(Y)))
    assert np.abs(calibration.chances(scores) - chances).mean(axis=0).max() < 0.02
    cuts = np.array([0.2, 0.5, 0.7, 0.05])
    np.testing.assert_allclose(calibration.chances(calibration.scores_at(cuts)[None])[0], cuts)


def test_scores_that_say_nothing_give_the_frequency():
    rng = np.random.default_rng(0)
    Y, scores = rng.random((2000, 2)) < [0.1, 0.5], rng.normal(0.3, 0.2, (2000, 2))
    chances = Calibration.fit(Y.astype(float), scores, np.ones(2000)).chances(scores)
    assert np.abs(chances - [0.1, 0.5]).mean() < 0.02


def test_the_cuts_are_as_good_as_a_search_finds():
    _, Y, chances = planted(4000)
    Y, chances = Y[:, 1:3], chances[:, 1:3]

    def merit(cuts):
        return f1_score(Y, chances >= cuts, average="macro") + MICRO * f1_score(Y, chances >= cuts, average="micro")

    best = max(map(merit, product(np.arange(0.15, 0.6, 0.1), repeat=2)))
    assert merit(best_cuts(chances, np.ones(4000))) > best - 0.03


@pytest.mark.parametrize("hidden", [0, 0.5])
def test_a_pipeline_is_calibrated_on_new_rows(hidden):
    (X, Y, _), (new, _, truth) = planted(700), planted(2000, seed=1)
    Y[np.random.default_rng(2).random(Y.shape) < hidden] = np.nan
    model = make_pipeline(Preparation(), AutoTriSJFSC()).fit(X, Y)
    chances = model.predict_proba(new)
    for low in (0.1, 0.4, 0.7):
        band = (chances > low) & (chances <= low + 0.3)
        assert chances[band].mean() == pytest.approx(truth[band].mean(), abs=0.06)
    np.testing.assert_array_equal(model.predict(new), chances >= model[-1].cuts_)
    assert model.predict(new)[:, 3].mean() < 0.02


def test_picked_scores_keep_their_labels_cuts():
    X, Y, _ = planted(200)
    model = AutoTriSJFSC().fit(X, Y)
    scores, tags = model.decision_function(X), model.predict(X)
    for picked in (np.s_[:50], np.s_[:, 1:3], np.s_[:, [2, 0]]):
        assert evaluate(Y[picked], scores[picked]) == evaluate(Y[picked], scores[picked], tags[picked])
