import numpy as np
from scipy.linalg import hadamard

from tests.baselines.problems import problem
from trisjfsc.compression import CompressedSensing


def test_exact_codes_decode_to_the_labels():
    rng = np.random.default_rng(0)
    Y = rng.permuted(np.tile(np.arange(128) < 3, (500, 1)), axis=1)
    model = CompressedSensing(48).fit(rng.random((500, 2)), Y)
    assert model.n_nonzero_ == 3
    assert np.isclose(model.decode(model.encode(Y)), Y).all(axis=1).mean() >= 0.98


def test_the_projection_is_distinct_hadamard_rows_chosen_by_the_seed():
    X, Y = problem(n_labels=11)
    first, second = (
        {tuple(row) for row in 2 * CompressedSensing(4, random_state=seed).fit(X, Y).projection_.T} for seed in (0, 1)
    )
    assert len(first) == 4
    assert first != second
    assert first | second <= {tuple(row) for row in hadamard(16)[:, :11]}
