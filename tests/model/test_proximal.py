import cvxpy as cp
import numpy as np
import pytest

from trisjfsc.model.proximal import into_both_balls


@pytest.mark.parametrize("n_labels", [1, 4])
@pytest.mark.parametrize("radius", [0.05, 1, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_projection_on_two_balls_matches_cvxpy(n_labels, radius, dtype):
    rng = np.random.default_rng(0)
    U, offsets = rng.normal(size=(2, 60, n_labels))
    offsets *= 0.95 * (1 + radius) * np.linspace(0, 1, 60)[:, None] / np.linalg.norm(offsets, axis=1, keepdims=True)
    nearest = cp.Variable(U.shape)
    balls = [cp.norm(nearest, axis=1) <= radius, cp.norm(nearest + offsets, axis=1) <= 1]
    cp.Problem(cp.Minimize(cp.sum_squares(nearest - U)), balls).solve(solver=cp.CLARABEL)
    p, q = into_both_balls(U.astype(dtype), offsets.astype(dtype), np.full(60, radius, dtype), np.ones(60, dtype))
    np.testing.assert_allclose(p[:, None] * U + q[:, None] * offsets, nearest.value, atol=1e-3)


def test_balls_that_do_not_meet_give_the_point_between_them():
    p, q = into_both_balls(np.array([[1.0, 2.0]]), np.array([[3.0, 0.0]]), np.ones(1), np.ones(1))
    assert (p, q) == (0, -0.5)
