"""``sample_weight``, in ``fit`` and in ``score``."""

import numpy as np
import pytest
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.validation import has_fit_parameter

from tests.baselines.problems import problem
from tests.baselines.test_every_method import METHODS
from tests.model import reference
from trisjfsc import AutoTriSJFSC, Ridge, TriSJFSC
from trisjfsc.baselines import BR, HNOML, MLkNN
from trisjfsc.compression import PLST, RLC
from trisjfsc.model import TriSJFSCnF, TriSJFSCnG

X, Y = problem(40, 5, 3)
COUNTS = np.random.default_rng(0).integers(0, 4, len(X))
USED = COUNTS > 0
WEIGHTED = [method for method in METHODS if method is not MLkNN]


@pytest.mark.parametrize("method", [TriSJFSC, TriSJFSCnF, TriSJFSCnG])
def test_the_bounds_of_a_weighted_fit_hold_the_optimum(method):
    model = method(scale=False).fit(X, Y, sample_weight=COUNTS)
    options = {"quadratic": model.quadratic_graph, "weights": COUNTS[USED]}
    best = reference.optimum(X[USED], Y[USED], model.parameters, **options)
    assert model.lower_bound_ - 1e-5 <= best <= model.objective_ + 1e-5
    assert model.gap_ <= model.tol
    np.testing.assert_array_equal(np.isnan(model.enhanced_labels_).any(axis=1), ~USED)


@pytest.mark.parametrize("method", [TriSJFSC, *WEIGHTED])
def test_a_row_of_weight_zero_is_as_if_removed(method):
    spoiled = np.where(USED[:, None], X, 1e6)
    scores = method().fit(spoiled, Y, sample_weight=COUNTS).decision_function(X)
    np.testing.assert_allclose(scores, method().fit(X[USED], Y[USED], COUNTS[USED]).decision_function(X))


@pytest.mark.parametrize("method", WEIGHTED)
def test_a_weight_is_a_number_of_copies(method):
    # Copies would change HNOML's graph and BR's folds, so these are left out.
    arguments = {HNOML: {"alpha": 0}, BR: {"calibrate": False}}.get(method, {})
    copied = method(**arguments).fit(X.repeat(COUNTS, axis=0), Y.repeat(COUNTS, axis=0))
    weighted = method(**arguments).fit(X, Y, sample_weight=COUNTS)
    np.testing.assert_allclose(weighted.decision_function(X), copied.decision_function(X), atol=5e-3)


def test_attributes_keep_one_entry_for_each_given_row():
    np.testing.assert_array_equal(np.isnan(RLC().fit(X, Y, COUNTS).row_weights_), ~USED)


def test_the_score_is_weighted_as_scikit_learn_weights_it():
    rows = (Y.sum(axis=1) > 0) & (Y.sum(axis=1) < 3)
    model = Ridge().fit(X, Y)
    expected = label_ranking_average_precision_score(
        Y[rows], model.decision_function(X[rows]), sample_weight=COUNTS[rows]
    )
    assert model.score(X, y=Y, sample_weight=COUNTS) == pytest.approx(expected)
    assert model.score(X, Y) != pytest.approx(expected)


@pytest.mark.parametrize("weights", [-COUNTS, 0 * COUNTS, COUNTS[1:], np.nan * COUNTS])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        Ridge().fit(X, Y, weights)


def test_weights_are_never_ignored():
    assert not any(has_fit_parameter(method(), "sample_weight") for method in (AutoTriSJFSC, MLkNN))
    with pytest.raises(ValueError, match="KNeighborsRegressor takes no sample_weight"):
        PLST(regressor=KNeighborsRegressor()).fit(X, Y, COUNTS)
