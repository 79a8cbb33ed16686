"""A program written against the released names, arguments and attributes keeps working."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor

import trisjfsc
from tests.release.examples import ESTIMATORS, X_NEW, X, Y, arguments, fitted, objects, outline, public, stored
from trisjfsc.data import LabelChoiceNeeded, from_arrays
from trisjfsc.model.base import MultiLabelEstimator

NAMES, ATTRIBUTES = stored("names.json"), stored("attributes.json")
TAKE_LABELS = ("fit", "score", "fit_transform", "iter_fit")  # they accept Y= beside y=, so they are called below


def assert_accepts(now, released):
    """Every call that fitted the released arguments fits these, and means the same."""
    positional = [name for name, (kind, *_) in released.items() if kind != "KEYWORD_ONLY"]
    assert list(now)[: len(positional)] == positional
    for name, (kind, *default) in released.items():
        assert now[name][0] in (kind, "POSITIONAL_OR_KEYWORD" if kind == "KEYWORD_ONLY" else kind), name
        assert not default or now[name][1:] == default, name
    for name in now.keys() - released.keys():
        assert len(now[name]) == 2 or now[name][0].startswith("VAR_"), f"{name} is new, and has no default"


def assert_offers(now, released, name):
    if "arguments" in released:
        assert_accepts(now["arguments"], released["arguments"])
    for listing in released.keys() & {"columns", "keys"}:
        assert set(released[listing]) <= set(now[listing]), name
    assert "shape" not in released or now["shape"] == released["shape"], name


@pytest.mark.parametrize("path", NAMES)
def test_a_public_name_takes_its_arguments(path):
    value = public(path)
    assert_offers({"arguments": arguments(value)} if callable(value) else outline(value), NAMES[path], path)
    package, _, name = path.rpartition(".")
    assert package == "trisjfsc.metrics" or name in public(f"{package}.__all__")


@pytest.mark.parametrize("kind", ATTRIBUTES)
def test_an_object_has_its_attributes(kind):
    for name, released in ATTRIBUTES[kind].items():
        value = getattr(objects()[kind], name)
        if not (kind in ESTIMATORS and name in TAKE_LABELS):
            assert_offers(outline(value), released, name)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_labels_can_be_given_as_capital_y(name):
    estimator = ESTIMATORS[name]()
    assert estimator.fit(X=X, Y=Y) is estimator
    assert estimator.score(X=X, Y=Y) == pytest.approx(fitted(name).score(X, Y))
    np.testing.assert_array_equal(estimator.predict(X=X), estimator.decision_function(X=X) >= estimator.threshold)


def test_selecting_and_watching_take_capital_y():
    selected = trisjfsc.TriSJFSC(4, 3).fit(X, Y).get_support(indices=True)
    assert 0 < len(selected) < X.shape[1]
    np.testing.assert_array_equal(trisjfsc.TriSJFSC(4, 3).fit_transform(X=X, Y=Y), X[:, selected])
    np.testing.assert_array_equal(trisjfsc.TriSJFSC(4, 3).fit_transform(X, Y), X[:, selected])
    estimator = trisjfsc.TriSJFSC()
    for steps in (estimator.iter_fit(X=X, Y=Y), estimator.iter_fit(X, Y)):
        step = next(steps)
        np.testing.assert_array_equal(estimator.coef_, step.W + step.M)


def test_one_label_as_a_vector_is_fitted():
    as_column = trisjfsc.Ridge().fit(X, Y[:, :1]).predict(X)
    np.testing.assert_array_equal(trisjfsc.Ridge().fit(X, Y[:, 0]).predict(X).ravel(), as_column.ravel())


def test_refusals_keep_their_classes():
    assert issubclass(LabelChoiceNeeded, trisjfsc.DataError)
    assert issubclass(trisjfsc.DataError, ValueError)
    with pytest.raises(trisjfsc.DataError):
        trisjfsc.TriSJFSC().fit(X, Y[1:])


class NeighbourVote(MultiLabelEstimator):
    grid = full_grid = {"k": (3, 60)}  # noqa: RUF012 (as the released docs wrote it)

    def __init__(self, k=10, *, scale=True):
        self.k = k
        self.scale = scale

    def _fit(self, X, Y):
        self.voters_ = KNeighborsRegressor(min(self.k, len(X))).fit(X, Y)

    def _scores(self, X):
        return self.voters_.predict(X)


def test_a_users_subclass_is_scaled_scored_and_tuned():
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    expected = KNeighborsRegressor(10).fit((X - low) / span, Y).predict((X_NEW - low) / span)
    vote = clone(NeighbourVote()).fit(X, Y=Y)
    np.testing.assert_allclose(vote.decision_function(X_NEW), expected)
    np.testing.assert_array_equal(vote.predict(X_NEW), expected >= 0.5)
    trial = trisjfsc.make_trial(from_arrays(X, Y))
    best = trisjfsc.tune(NeighbourVote(scale=False), trial.X_train, trial.Y_train).best
    assert best == {"k": 3}
    assert trial.score(NeighbourVote(**best, scale=False).fit(trial.X_train, trial.Y_train))["average_precision"] > 0.8
