import numpy as np
import pytest

from tests.baselines.problems import problem
from trisjfsc import TriSJFSC
from trisjfsc.tuning.improvement import improve

X, Y = problem(90)


def test_a_collapsed_model_is_improved_on():
    found = improve(TriSJFSC(100, 100), X, Y)
    assert found.is_evident
    assert TriSJFSC(**found.best).fit(X, Y).get_support().any()


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_labels_give_no_reason_to_move(seed):
    assert not improve(TriSJFSC(100, 100), X, np.random.default_rng(seed).permutation(Y), seed).is_evident


def test_the_search_can_go_by_the_auc():
    # A collapsed model scores all rows alike, which has an AUC of a half whatever its average precision.
    assert improve(TriSJFSC(100, 100), X, Y, metric="auc").before == pytest.approx(0.5)
