"""Row norms, and the projections and shrinkages of the objective's terms."""

import math

import numpy as np

from trisjfsc.data.arrays import Floats

TINY = 1e-30  # stands for a zero divisor, in single precision too
SHORT_ROW = 16  # below this, one matrix product beats a dot product for each row


def squared_norms(A: Floats) -> Floats:
    if A.shape[1] < SHORT_ROW:
        return np.square(A) @ np.ones(A.shape[1], A.dtype)
    return np.einsum("ij,ij->i", A, A)


def norms(A: Floats) -> Floats:
    """The Euclidean norm of each row."""
    return np.sqrt(squared_norms(A))


def ball_factors(A: Floats, radius: float | Floats) -> Floats:
    """The factor, at most 1, that brings each row into the ball of this radius."""
    return radius / np.maximum(norms(A), radius + TINY)


def into_ball(A: Floats, radius: float) -> Floats:
    return A * ball_factors(A, radius)[:, None]


def soft_threshold(A: Floats, threshold: float | Floats) -> Floats:
    return A - np.clip(A, -threshold, threshold)


class BallAndBox:
    """The rows v with ‖v‖₂ ≤ μ1 and ‖v‖∞ ≤ μ2: the dual set of the two penalties on Q = W + M."""

    def __init__(self, mu1: float, mu2: float, n_labels: int, dtype: type = np.float64) -> None:
        self.mu1, self.mu2 = mu1, mu2
        self.only_specific = mu1 >= math.sqrt(n_labels) * mu2
        self.only_shared = mu1 <= mu2
        # With its j largest entries on the box, a row has the squared length μ1² − j·μ2² left for the rest.
        room = mu1**2 - mu2**2 * np.arange(n_labels)
        clipped = np.flatnonzero(room > 0)
        rest = np.arange(n_labels) < n_labels - clipped[:, None]
        self._shares_of_room: Floats = (rest / room[clipped, None]).astype(dtype)

    def project(self, V: Floats) -> Floats:
        """The nearest point of the set to each row."""
        if self.only_shared:
            return into_ball(V, self.mu1)
        inside = V if self.only_specific else V / self._stretch(V)
        return np.maximum(np.minimum(inside, self.mu2), -self.mu2)

    def split(self, V: Floats) -> tuple[Floats, Floats]:
        """V minus its projection, as a part with zero rows and a part with zero cells."""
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
