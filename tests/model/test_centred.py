import numpy as np
import pytest
from scipy import sparse

from trisjfsc.model.centred import CentredFeatures, compact


def texts(n_rows, n_words):
    """Words of all frequencies, some noisy rows, and constant columns."""
    rng = np.random.default_rng(0)
    X = rng.random((n_rows, n_words)) * (rng.random((n_rows, n_words)) < 0.6 / np.arange(1, n_words + 1) ** 0.7)
    X[::25] += rng.normal(0, 0.5, X[::25].shape)
    X[:, 3], X[:, 7] = 1, 0
    return X


@pytest.mark.parametrize("shape", [(700, 300), (400, 600), (200, 1100)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("part", [slice(None), slice(20), slice(5, None), slice(0)])
def test_products_and_systems_equal_those_of_the_dense_centred_matrix(shape, form, weighted, part):
    X, rng = texts(*shape), np.random.default_rng(1)
    weights = rng.integers(0, 3, len(X)) / 2 if weighted else np.ones(len(X))
    features = CentredFeatures(compact(form(X)), weights if weighted else None)
    assert features.is_sparse
    assert np.array_equal(features.varying, np.flatnonzero(np.ptp(X[weights > 0], axis=0)))
    features = features.subset(np.arange(features.shape[1])[part])
    X = (X - np.average(X, 0, weights))[:, features.varying] * (weights > 0)[:, None]
    Q, U, gram = rng.normal(size=(X.shape[1], 3)), rng.normal(size=(len(X), 3)), X.T * weights @ X
    np.testing.assert_allclose(features.times(Q), X @ Q, atol=1e-10)
    np.testing.assert_allclose(features.transposed_times(U), X.T @ U, atol=1e-10)
    solved = np.linalg.solve(gram + np.diag(9 * np.sqrt(gram.diagonal() / weights.sum())), Q)
    np.testing.assert_allclose(features.ridge_system(9).solve(Q, features), solved, atol=1e-3)
    for ridge in (1, 1e-3):  # in single precision and in double
        fitted = weights[:, None] * X @ np.linalg.solve(gram + ridge * np.eye(len(gram)), Q)
        np.testing.assert_allclose(features.fitting_system(ridge).weighted_fit(Q, features), fitted, atol=1e-3)
