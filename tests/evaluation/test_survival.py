import math

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from trisjfsc.evaluation.survival import Selection, agreement, survival


def test_agreement_is_cohens_kappa():
    rng = np.random.default_rng(0)
    reference = rng.random((30, 4)) < 0.3
    selected = reference ^ (rng.random((30, 4)) < 0.2)
    assert agreement(reference, selected) == pytest.approx(cohen_kappa_score(reference.ravel(), selected.ravel()))
    assert agreement(reference, reference) == pytest.approx(1)


@pytest.mark.parametrize("count", [0, 3, 20, 38, 40])
def test_unrelated_selections_of_any_size_agree_by_zero(count):
    rng, reference = np.random.default_rng(1), np.arange(40) < 30
    assert abs(np.mean([agreement(reference, rng.permutation(40) < count) for _ in range(500)])) < 0.02


def test_nothing_and_everything_are_no_selection():
    some = np.arange(6) < 2
    assert math.isnan(agreement(np.zeros(6, bool), some))
    assert math.isnan(agreement(np.ones(6, bool), some))


def test_shared_and_specific_are_measured_apart():
    W, M = np.zeros((2, 6, 2))
    W[0], M[1, 0] = 1, 1
    clean, relabelled = Selection.of_weights(W, M), Selection.of_weights(W, M[:, ::-1])
    assert survival(clean, relabelled) == pytest.approx({"features": 1, "shared": 1, "specific": -1 / 11})
    ranked = survival(clean, Selection(np.arange(6) < 2))
    assert ranked == pytest.approx({"features": 1, "shared": math.nan, "specific": math.nan}, nan_ok=True)
