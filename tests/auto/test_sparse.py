import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from trisjfsc import AutoTriSJFSC
from trisjfsc.label_noise.scorers.designs import city_block


def weights(n_rows, n_features):
    X = sparse.random_array((n_rows, n_features), density=0.06, format="csr", rng=0)
    return X, np.column_stack([X[:, start : start + 12].sum(axis=1) > 0.3 for start in (0, 6, 12)])


@pytest.mark.parametrize("n_features", [30, 200])
def test_sparse_rows_give_what_dense_ones_do(n_features):
    X, Y = weights(120, n_features)
    from_sparse, from_dense = (AutoTriSJFSC().fit(rows[:100], Y[:100]) for rows in (X, X.toarray()))
    np.testing.assert_allclose(from_sparse.feature_suspicion_, from_dense.feature_suspicion_, atol=1e-6)
    np.testing.assert_allclose(from_sparse.decision_function(X), from_dense.decision_function(X), atol=0.01)


def test_distances_of_mostly_zero_rows():
    X = weights(40, 50)[0]
    for rows in (X, X.toarray()):
        expected = cdist(X.toarray(), X[:9].toarray(), "cityblock")
        np.testing.assert_allclose(city_block(rows, rows[:9]), expected, atol=1e-12)
