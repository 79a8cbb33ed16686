"""scikit-learn's own checks, on every estimator."""

import pytest
from sklearn.utils import estimator_checks

from tests.baselines.test_every_method import METHODS
from trisjfsc import AutoTriSJFSC, TriSJFSC
from trisjfsc.baselines import BR, HNOML, LabelFrequency, MLkNN, MutualInformation, ReliefF
from trisjfsc.compression import PLST
from trisjfsc.model import TriSJFSCnF, TriSJFSCnG, estimators, iterate
from trisjfsc.model.base import MultiLabelEstimator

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
COLUMN = "As released, the outputs for a single label are (n, 1), not (n,)."
THRESHOLD = "As released, a label is predicted from the score `threshold` up, not from 0."
OUTPUT_DEPARTURES = {
    "check_classifiers_one_label": COLUMN,
    "check_estimator_sparse_array": COLUMN,
    "check_estimator_sparse_matrix": COLUMN,
    "check_classifiers_classes": f"{COLUMN} {THRESHOLD}",
    "check_classifiers_train": f"{COLUMN} {THRESHOLD}",
    "check_classifier_multioutput": THRESHOLD,
}


def departures(estimator):
    reasons = dict(OUTPUT_DEPARTURES)
    if isinstance(estimator, BR | LabelFrequency):  # BR's threshold is 0, and this check's labels are all common
        del reasons["check_classifier_multioutput"]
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


@pytest.mark.parametrize("check", OUTPUT_DEPARTURES)
@pytest.mark.parametrize("estimator", [ESTIMATORS[0], MLkNN(), PLST()], ids=lambda each: type(each).__name__)
def test_the_stated_reasons_are_the_only_ones(monkeypatch, estimator, check):
    scores = MultiLabelEstimator.decision_function

    def centred(self, X):
        margins = scores(self, X) - self.threshold
        return margins[:, 0] if margins.shape[1] == 1 else margins

    def predict(self, X):
        present = (centred(self, X) > 0).astype(int)
        return self.classes_[present] if present.ndim == 1 else present

    monkeypatch.setattr(MultiLabelEstimator, "decision_function", centred)
    monkeypatch.setattr(MultiLabelEstimator, "predict", predict)
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)
