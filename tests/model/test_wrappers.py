"""The answers that scikit-learn's wrappers and `evaluate` give with our estimators inside."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, hamming_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import make_pipeline

import trisjfsc
from tests.baselines.test_every_method import LEARNERS
from trisjfsc import BR, AutoTriSJFSC, DecoySelector, MutualInformation, Preparation, Ridge, TriSJFSC, evaluate
from trisjfsc.metrics import per_label
from trisjfsc.model.linear import LinearEstimator

PLANTED = [2, 5, 7]
rng = np.random.default_rng(0)
X, X_NEW = rng.normal(size=(2, 240, 8))
WEIGHTS = np.array([[2, 0.5, 0], [0, 2, -0.5], [0.5, 0, -2]])
Y, Y_NEW = ((rows[:, PLANTED] @ WEIGHTS > 0.3).astype(int) for rows in (X, X_NEW))
METHODS = [TriSJFSC, trisjfsc.TriSJFSCnF, trisjfsc.TriSJFSCnG, AutoTriSJFSC, *LEARNERS]
every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_two_classes_give_the_answers_of_one_label(method):
    names = np.array(["no", "yes"])
    model, of_label = method().fit(X, names[Y[:, 0]]), method().fit(X, Y[:, :1])
    predicted, margins = model.predict(X_NEW), model.decision_function(X_NEW)
    assert predicted.tolist() == names[of_label.predict(X_NEW)[:, 0]].tolist() == names[1 * (margins > 0)].tolist()
    assert model.score(X_NEW, names[Y_NEW[:, 0]]) == (predicted == names[Y_NEW[:, 0]]).mean() > 0.8
    assert roc_auc_score(Y_NEW[:, 0], margins) > 0.9


@pytest.mark.parametrize("method", [method for method in METHODS if method is not trisjfsc.CompressedSensing])
def test_three_sorted_classes_are_told_apart_in_stratified_folds(method):
    iris = load_iris()
    assert cross_val_score(method(), iris.data, iris.target_names[iris.target], cv=3).mean() > 0.65


@pytest.mark.parametrize("selector", [DecoySelector(n_shuffles=10), MutualInformation(top=3)], ids=repr)
def test_a_selector_takes_three_classes(selector):
    classes = np.take(list("abc"), X[:, PLANTED].argmax(axis=1))
    assert selector.fit(X, classes).get_support(indices=True).tolist() == PLANTED


@every_method
def test_one_vs_rest_predicts_what_each_fit_predicts(method):
    predicted = OneVsRestClassifier(method()).fit(X, Y).predict(X_NEW)
    np.testing.assert_array_equal(predicted[:, [1]], method().fit(X, Y[:, [1]]).predict(X_NEW))
    assert (predicted == Y_NEW).mean() > 0.8


@every_method
def test_a_chain_predicts_the_labels(method):
    assert (ClassifierChain(method()).fit(X, Y).predict(X_NEW) == Y_NEW).mean() > 0.8


@pytest.mark.parametrize("labels", [Y, X[:, 2] > X[:, 7]], ids=["matrix", "vector"])
@pytest.mark.parametrize("method", [method for method in METHODS if issubclass(method, LinearEstimator)])
def test_wrappers_select_the_planted_features(method, labels):
    wanted = PLANTED if labels.ndim == 2 else [2, 7]
    by_weight = SelectFromModel(method(), max_features=len(wanted), threshold=-np.inf)
    for wrapper in (RFE(method(), n_features_to_select=len(wanted), step=2), by_weight):
        assert wrapper.fit(X, labels).get_support(indices=True).tolist() == wanted


def test_wrappers_select_the_planted_features_with_auto():
    assert SelectFromModel(AutoTriSJFSC()).fit(X, Y).get_support(indices=True).tolist() == PLANTED
    assert RFE(AutoTriSJFSC(), n_features_to_select=3, step=3).fit(X, Y).get_support(indices=True).tolist() == PLANTED


def test_coef_is_scikit_learns_and_w_and_m_are_the_papers():
    model = TriSJFSC(scale=False).fit(X, Y)
    np.testing.assert_array_equal(model.coef_, (model.shared_coef_ + model.specific_coef_).T)
    np.testing.assert_allclose(X @ model.coef_.T + model.intercept_, model.decision_function(X))


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, lambda Y: Y[:, 0]], ids=["array", "frame", "vector"])
def test_a_search_takes_unknown_labels(form):
    hidden = form(np.where(np.random.default_rng(1).random(Y.shape) < 0.2, np.nan, Y))
    search = GridSearchCV(TriSJFSC(mu2=500), {"mu1": [500, 0.5]}, cv=3, error_score="raise").fit(X, hidden)
    assert search.best_params_ == {"mu1": 0.5}
    pipeline = make_pipeline(Preparation(), clone(search.best_estimator_))
    scores = cross_val_score(pipeline, X, hidden, cv=3, error_score="raise")
    np.testing.assert_array_equal(scores, cross_val_score(pipeline, X, hidden, cv=KFold(3)))
    assert scores.mean() > 0.8


def test_other_classifiers_still_refuse_unknown_labels():
    with pytest.raises(ValueError, match="NaN"):
        cross_val_score(LogisticRegression(), X, np.r_[np.nan, Y[1:, 0]], cv=KFold(2).split(X), error_score="raise")


@pytest.mark.parametrize("columns", [slice(None), 0], ids=["matrix", "vector"])
@pytest.mark.parametrize("method", [TriSJFSC, BR, AutoTriSJFSC, Ridge])
def test_scores_are_evaluated_at_their_models_own_cut(method, columns):
    model, truth = make_pipeline(Preparation(), method()).fit(X, Y[:, columns]), Y_NEW[:, columns]
    scores, predicted = model.decision_function(X_NEW), model.predict(X_NEW)
    found = evaluate(truth[:99], scores[:99])
    assert found["hamming_loss"] == pytest.approx(hamming_loss(truth[:99], predicted[:99]))
    assert found["micro_f1"] == pytest.approx(f1_score(truth[:99].ravel(), predicted[:99].ravel()))
    pd.testing.assert_frame_equal(per_label(truth, scores), per_label(truth, np.array(scores), predicted))


def test_scores_that_lost_their_cut_give_no_figure_that_needs_one():
    scores = BR().fit(X, Y).decision_function(X)
    shifted = BR().fit(X, Y).decision_function(X)
    shifted += 1
    pooled = cross_val_predict(BR(), X, Y, cv=2, method="decision_function")
    for other in (np.array(scores), scores + 1, shifted, pickle.loads(pickle.dumps(scores)), pooled):
        with pytest.warns(UserWarning, match="Give the predictions too"):
            found = evaluate(Y, other)
        assert np.isnan([found["hamming_loss"], found["micro_f1"], found["macro_f1"]]).all()
        assert found["average_precision"] > 0.95
