"""A kernel model without its landmarks, which are training rows: random Fourier features (Rahimi and Recht, 2007).

With x′ for x clipped to the bounds, a feature is exp(−γ‖x − x′‖₁)·φ(x′), where φ(x) = cos(ω·x − π/4). The mean of
2·φ(x)·φ(l) over random ω is the kernel exp(−γ‖x − l‖₁). The weights are fitted to the kernel's own scores.

The usual ω is a dense Cauchy vector. In a column of range L, |x − l| is also a triangle wave, whose Fourier series
gives a sparse ω: a sum of about γL/2 jumps kπ/L, with k odd and of chance ∝ 1/k². So ω depends on the rows only through
γ and the ranges, and is drawn again from a fixed seed instead of being stored.
"""

import math
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from sklearn.utils import gen_batches

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import extremes
from trisjfsc.label_noise.scorers.designs import SPARSE_SHARE, KernelPredictor, Predictor, city_block
from trisjfsc.model import TriSJFSC

FEATURES_A_LANDMARK, FEATURE_RANGE = 64, (16_384, 262_144)  # chosen on Emotions, Yeast and Scene
MOST_WEIGHTS, MOST_JUMPS = 8_000_000, 8_000_000  # bound the size of the file, and of the frequencies
HARMONICS = np.arange(-999, 1000, 2)  # beyond them, single precision would lose the phase
REACH = 8.0  # of γ times a distance: there the kernel is under .001, so values further out are all alike
LEAST_EFFECT = 0.001  # of a landmark on the scores of the others, against the mean
PASSES, SQUARED_ERROR = 3, 0.0005
BLOCK_ROWS, BLOCK_FEATURES = 2000, 512


@dataclass(frozen=True, eq=False)
class RandomFeatures(Predictor):
    """Scores φ(x)·coef + intercept, with weights (p, c) in single precision."""

    gamma: float
    bounds: Floats  # (2, d) they include 0, so sparse rows stay sparse

    def __post_init__(self) -> None:
        low, high = self.bounds
        if (low > 0).any() or (high < 0).any() or not 0 < len(self.coef) <= _most_features(self.gamma, self.bounds):
            raise ValueError("impossible random features")

    @classmethod
    def like(cls, kernel: KernelPredictor) -> "RandomFeatures":
        """The features and weights that score nearly as a kernel model does. Its landmarks are scaled to 0..1."""
        gamma, exact = kernel.gamma, np.exp(-kernel.gamma * city_block(kernel.landmarks, kernel.landmarks))
        # Corrupted rows have no weight or lie far from all others, and would only widen the bounds.
        effects = np.abs(kernel.coef).sum(axis=1) * np.abs(exact.sum(axis=1) - 1)
        kept = np.flatnonzero(effects >= LEAST_EFFECT * effects.mean())
        landmarks, coef, exact = kernel.landmarks[kept], kernel.coef[kept], exact[np.ix_(kept, kept)]
        (m, c), (low, high) = coef.shape, extremes(landmarks)
        bounds = np.clip([np.minimum(low, 0), np.maximum(high, 0)], -REACH / gamma, 1 + REACH / gamma)
        left_over = targets = exact @ coef
        roughness = (coef * targets).sum(axis=0).max()  # ‖f‖²: the scores' squared error is below ‖f‖² / p
        wanted = max(FEATURES_A_LANDMARK * m, roughness / SQUARED_ERROR, FEATURE_RANGE[0])
        p = int(min(wanted, MOST_WEIGHTS / c, _most_features(gamma, bounds)))
        features = cls(np.zeros((p, c), np.float32), kernel.intercept, gamma, bounds)

        # Each pass fits what the last left over at the landmarks. The true kernel stands in for the features' own,
        # with a ridge above m / p, which is what a single feature adds to that.
        factor = cho_factor(exact + 2 * m / p * np.eye(m), overwrite_a=True)
        for _ in range(PASSES):
            # By Marchenko and Pastur's law, the step 1 / (1 + m / p) converges fastest.
            step, left_over = np.float32(cho_solve(factor, left_over) * 2 / (p + m)), targets.copy()
            for some, values in features._blocks(features._clipped(landmarks)):
                features.coef[some] += values @ step
                left_over -= values.T @ features.coef[some]
        return features

    def scores(self, X: Matrix) -> Floats:
        scores = np.zeros((X.shape[0], len(self.intercept)))
        for rows in gen_batches(X.shape[0], BLOCK_ROWS):
            inside = self._clipped(X[rows])
            for some, values in self._blocks(inside):
                scores[rows] += values.T @ self.coef[some]
            # Beyond the bounds, a row moves away from all landmarks alike.
            scores[rows] *= np.exp(-self.gamma * abs(X[rows] - inside).sum(axis=1)).reshape(-1, 1)
        return scores + self.intercept

    def _clipped(self, X: Matrix) -> Matrix:
        if not sparse.issparse(X):
            return X.clip(*self.bounds)
        X = sparse.csr_array(X)
        return sparse.csr_array((X.data.clip(*self.bounds[:, X.indices]), X.indices, X.indptr), X.shape)

    def _blocks(self, X: Matrix) -> Iterator[tuple[slice, Matrix]]:
        """Some of the features at a time, and their values (features, n) for rows within the bounds."""
        is_sparse = sparse.issparse(X) or np.count_nonzero(X) < SPARSE_SHARE * X.size
        columns = sparse.csr_array(X.T, dtype=np.float32) if is_sparse else X.T.astype(np.float32, order="C")
        for some in gen_batches(len(self.coef), BLOCK_FEATURES):
            phases = self._frequencies[some] @ columns
            yield some, np.cos((phases.toarray() if is_sparse else phases) - np.float32(np.pi / 4))

    @cached_property
    def _frequencies(self) -> sparse.csr_array:
        """(p, d) one ω a row. Model files rely on these very draws, which NumPy keeps the same for a RandomState."""
        p, ranges, state = len(self.coef), self.bounds[1] - self.bounds[0], np.random.RandomState(0)

        def drawn(odds: Floats) -> Ints:
            ends = odds.cumsum()
            return ends.searchsorted(ends[-1] * state.random_sample(int(p * self.gamma * math.fsum(ranges) / 2)))

        features, columns, harmonics = map(drawn, (np.ones(p), ranges, 1 / HARMONICS**2))
        jumps = np.float32(np.pi * HARMONICS[harmonics] / ranges[columns])
        return sparse.csr_array((jumps, (features, columns)), (p, len(ranges)))


def _most_features(gamma: float, bounds: Floats) -> int:
    return min(int(MOST_JUMPS / max(gamma * math.fsum(bounds[1] - bounds[0]) / 2, 1)), FEATURE_RANGE[1])


def without_rows(estimator: TriSJFSC | AutoTriSJFSC) -> TriSJFSC | AutoTriSJFSC:
    """The estimator itself or, if it has landmarks, a copy with random features in their place."""
    if isinstance(estimator, AutoTriSJFSC) and isinstance(kernel := estimator.predictor_, KernelPredictor):
        estimator = copy(estimator)
        estimator.predictor_ = RandomFeatures.like(kernel)
    return estimator
