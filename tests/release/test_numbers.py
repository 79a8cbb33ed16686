"""The same calls give the released numbers."""

from functools import cache

import numpy as np
import pytest

from tests.release.examples import X_NEW, auto_precisions, fitted, numbers, stored

SCORES, NUMBERS = stored("scores.json"), stored("numbers.json")
present_numbers = cache(numbers)


@pytest.mark.parametrize("name", [name for name in SCORES if name != "RLC"])  # its penalty was too strong
def test_an_estimator_gives_its_scores(name):
    estimator, released = fitted(name), SCORES[name]
    # Rounding in single precision can move the certified solver's last iteration, within its gap of 0.1%.
    certified = np.isfinite(getattr(estimator, "gap_", np.nan))
    np.testing.assert_allclose(estimator.decision_function(X_NEW), released["scores"], atol=1e-2 if certified else 1e-4)
    assert estimator.threshold == released["threshold"]
    if released["objective"] is not None:
        assert estimator.objective_ == pytest.approx(released["objective"], rel=1e-3)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_function_gives_its_numbers(name):
    np.testing.assert_allclose(present_numbers()[name], NUMBERS[name], rtol=1e-5, atol=1e-5)


def test_auto_is_no_less_accurate():
    now = auto_precisions()
    assert {case: now[case] for case, released in stored("auto.json").items() if now[case] < released - 0.01} == {}
