import numpy as np
import pytest

from trisjfsc.baselines import MLkNN
from trisjfsc.data import DataError


def test_a_case_worked_by_hand():
    X = np.array([[0], [0], [1], [5], [6], [8]])
    Y = np.array([1, 0, 1, 0, 0, 0])
    # The nearest other rows are 1, 0, 0 (a tie, so the earlier), 4, 3, 4. They vote 0, 1, 1, 0, 0, 0.
    # The prior is 3/8. The likelihoods of 0 and 1 votes are 2/4, 2/4 if present, and 4/6, 2/6 if absent.
    no_vote = (3 / 8 * 2 / 4) / (3 / 8 * 2 / 4 + 5 / 8 * 4 / 6)
    one_vote = (3 / 8 * 2 / 4) / (3 / 8 * 2 / 4 + 5 / 8 * 2 / 6)
    scores = MLkNN(k=1).fit(X, Y).label_scores([[7.5], [0.9], [0]])
    np.testing.assert_allclose(scores.ravel(), [no_vote, one_vote, one_vote])


def test_fewer_rows_than_neighbours_uses_all_the_others():
    X, Y = np.arange(4.0)[:, None], [0, 0, 1, 1]
    np.testing.assert_array_equal(MLkNN(k=10).fit(X, Y).posterior_, MLkNN(k=3).fit(X, Y).posterior_)


def test_one_row_is_refused():
    with pytest.raises(DataError, match="only one row"):
        MLkNN().fit([[1.0]], [[1, 0]])
