"""scikit-learn's own checks, on every estimator."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.baselines.test_every_method import METHODS
from trisjfsc import AutoTriSJFSC, TriSJFSC
from trisjfsc.model import TriSJFSCnF, TriSJFSCnG

ESTIMATORS = [
    TriSJFSC(0.1, 0.06, lambda2=0.01, max_iter=10),
    TriSJFSCnF(lambda2=0.01, max_iter=10),
    TriSJFSCnG(0.1, 0.06, lambda2=0.01, max_iter=10),
    AutoTriSJFSC(),
    *(method() for method in METHODS),
]


def departures(estimator):
    return {}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning", "ignore:No features were selected")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=departures)
def test_an_estimator_passes_the_check(estimator, check):
    check(estimator)
