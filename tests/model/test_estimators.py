from itertools import islice

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from tests.baselines.problems import problem
from trisjfsc import Preparation, TriSJFSC, planted_demo
from trisjfsc.baselines import Ridge


@pytest.mark.parametrize("seed", range(5))
def test_the_planted_features_are_the_selected_ones(seed):
    data = planted_demo(seed)
    model = TriSJFSC(8, 5, 1, 0.02).fit(data.X[:400], data.Y[:400])
    assert f1_score(data.planted.shared, model.shared_coef_.any(axis=1)) >= 0.95
    assert f1_score(data.planted.specific.ravel(), model.specific_coef_.ravel() != 0) >= 0.95
    assert np.array_equal(model.transform(data.X), data.X[:, model.get_support()])


def test_pipelines_and_grid_search_work():
    data = planted_demo()
    pipeline = make_pipeline(Preparation(), TriSJFSC(mu2=500, scale=False))
    search = GridSearchCV(pipeline, {"trisjfsc__mu1": [2, 500]}, cv=2).fit(data.frame, data.Y)
    assert search.best_params_ == {"trisjfsc__mu1": 2}
    assert clone(search.best_estimator_)[-1].mu1 == 2
    assert make_pipeline(TriSJFSC(8, 5), Ridge()).fit(data.X, data.Y).score(data.X, data.Y) > 0.9


@pytest.mark.parametrize("solver", ["certified", "paper"])
def test_a_fit_can_be_watched_and_stopped(solver):
    X, Y = problem()
    model = TriSJFSC(0.3, 0.2, solver=solver)
    seen = list(islice(model.iter_fit(X, Y), 4))
    assert model.n_iter_ == seen[-1].iteration > 0
    assert model.history_["objective"].tolist() == [each.objective for each in seen]
    assert model.predict(X).shape == Y.shape


def test_an_uncertified_fit_warns_with_its_gap():
    with pytest.warns(ConvergenceWarning, match=r"after 2 iterations its gap is 0\.\d"):
        TriSJFSC(0.3, 0.2, max_iter=2).fit(*problem())


def test_hidden_labels_are_filled_in():
    data = planted_demo()
    hidden = np.random.default_rng(0).random(data.Y.shape) < 0.3
    model = TriSJFSC(2, 1.25, 1, 0.02).fit(data.X, np.where(hidden, np.nan, data.Y))
    assert ((model.enhanced_labels_ >= 0.5) == data.Y)[hidden].mean() > 0.85


@pytest.mark.parametrize(
    "argument", [{"mu1": -1}, {"lambda1": 0}, {"mu2": np.nan}, {"solver": "x"}, {"tol": 0}, {"n_neighbors": 0}]
)
def test_bad_arguments_are_named(argument):
    with pytest.raises(ValueError, match=next(iter(argument))):
        TriSJFSC(**argument).fit(*problem())
