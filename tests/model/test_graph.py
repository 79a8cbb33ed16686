import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from tests.model.reference import brute_force_edges
from trisjfsc import TriSJFSC
from trisjfsc.model.graph import Graph
from trisjfsc.model.neighbors import nearest_neighbors, neighbors_in_sample


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_ties_and_duplicates_are_broken_by_index_across_blocks(form, monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.BLOCK_CELLS", 500)
    X = np.random.default_rng(0).integers(0, 2, (80, 4)).astype(float)
    assert list(map(tuple, Graph(form(X), 5).edges)) == brute_force_edges(X, 5)


@pytest.mark.parametrize("scale", [1e-25, 1, 1e25])
def test_neighbours_that_single_precision_cannot_tell_apart_are_exact(scale, monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.BLOCK_CELLS", 30_000)
    rng = np.random.default_rng(0)
    tight = rng.random((10, 6)).repeat(20, axis=0) + 1e-4 * rng.random((200, 6))
    X = scale * rng.permutation(np.vstack([tight, rng.random((200, 6))]))
    assert list(map(tuple, Graph(X, 5).edges)) == brute_force_edges(X, 5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_texts_with_some_full_rows_have_the_exact_graph(form, monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.BLOCK_CELLS", 50_000)
    rng = np.random.default_rng(0)
    X = 1.0 * (rng.random((400, 600)) < 0.5 / np.arange(1, 601) ** 0.7)
    X[::30] += rng.normal(0, 0.02, X[::30].shape)
    graph = Graph(form(X), 5)
    assert list(map(tuple, graph.edges)) == brute_force_edges(X, 5)
    assert graph.similarities == pytest.approx(np.exp(-np.square(graph.S @ X).sum(axis=1) / 2))


def test_neighbours_of_new_rows_match_scikit_learn():
    X, queries = np.split(np.random.default_rng(0).random((70, 5)), [50])
    distances, indices = NearestNeighbors(n_neighbors=3).fit(X).kneighbors(queries)
    found = nearest_neighbors(X, 3, queries)
    assert np.array_equal(found[0], indices)
    assert found[1] == pytest.approx(distances)


def test_flow_is_the_least_squares_one():
    rng = np.random.default_rng(0)
    graph, demand = Graph(rng.random((40, 2)) + 9 * (np.arange(40) % 2)[:, None], 3), rng.normal(size=(40, 2))
    assert graph.flow(demand, 200, float) == pytest.approx(np.linalg.pinv(graph.S.T.toarray()) @ demand, abs=1e-5)


def test_the_fit_says_which_search_ran(monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.MOST_EXACT_ROWS", 30)
    monkeypatch.setattr(
        "trisjfsc.model.graph.neighbor_sets",
        lambda X, k, search: nearest_neighbors(X if search == "exact" else X[:, :1], k)[0],
    )
    X = np.random.default_rng(0).random((40, 3))
    auto, exact, small = (
        TriSJFSC(0.1, 0.1, neighbor_search=search).fit(X[:rows], X[:rows] > 0.5)
        for search, rows in (("auto", 40), ("exact", 40), ("auto", 30))
    )
    assert [fit.neighbor_search_ for fit in (auto, exact, small)] == ["approximate", "exact", "exact"]
    assert auto.objective_ > 1.01 * exact.objective_
    with pytest.raises(ValueError, match="neighbor_search must be"):
        TriSJFSC(neighbor_search="fast").fit(X, X > 0.5)


def test_the_search_in_a_sample_finds_each_rows_nearest_others_there(monkeypatch):
    monkeypatch.setattr("trisjfsc.model.neighbors.SAMPLE_ROWS", 12)
    X = np.random.default_rng(0).random((200, 2))
    indices, distances = neighbors_in_sample(X, 3)
    sample = np.unique(indices)
    apart = np.linalg.norm(X[:, None] - X[sample], axis=2)
    assert len(sample) == 12
    np.testing.assert_allclose(distances, np.sort(np.where(apart > 0, apart, np.inf))[:, :3])
