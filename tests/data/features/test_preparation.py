import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from trisjfsc import DecoySelector, Noise, Preparation, audit_labels, load, make_trial, planted_demo
from trisjfsc.data import from_arrays
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.features.scaling import MinMax, dense

RNG = np.random.default_rng(0)
X = RNG.random((60, 2))
Y = (RNG.random((60, 3)) < 0.4).astype(float)
UNKNOWN = np.where(RNG.random(Y.shape) < 0.1, np.nan, Y)
NAMES = np.array(["sea", "old town", "hills"])
FEATURES = pd.DataFrame({"u": X[:, 0], "flag": X[:, 1] > 0.5, "colour": RNG.choice(["red", "green", "blue"], 60)})
COPIES = {
    "0/1": Y[:, 0],
    "booleans": Y[:, 1] == 1,
    "signs": 2 * Y[:, 1] - 1,
    "opposite": 1 - Y[:, 1],
    "yes/no": np.where(Y[:, 2], RNG.choice(["Yes", "y", "TRUE"], 60), "no"),
    "two words": np.where(Y[:, 2], "R", "S"),
    "with unknown": UNKNOWN[:, 0],
    "tags": [";".join(RNG.permutation(NAMES[row == 1])) for row in Y],
    "lists": [str(NAMES[row == 1].tolist()) for row in Y],
    "objects": [json.dumps(dict(zip(NAMES, row, strict=True))) for row in Y],
}


@parametrize_with_checks([Preparation()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("spelling", COPIES)
def test_a_copy_of_the_labels_is_left_out(spelling):
    frame = FEATURES.assign(copy=COPIES[spelling])
    with pytest.warns(UserWarning, match="copy of the labels: 'copy'"):
        prepared = Preparation().fit(frame, UNKNOWN).transform(FEATURES)
    np.testing.assert_array_equal(prepared, Preparation().fit_transform(FEATURES))


@pytest.mark.filterwarnings("error")
def test_shuffled_labels_have_no_copies():
    assert Preparation().fit(FEATURES.assign(**COPIES), RNG.permutation(Y)).label_copies_ == []


def test_labels_are_left_out_after_a_join():
    data = from_arrays(X, Y)
    joined = data.frame.join(FEATURES[["flag"]])
    with pytest.warns(UserWarning, match="3 columns"):
        names = Preparation().fit(joined, sparse.csr_array(Y)).get_feature_names_out()
    assert list(names) == [*data.features, "flag"] == ["feature 1", "feature 2", "flag"]


def test_an_array_loses_its_copies_also_when_stored():
    both = np.hstack([Y[:, :1], X])
    with pytest.warns(UserWarning, match="'x0'"):
        preparation = Preparation().fit(both, Y[:, 0])
    assert list(preparation.get_feature_names_out(["a", "b", "c"])) == ["b", "c"]
    restored = Preparation.from_dict(json.loads(json.dumps(preparation.to_dict())))
    np.testing.assert_allclose(restored.transform(both), MinMaxScaler().fit_transform(X))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_a_copy_is_treated_alike_whatever_holds_it(form):
    demo = planted_demo()
    features, labels = demo.X[:150], demo.Y[:150, :3].copy()
    labels[::15, 0] = 1 - labels[::15, 0]
    both = form(np.column_stack([features, labels[:, 0]]))
    assert DecoySelector(n_shuffles=3).fit(both, labels).link_support_[-1].tolist() == [True, False, False]
    with pytest.warns(UserWarning, match="copy of the labels"):
        chances = audit_labels(both, labels).chance_wrong
    np.testing.assert_allclose(chances, audit_labels(form(features), labels).chance_wrong, atol=1e-6)


def test_the_audit_keeps_the_true_causes_of_rare_labels(shared_data):
    data = load(*(shared_data / "paper").glob("genbase.*"))
    trial = make_trial(data, Noise("missing", 1, 0.2))
    dropped = trial.Y_train != data.Y[trial.train_rows]
    assert audit_labels(trial.X_train, trial.Y_train).flagged[dropped].mean() > 0.8


def test_set_output_gives_a_frame():
    prepared = Preparation().set_output(transform="pandas").fit_transform(FEATURES[10:])
    assert (list(prepared)[:3], prepared.index[0]) == (["u", "flag", "colour=blue"], 10)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_scaling_equals_scikit_learns(form):
    features = np.column_stack([UNKNOWN * 3, X[:, 0] - 5, np.zeros(60)])
    scaled = MinMax.of(form(features)).apply(form(features))
    assert sparse.issparse(scaled) == (form is not np.array)
    np.testing.assert_allclose(dense(scaled), MinMaxScaler().fit_transform(features), atol=1e-12)


def test_a_label_that_only_test_rows_have_is_named():
    labels = Y.copy()
    labels[make_trial(from_arrays(X, Y)).train_rows, 1] = 0
    with pytest.warns(UnlearnableLabelWarning, match="1 label .*'old town'"):
        assert "'old town'" in make_trial(from_arrays(X, labels, label_names=list(NAMES))).warning
