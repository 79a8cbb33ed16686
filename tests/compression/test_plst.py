import numpy as np
from sklearn.decomposition import PCA

from tests.baselines.problems import problem
from trisjfsc.compression import PLST


def test_the_codes_are_the_principal_components():
    X, Y = problem(n_labels=10)
    model, pca = PLST(3).fit(X, Y), PCA(3).fit(Y)
    np.testing.assert_allclose(np.abs(pca.components_ @ model.projection_), np.eye(3), atol=1e-9)
    np.testing.assert_allclose(model.decode(model.encode(Y)), pca.inverse_transform(pca.transform(Y)), atol=1e-9)
