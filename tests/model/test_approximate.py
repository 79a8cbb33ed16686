import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from trisjfsc.data.features.scaling import dense
from trisjfsc.model import neighbors
from trisjfsc.model.neighbors import neighbors_among

ROWS = 1500
TABLES = {
    "narrow": lambda rng: rng.random((ROWS, 3)),
    "no clusters": lambda rng: rng.normal(size=(ROWS, 67)),
    "words": lambda rng: sparse.csr_array((rng.random((ROWS, 300)) < 2 / np.arange(3, 303)) * 1.0),
    "beyond single precision": lambda rng: 1e40 * (1e9 + rng.random((ROWS, 5))),
    "copies": lambda rng: rng.integers(0, 2, (ROWS, 3)) * 1.0,
    "constant": lambda rng: np.ones((ROWS, 40)),
    "few rows": lambda rng: rng.random((8, 2)),
}


def assert_nearly_true(X, k):
    indices, distances = neighbors_among(X, k, "approximate")
    X = dense(X)
    assert distances == pytest.approx(np.linalg.norm(X[indices] - X[:, None], axis=2), rel=1e-5)
    assert all(len({row, *others}) == k + 1 for row, others in enumerate(indices))
    kth = NearestNeighbors(n_neighbors=k).fit(X - X.mean(axis=0)).kneighbors()[0][:, -1:]
    assert np.mean(distances <= kth * (1 + 1e-5)) >= 0.95


@pytest.mark.parametrize("name", TABLES)
def test_nearly_all_true_neighbours_are_found(name, capfd):
    assert_nearly_true(TABLES[name](np.random.default_rng(0)), 5)
    assert capfd.readouterr() == ("", "")


def test_the_effort_rises_until_it_is_enough(monkeypatch):
    monkeypatch.setattr(neighbors, "FIRST_CLUSTERS", 1)  # some clusters hold fewer rows than are asked for
    assert_nearly_true(np.random.default_rng(0).normal(size=(ROWS, 6)), 10)


def test_only_the_sample_is_searched_exactly_and_the_result_repeats(monkeypatch):
    exact, searched = neighbors.nearest_neighbors, []

    def counted(X, k, queries, own):
        searched.append(queries.shape[0])
        return exact(X, k, queries, own)

    monkeypatch.setattr(neighbors, "nearest_neighbors", counted)
    X = TABLES["words"](np.random.default_rng(0))
    assert np.array_equal(neighbors_among(X, 5, "approximate")[0], neighbors_among(X, 5, "approximate")[0])
    assert searched == [neighbors.RECALL_ROWS] * 2
