"""The estimators as feature selectors."""

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest

from tests.baselines.problems import l21, linear_unknowns, problem
from trisjfsc import AutoTriSJFSC, TriSJFSC
from trisjfsc.baselines import JFSC, RFS, SFUS

X, Y = problem(200, 12)
SELECTORS = [TriSJFSC(8, 8), RFS(12), SFUS(12), JFSC(gamma=7)]


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_the_planted_features_are_kept_by_name(selector):
    frame = pd.DataFrame(X, columns=list("abcdefghijkl"), index=range(5, 205))
    kept = selector.set_output(transform="pandas").fit_transform(frame, y=Y)
    pd.testing.assert_frame_equal(kept, frame[["a", "b", "c"]])
    assert list(selector.get_feature_names_out()) == ["a", "b", "c"]


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_shuffled_labels_keep_no_feature(selector):
    assert not selector.fit(X, np.random.default_rng(0).permutation(Y)).get_support().any()


def test_auto_keeps_what_its_linear_model_keeps():
    model = AutoTriSJFSC().fit(X, Y)
    np.testing.assert_array_equal(model.get_support(), (model.shared_coef_ + model.specific_coef_).any(axis=1))
    assert model.transform(X)[:, :3].tolist() == X[:, :3].tolist()


@pytest.mark.parametrize(("shape", "gamma"), [((80, 20), 2), ((80, 20), 4), ((20, 40), 1.5)])
def test_rfs_drops_the_features_that_are_zero_at_the_exact_optimum(shape, gamma):
    X, Y = problem(*shape)
    W, _, scores = linear_unknowns(X, Y.shape[1])
    cp.Problem(cp.Minimize(l21(scores - Y) + gamma * l21(W))).solve(solver=cp.CLARABEL)
    exact = np.linalg.norm(W.value, axis=1) > 1e-5
    assert 0 < exact.sum() < len(exact)
    np.testing.assert_array_equal(RFS(gamma, tol=1e-7, max_iter=1000, scale=False).fit(X, Y).get_support(), exact)
