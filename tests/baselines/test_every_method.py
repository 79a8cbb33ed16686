"""What every comparison and compression method must do."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from tests.baselines.problems import problem
from trisjfsc import baselines, compression
from trisjfsc.baselines import JFSC, RFS, SFUS, LabelFrequency

EXPORTED = [getattr(package, name) for package in (baselines, compression) for name in package.__all__]
METHODS = [method for method in EXPORTED if hasattr(method, "predict")]
LEARNERS = [method for method in METHODS if method is not LabelFrequency]


def awkward_problems():
    X, Y = problem()
    return {
        "one label": (X, Y[:, :1]),
        "one feature": (X[:, :1], Y),
        "more labels than rows": problem(30, 8, 40),
        "more features than rows": problem(10, 50),
        "two rows": (X[:2], np.eye(2)),
        "duplicate rows": (np.repeat(X[:5], 8, axis=0), Y[:40]),
        "constant and duplicate labels": (X, np.c_[Y, Y, np.zeros(60), np.ones(60)]),
        "no label present": (X, 0 * Y),
        "constant features": (np.ones_like(X), Y),
        "sparse features": (sparse.csr_array(X), Y),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", awkward_problems())
@pytest.mark.parametrize("method", METHODS)
def test_awkward_data_gives_finite_scores(method, case):
    X, Y = awkward_problems()[case]
    model = method().fit(X, Y)
    assert model.decision_function(X).shape == Y.shape
    assert np.isfinite(model.decision_function(X)).all()
    assert model.predict(X[:1]).shape == Y[:1].shape


@pytest.mark.parametrize("method", LEARNERS)
def test_tuned_on_its_grid_it_beats_label_frequency(method):
    X, Y = problem(300, n_labels=8)
    search = GridSearchCV(method(), dict(method.grid), cv=2, error_score="raise").fit(X[:200], Y[:200])
    assert search.score(X[200:], Y[200:]) > LabelFrequency().fit(X[:200], Y[:200]).score(X[200:], Y[200:]) + 0.1


@pytest.mark.parametrize("method", LEARNERS)
def test_the_grid_is_a_small_part_of_the_full_grid(method):
    assert np.prod([len(values) for values in method.grid.values()]) <= 12
    assert all(set(values) <= set(method.full_grid[name]) for name, values in method.grid.items())


@pytest.mark.parametrize("method", LEARNERS)
def test_the_corners_of_the_full_grid_fit(method):
    X, Y = problem(20, 30)
    corners = {name: [values[0], values[-1]] for name, values in method.full_grid.items()}
    search = GridSearchCV(method(), corners, cv=2, error_score="raise").fit(np.c_[X, X], np.c_[Y, Y])
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_clone_repeats_the_fit_and_the_input_stays_as_it_was(method):
    X, Y = problem()
    X.flags.writeable = Y.flags.writeable = False
    model = method(scale=False).fit(X, Y)
    np.testing.assert_array_equal(clone(model).fit(X, Y).decision_function(X), model.decision_function(X))


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "3"])
@pytest.mark.parametrize("method", LEARNERS)
def test_a_bad_argument_is_refused_by_name(method, value):
    for name in method.full_grid:
        with pytest.raises(ValueError, match=f"^{name} .*must be"):
            method(**{name: value}).fit(*problem())


@pytest.mark.parametrize("method", [RFS, SFUS, JFSC])
def test_the_features_that_made_the_labels_are_the_most_important(method):
    importances = method().fit(*problem(200, 20)).feature_importances_
    assert set(np.argsort(importances)[-3:]) == {0, 1, 2}
