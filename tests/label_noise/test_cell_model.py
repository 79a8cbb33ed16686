import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score

from trisjfsc import AutoTriSJFSC, Noise, make_trial, planted_demo
from trisjfsc.label_noise.cell_model import CellModel
from trisjfsc.label_noise.evidence import CONTEXT_PENALTY, from_other_tags


def test_planted_rates_give_the_chances_of_bayes_rule():
    rng = np.random.default_rng(0)
    sign = rng.standard_normal((3000, 3))
    q, missing, extra = expit(5 * sign - 2), 0.2, np.array([0.02, 0.1, 0.2])
    true = rng.random(q.shape) < q
    Y = (rng.random(q.shape) < np.where(true, 1 - missing, extra)).astype(float)
    given = extra * (1 - q) + (1 - missing) * q
    chances = CellModel(Y, [sign], np.ones(3000)).chances(rng)
    assert np.abs(chances.wrong - np.where(Y, extra * (1 - q) / given, missing * q / (1 - given))).mean() < 0.015
    np.testing.assert_allclose((chances.wrong * Y).sum(axis=0), (true < Y).sum(axis=0), atol=45)


def test_the_other_tags_predict_as_a_refit_without_the_row_would():
    rng = np.random.default_rng(0)
    tags, weights = rng.random((25, 4)).round(), rng.random(25) + 0.1
    inputs = tags[:, 1:]
    inputs, mean = inputs - np.average(inputs, 0, weights), np.average(tags[:, 0], 0, weights)
    refit = Ridge(CONTEXT_PENALTY, fit_intercept=False).fit(inputs[1:], tags[1:, 0] - mean, weights[1:])
    assert from_other_tags(tags, weights)[0, 0] == pytest.approx(mean + refit.predict(inputs[:1])[0])


def test_auto_restores_missing_tags_and_leaves_clean_ones():
    trial = make_trial(planted_demo(), Noise("missing", 1, 0.4))
    model = AutoTriSJFSC().fit(trial.X_train, trial.Y_train)
    assert model.choices_["tags_corrected"]
    assert model.predict(trial.X_test).sum() == pytest.approx(trial.Y_test.sum(), rel=0.2)
    assert f1_score(trial.Y_test, model.predict(trial.X_test), average="micro") > 0.8
    assert not AutoTriSJFSC().fit(trial.X_train, trial.Y_given).choices_["tags_corrected"]


def test_a_tag_that_nearly_all_rows_have_is_not_called_extra():
    rng = np.random.default_rng(0)
    sign = rng.standard_normal((6000, 4))
    Y = rng.random(sign.shape) < expit(5 * sign - 5)
    Y[:, 0] |= rng.random(6000) < 0.9
    assert CellModel(Y.astype(float), [sign], np.ones(6000)).chances(rng).wrong[Y[:, 0], 0].max() < 0.5
