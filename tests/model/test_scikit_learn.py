"""scikit-learn's own checks, on every estimator."""

import pytest
from sklearn.utils import estimator_checks

from tests.baselines.test_every_method import METHODS
from trisjfsc import AutoTriSJFSC, TriSJFSC
from trisjfsc.baselines import BR, HNOML, LabelFrequency, MutualInformation, ReliefF
from trisjfsc.model import TriSJFSCnF, TriSJFSCnG, estimators, iterate

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore:No features were selected"
)

ESTIMATORS = [
    TriSJFSC(0.1, 0.06, lambda2=0.01),
    TriSJFSCnF(lambda2=0.01),
    TriSJFSCnG(0.1, 0.06, lambda2=0.01),
    AutoTriSJFSC(),
    *(method() for method in METHODS),
]
THRESHOLD = "With a label matrix, the scores are the method's own, which are cut at `threshold` and not at 0."


def departures(estimator):
    reasons = {}
    if not isinstance(estimator, BR | LabelFrequency):  # BR's threshold is 0, and this check's labels are all common
        reasons["check_classifier_multioutput"] = THRESHOLD
    if isinstance(estimator, BR | HNOML | estimators.JointModel):
        changed = "calibration folds" if isinstance(estimator, BR) else "neighbour graph"
        for kind in ("dense", "sparse"):
            reasons[f"check_sample_weight_equivalence_on_{kind}_data"] = f"Copies of a row change the {changed}."
    return reasons


@pytest.fixture(autouse=True)
def _short_solves(monkeypatch):
    """No check needs the optimum, and AutoTriSJFSC has no max_iter."""

    def short(problem, parameters, solver, tol, max_iter, **options):
        return iterate(problem, parameters, solver, tol, min(max_iter, 10), **options)

    monkeypatch.setattr(estimators, "iterate", short)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_an_estimator_passes_every_check_but_its_departures(estimator):
    results = estimator_checks.check_estimator(estimator, expected_failed_checks=departures(estimator), on_skip=None)
    passed = {result["check_name"] for result in results if result["status"] == "passed"}
    assert "check_estimators_pickle" in passed
    assert not passed & departures(estimator).keys()


@pytest.mark.parametrize("selector", [MutualInformation, ReliefF])
def test_a_filter_passes_every_check(selector):
    estimator_checks.check_estimator(selector(), on_skip=None)
