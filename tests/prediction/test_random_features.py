import io
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.metrics.pairwise import laplacian_kernel

from tests.release.examples import NEW_ROWS, STORED
from trisjfsc import AutoTriSJFSC, DataError, Model, Preparation, load_model, read_frame
from trisjfsc.data import from_arrays
from trisjfsc.data.export import zip_bytes
from trisjfsc.label_noise.scorers.designs import KernelPredictor
from trisjfsc.prediction.model_file import model_bytes
from trisjfsc.prediction.random_features import RandomFeatures


def arrays(content):
    return {name: array for name, array in np.load(io.BytesIO(content)).items() if name != "model.json"}


def least_distance(content, rows):
    """From any line of any stored array to any of the rows, in the largest difference of a cell."""
    lines = (each for array in arrays(content).values() for each in map(np.atleast_2d, (array, array.T)))
    return min(cdist(each, rows, "chebyshev").min() for each in lines if each.shape[1] == rows.shape[1])


def table(kind):
    """Labels that no linear model gives."""
    rng = np.random.default_rng(0)
    if kind == "wine":
        X, y = load_wine(return_X_y=True)
        return X, np.eye(3)[y]
    X = {
        "tiny": lambda: rng.random((24, 3)),
        "copies": lambda: rng.random((60, 3)).repeat(5, axis=0),
        "binary": lambda: rng.integers(0, 2, (200, 14)),
        "words": lambda: (rng.random((200, 40)) < np.r_[0.5, 0.5, [0.15] * 38]) * rng.uniform(0.7, 1, (200, 40)),
    }[kind]()
    differ = (X[:, 0] > 0.5) != (X[:, 1] > 0.5)
    return X, np.column_stack([differ, ~differ])


@pytest.mark.parametrize("kind", ["wine", "tiny", "copies", "binary", "words"])
def test_no_stored_array_holds_a_training_row(kind):
    data = from_arrays(*table(kind))
    preparation = Preparation()
    prepared = preparation.fit_transform(data.frame)
    fitted = AutoTriSJFSC().fit(prepared, data.Y)
    assert fitted.choices_["refit"] == "kernel"
    for model in (Model.fit(data, card=False), Model.of(data, fitted, preparation)):
        content = model_bytes(model)
        for rows in (data.X, prepared, fitted.predictor_.landmarks):
            assert least_distance(content, rows) > 0.05
        scores = load_model(io.BytesIO(content)).decision_function(data.frame)
        np.testing.assert_allclose(scores, fitted.decision_function(prepared), atol=0.03)


@pytest.mark.parametrize("as_matrix", [np.asarray, sparse.csr_array])
def test_the_features_give_the_laplacian_kernel(as_matrix):
    rng = np.random.default_rng(0)
    landmarks, new = rng.random((2, 50, 6)) * (rng.random((2, 50, 6)) < 0.6) * [1, 1, 1, 1, 3, -1]
    new[0], coef = [1, 2, 0, -1, 4, -1], rng.normal(size=(50, 2)) / 7
    features = RandomFeatures.like(KernelPredictor(coef, np.ones(2), as_matrix(landmarks), 0.5))
    expected = laplacian_kernel(new, landmarks, gamma=0.5) @ coef + 1
    np.testing.assert_allclose(features.scores(as_matrix(new)), expected, atol=0.02)


def test_an_older_file_is_saved_again_without_its_rows():
    released = (STORED / "auto-kernel.trisjfsc").read_bytes()
    model, rows, new = load_model(io.BytesIO(released)), arrays(released)["landmarks"], read_frame(NEW_ROWS)
    assert least_distance(released, rows) == 0
    content = model_bytes(model)
    assert least_distance(content, rows) > 0.05
    scores = load_model(io.BytesIO(content)).decision_function(new)
    np.testing.assert_allclose(scores, model.decision_function(new), atol=0.05)


def test_bounds_that_ask_for_endless_draws_are_refused():
    with ZipFile(io.BytesIO(model_bytes(load_model(STORED / "auto-kernel.trisjfsc")))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    np.save(bounds := io.BytesIO(), 1e9 * np.load(io.BytesIO(members["bounds.npy"])))
    with pytest.raises(DataError, match="damaged"):
        load_model(io.BytesIO(zip_bytes(members | {"bounds.npy": bounds.getvalue()})))
