import warnings

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from trisjfsc import AutoTriSJFSC, Model, Noise, audit_labels, load, load_model, make_trial, planted_demo, save_model
from trisjfsc.data.dataset import from_arrays
from trisjfsc.evaluation.noise import noisy_features
from trisjfsc.label_noise.outliers import FAR, outlier_scores
from trisjfsc.label_noise.scorers.designs import LinearDesign
from trisjfsc.label_noise.scorers.ridge import RidgePath


def wide(rng, n_rows=100):
    X = rng.standard_normal((n_rows, 1000))
    return X, X[:, 0:8:2] + X[:, 1:8:2] > 0.3


def clusters(rng):
    cluster = rng.choice(3, 200, p=[0.6, 0.25, 0.15])
    X = rng.normal(0, 6, (3, 20))[cluster] + np.array([0.3, 1, 3])[cluster, None] * rng.standard_normal((200, 20))
    return X, np.eye(3)[cluster]


def words(rng):
    X = rng.random((200, 300)) * (rng.random((200, 300)) < rng.lognormal(-3, 0.7, (200, 1)))
    return X, np.column_stack([X[:, start : start + 8].any(axis=1) for start in (0, 8, 16)])


def skipped_questions(rng):
    X = rng.standard_normal((200, 30))
    X[:70] *= rng.random((70, 30)) < 0.15
    return X, X[:, :3] > 0


@pytest.mark.parametrize("make", [wide, clusters, words, skipped_questions])
def test_sound_data_has_few_suspects(make):
    X, Y = make(np.random.default_rng(0))
    model, audit = AutoTriSJFSC().fit(X, Y), audit_labels(X, Y)
    assert (model.suspect_labels_ | model.suspect_features_).mean() <= 0.05
    assert (audit.flagged.any(axis=1) | audit.odd_features).mean() <= 0.05


def test_the_survey_has_none(shared_data):
    audit = audit_labels(load(shared_data / "forms" / "survey.csv", labels="tags"))
    assert not (audit.flagged.any())
    assert not (audit.odd_features.any())


def test_noise_in_words_is_still_found():
    X, noised = noisy_features(words(np.random.default_rng(0))[0], Noise("feature", 0.3, 0.1), 0)
    assert np.array_equal(outlier_scores(X) >= FAR, noised)


def test_wide_data_gets_a_selection_that_survives_saving(tmp_path):
    X, Y = wide(np.random.default_rng(0), 400)
    save_model(Model.fit(from_arrays(X[:150], Y[:150]), card=False), tmp_path / "model.trisjfsc")
    model = load_model(tmp_path / "model.trisjfsc")
    assert model.estimator.get_support()[:8].all()
    assert model.estimator.get_support().sum() < 250
    assert model.estimator.score(model.preparation.transform(from_arrays(X, Y).frame[150:]), Y[150:]) > 0.95


@pytest.mark.parametrize("size", [2, 10])
def test_leaving_a_group_out_equals_a_refit(size):
    rng = np.random.default_rng(0)
    X, Y, weights, groups = rng.random((31, 4)), rng.random((31, 2)), rng.random(31), rng.permutation(31) // size
    scores = RidgePath(LinearDesign(X, X), weights, groups).left_out(Y, 0.3)
    for held in (groups == group for group in set(groups)):
        refit = Ridge(0.3).fit(X[~held], Y[~held], weights[~held])
        np.testing.assert_allclose(scores[held], refit.predict(X[held]), atol=1e-5)


def test_a_copy_does_not_vouch_for_its_original():
    trial = make_trial(planted_demo().take(slice(240)), Noise("swap", 0.2))
    once = AutoTriSJFSC().fit(trial.X_train, trial.Y_train).label_suspicion_
    X, Y = np.tile(trial.X_train, (2, 1)), np.tile(trial.Y_train, (2, 1))
    assert np.corrcoef(AutoTriSJFSC().fit(X, Y).label_suspicion_[160:], once)[0, 1] > 0.99
    nearly = X + np.random.default_rng(0).normal(0, 1e-3, X.shape)
    keyed = AutoTriSJFSC().fit(nearly, Y, groups=np.arange(320) % 160).label_suspicion_
    assert np.corrcoef(keyed[160:], once)[0, 1] > 0.9


def test_a_trend_that_turns_back_is_not_blamed_on_the_tags():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((500, 20))
    Y = np.sin(X @ rng.normal(0, 0.3, (20, 10))) > 0.4
    audit = audit_labels(X, Y)
    assert audit.chance_wrong.max() < 0.5
    assert not AutoTriSJFSC().fit(X, Y).choices_["tags_corrected"]


def test_in_large_data_a_sample_shows_the_outliers_and_suspects_get_their_nearest_rows(monkeypatch):
    for module in ("model.neighbors", "label_noise.outliers", "review.audit"):
        monkeypatch.setattr(f"trisjfsc.{module}.SAMPLE_ROWS", 100)
    X = np.random.default_rng(0).random((300, 4))
    X, Y = np.vstack([X, [3, 3, 3, 3]]), np.vstack([X[:, :2] > 0.5, [1, 1]])
    slip = X[:300, 0].argmax()
    Y[slip, 0] = 0
    audit = audit_labels(X, Y)
    assert np.flatnonzero(audit.odd_features).tolist() == [300]
    scaled = X / np.ptp(X[:300], axis=0)
    assert audit.similar_rows[slip].tolist() == np.linalg.norm(scaled - scaled[slip], axis=1).argsort()[1:6].tolist()
    assert (audit.similar_rows != np.arange(301)[:, None]).all()


@pytest.mark.parametrize("n_columns", [1, 2, 3])
def test_the_thin_edge_of_a_few_columns_is_not_odd(n_columns):
    X = np.random.default_rng(0).standard_normal((200, n_columns))
    scores = outlier_scores(np.vstack([X, np.full(n_columns, 8)]))
    assert scores[200] >= FAR
    assert (scores[:200] >= FAR).mean() <= 0.01


def test_inverted_rows_are_found_where_sound_ones_have_many_copies(shared_data):
    data = load(*(shared_data / "paper" / f"genbase.{ending}" for ending in ("arff", "xml")))
    with warnings.catch_warnings(action="ignore"):  # of labels that no training row has
        trial = make_trial(data, Noise("hybrid", 0.3), seed=8)
    model = AutoTriSJFSC(scale=False).fit(trial.X_train, trial.Y_train)
    assert np.array_equal(model.suspect_labels_, trial.label_noised)


def test_a_row_with_many_copies_is_predicted_as_it_was_given():
    rng = np.random.default_rng(0)
    X = (rng.random((200, 150)) < 0.1) * 1.0
    X, Y = np.vstack([X, np.ones((60, 150))]), np.vstack([X[:, :5], np.zeros((60, 5))])
    model = AutoTriSJFSC().fit(X, Y)
    assert not model.predict(X[-1:]).any()
    assert (model.predict(X[:200]) == Y[:200]).mean() > 0.97


def test_a_small_tight_group_is_not_odd_for_missing_from_the_sample():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(9000, 8)), 9 + rng.normal(size=(7, 8)) / 10, np.full((1, 8), -9)])
    assert (outlier_scores(X)[9000:] >= FAR).tolist() == [False] * 7 + [True]
