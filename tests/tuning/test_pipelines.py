"""Tuning and scoring take what scikit-learn users bring."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from tests.baselines.problems import problem
from trisjfsc import Preparation, Ridge, TriSJFSC, make_trial, tune
from trisjfsc.baselines import BR
from trisjfsc.data import from_arrays

X, Y = problem()
GRID = {"mu1": [0.3, 2], "mu2": [0.2]}
TRIAL = make_trial(from_arrays(*problem(150)))


@pytest.mark.parametrize("form", [sparse.coo_matrix, pd.DataFrame])
@pytest.mark.parametrize(("estimator", "grid"), [(TriSJFSC(), GRID), (Ridge(), {"alpha": [1, 100]})])
def test_sparse_matrices_and_frames_tune_as_arrays_do(estimator, grid, form):
    thinned = X * (X > 0.2)
    found = tune(estimator, form(thinned), form(Y), grid=grid)
    np.testing.assert_allclose(found.table, tune(estimator, thinned, Y, grid=grid).table, atol=0.01)


def test_a_pipeline_is_prepared_on_each_fold():
    pipeline = make_pipeline(MinMaxScaler(), TriSJFSC(scale=False))
    found = tune(pipeline, 100 * X, Y, grid={f"trisjfsc__{name}": values for name, values in GRID.items()})
    np.testing.assert_allclose(found.table, tune(TriSJFSC(), X, Y, grid=GRID).table, atol=0.01)


def test_a_pipeline_gets_the_grid_of_its_last_step():
    frame = pd.DataFrame({"side": np.where(X[:, 0] > 0.5, "left", "right"), "size": X[:, 1]})
    pipeline = make_pipeline(Preparation(), Ridge())
    found = tune(pipeline, frame, Y)
    assert tuple(found.table["ridge__alpha"]) == Ridge.grid["alpha"]
    assert pipeline.set_params(**found.best).fit(frame, Y).score(frame, Y) > 0.8


def test_an_earlier_step_can_be_tuned():
    pipeline = make_pipeline(MinMaxScaler(), Ridge(scale=False))
    found = tune(pipeline, X, Y, grid={"minmaxscaler__feature_range": [(0, 1e-6), (0, 10)]})
    assert found.best == {"minmaxscaler__feature_range": (0, 10)}


def test_one_label_is_tuned_on_a_real_metric():
    found = tune(LogisticRegression(), X, Y[:, 0], grid={"class_weight": [None, "balanced"]})
    assert found.score > 0.8
    assert tune(TriSJFSC(), X, Y[:, 0], grid={"mu1": [2.5, 0.1], "mu2": [5]}).best["mu1"] == 0.1
    with pytest.raises(ValueError, match="LogisticRegression has no grid"):
        tune(LogisticRegression(), X, Y[:, 0])


def test_a_trial_scores_a_pipeline_at_the_threshold_of_its_last_step():
    pipeline = make_pipeline(MinMaxScaler(), BR(scale=False)).fit(TRIAL.X_train, TRIAL.Y_train)
    assert TRIAL.score(pipeline)["hamming_loss"] == (pipeline.predict(TRIAL.X_test) != TRIAL.Y_test).mean()


@pytest.mark.parametrize(
    "classifier", [OneVsRestClassifier(LogisticRegression()), RandomForestClassifier(10, random_state=0)]
)
def test_a_trial_scores_scikit_learns_classifiers(classifier):
    metrics = TRIAL.score(TRIAL.fit(classifier))
    assert metrics["average_precision"] > 0.85
    assert metrics["hamming_loss"] == (classifier.predict(TRIAL.X_test) != TRIAL.Y_test).mean()
