import numpy as np
import pytest
from scipy import sparse

from trisjfsc.data.twins import row_groups, split_groups


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("columns", "copies"), [(1, 9), (60, 2)])
def test_copies_of_detailed_rows_are_twins(form, columns, copies):
    X = np.random.default_rng(0).random((50, columns))
    X = np.tile(X if columns == 1 else X.round(), (copies, 1))
    assert row_groups(form(X)).tolist() == list(range(50)) * copies


def test_rows_that_agree_by_chance_are_not():
    X = np.random.default_rng(0).integers(0, 2, (200, 3))
    assert row_groups(X).tolist() == list(range(200))


def test_keys_and_twins_join_and_a_missing_key_joins_nothing():
    X = np.random.default_rng(0).random((6, 12))
    X[2] = X[1]
    assert row_groups(X, ["a", "a", "b", "b", None, None]).tolist() == [0, 0, 0, 0, 1, 2]


def test_a_split_lets_a_stray_twin_be():
    X = np.random.default_rng(0).random((300, 3))
    X[1] = X[0]
    assert (row_groups(X).max(), split_groups(X).max()) == (298, 299)
