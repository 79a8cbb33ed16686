"""Row norms, and the projections and shrinkages of the objective's terms."""

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.parameters import Parameters

TINY = 1e-30  # stands for a zero divisor, in single precision too
SHORT_ROW = 24  # below this, one matrix product beats a dot product for each row
LONG_ROW = 64  # from here, BLAS's dot product repays its call


def squared_norms(A: Floats) -> Floats:
    """The squared Euclidean norm (n,) of each row of A (n, c)."""
    if A.shape[1] < SHORT_ROW:
        with np.errstate(invalid="ignore"):  # OpenBLAS can raise the flag for short rows, though the sums are right
            return np.square(A).dot(np.ones(A.shape[1], A.dtype))
    return np.einsum("ij,ij->i", A, A) if A.shape[1] < LONG_ROW else np.vecdot(A, A)


def norms(A: Floats) -> Floats:
    """The Euclidean norm (n,) of each row of A (n, c)."""
    return np.sqrt(squared_norms(A))


def ball_factors(A: Floats, radius: float | Floats) -> Floats:
    """The factor (n,), at most 1, that brings each row of A (n, c) into its ball. One radius, or one a row."""
    return radius / np.maximum(norms(A), radius + TINY)


def into_ball(A: Floats, radius: float | Floats) -> Floats:
    """Each row of A (n, c), projected on its ball. One radius, or one a row."""
    return A * ball_factors(A, radius)[:, None]


def into_both_balls(U: Floats, offsets: Floats, radii: Floats, other_radii: Floats) -> tuple[Floats, Floats]:
    """p, q (n,) for which p·U + q·offsets is the nearest point to each row of U (n, c) that lies in two balls.

    Their centres are 0 and −offsets (n, c). Where they do not meet, the point lies between them.
    """
    r2, s2, slack = np.square(radii), np.square(other_radii), 1 + 10 * np.finfo(U.dtype).eps
    uu, oo, uo = squared_norms(U), squared_norms(offsets) + TINY, np.einsum("ij,ij->i", U, offsets)
    ww = squared_norms(U + offsets)
    # The projection on one ball is the answer, if it lies in the other.
    own, other = (
        radii / np.maximum(np.sqrt(uu), radii + TINY),
        other_radii / np.maximum(np.sqrt(ww), other_radii + TINY),
    )
    own_rest, other_rest = 1 - own, 1 - other
    by_own = ww + own_rest * (own_rest * uu - 2 * (uu + uo)) <= slack * s2 + (slack - 1) * uu
    by_other = other * (other * uu - 2 * other_rest * uo) + np.square(other_rest) * oo <= slack * r2 + TINY
    # Otherwise it lies on the rim where the spheres meet, whose centre is along·offsets.
    with np.errstate(over="ignore", invalid="ignore"):  # where there is no offset, and so no rim
        along, shadow = (s2 - r2 - oo) / (2 * oo), uo / oo
        across = np.sqrt(np.clip((r2 - np.square(along) * oo) / np.maximum(uu - shadow * uo, TINY), 0, 1))
        rim = along - across * shadow
    p = np.where(by_own, own, np.where(by_other, other, across))
    return p, np.where(by_own, 0, np.where(by_other, -other_rest, rim))


def soft_threshold(A: Floats, threshold: float | Floats) -> Floats:
    """Each cell, moved towards zero by the threshold and no further."""
    return A - np.clip(A, -threshold, threshold)


class BallAndBox:
    """The rows v with ‖v‖₂ ≤ μ1 and ‖v‖∞ ≤ μ2: the dual set of the two penalties on Q = W + M.

    Equation (22) of docs/methods/solver.md derives the projection.

    Args:
        dtype: That of the rows to be projected.
    """

    def __init__(self, parameters: Parameters, n_labels: int, dtype: type = np.float64) -> None:
        self.mu1, self.mu2 = parameters.mu1, parameters.mu2
        low, high = parameters.band(n_labels)
        self.only_shared, self.only_specific = self.mu1 <= low, self.mu1 >= high
        # With its j largest entries on the box, a row has the squared length μ1² − j·μ2² left for the rest.
        room = self.mu1**2 - self.mu2**2 * np.arange(n_labels)
        clipped = np.flatnonzero(room > 0)
        rest = np.arange(n_labels) < n_labels - clipped[:, None]
        self._shares_of_room: Floats = (rest / room[clipped, None]).astype(dtype)

    def project(self, V: Floats) -> Floats:
        """The nearest point of the set to each row of V (d, c)."""
        if self.only_shared:
            return into_ball(V, self.mu1)
        inside = V if self.only_specific else V / self._stretch(V)
        return np.maximum(np.minimum(inside, self.mu2), -self.mu2)

    def split(self, V: Floats) -> tuple[Floats, Floats]:
        """V (d, c) minus its projection, as a part with zero rows and a part with zero cells."""
        if self.only_shared:
            return V - into_ball(V, self.mu1), np.zeros_like(V)
        if self.only_specific:
            return np.zeros_like(V), soft_threshold(V, self.mu2)
        stretch = self._stretch(V)
        return self.project(V) * (stretch - 1), soft_threshold(V, self.mu2 * stretch)

    def _stretch(self, V: Floats) -> Floats:
        """For each row the least s ≥ 1 for which clip(v / s, ±μ2) lies in the ball."""
        squares = np.square(V)
        squares.sort(axis=1)
        return np.sqrt(np.maximum((self._shares_of_room @ squares.T).min(axis=0), 1))[:, None]
