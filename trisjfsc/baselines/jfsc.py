"""Joint feature selection and classification (Huang, Li, Huang and Wu, 2018), reconstructed."""

from typing import ClassVar

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid, powers
from trisjfsc.model.least_squares import LeastSquares
from trisjfsc.model.linear import LinearSelector
from trisjfsc.model.validation import check_number

RELAXATION = 1.6  # over-relaxed ADMM converges for any value below 2


class JFSC(LinearSelector):
    """Sparse regression that picks features for each label, and shares them between related labels.

    Minimises ½‖XW + b − Y‖² + (α/2)·tr(WRWᵀ) + (f/2) Σⱼ wⱼᵀ(within − between)wⱼ + γ‖W‖₁. R holds the labels'
    dissimilarities, shifted to be positive semidefinite, or the objective would often be unbounded. Within and
    between are the scatter matrices of label j's two classes, and f = min(β/n, 1), beyond which the problem would
    not be convex. Reconstructed: the full paper was not available.

    Args:
        alpha: The weight α that keeps unrelated labels from sharing features.
        beta: The weight β of Fisher's criterion. At 0 the method is LLSF.
        gamma: The weight γ of the sparsity penalty. Larger values keep fewer features.
        tol: Stop when a step moves the iterate by less than this share.
        max_iter: The most steps.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features. It is exactly sparse.
        intercept_: (c,) b.
        n_iter_: The steps taken.
    """

    grid: ClassVar[Grid] = {"alpha": (0.25, 4.0, 64.0), "beta": (64.0,), "gamma": (0.0625, 0.25, 1.0)}
    full_grid: ClassVar[Grid] = dict.fromkeys(["alpha", "beta", "gamma"], powers(4, -5, 5))
    reconstructed = True

    def __init__(
        self,
        alpha: float = 1.0,
        beta: float = 64.0,
        gamma: float = 0.25,
        *,
        tol: float = 1e-3,
        max_iter: int = 1000,
        scale: bool = True,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.alpha, "alpha", zero=True)
        check_number(self.beta, "beta", zero=True)
        check_number(self.gamma, "gamma", zero=True)
        check_number(self.tol, "tol", zero=True)
        check_number(self.max_iter, "max_iter", whole=True)
        problem = LeastSquares(X, Y, weights)
        fisher = min(self.beta / weights.sum(), 1)
        # With gⱼ = X̃ᵀỹⱼ, the between-class scatter is gⱼgⱼᵀ / (n·var yⱼ) and the within-class one is the
        # rest of X̃ᵀX̃. So no label needs a d × d matrix of its own.
        spread = np.ptp(Y, axis=0) * (weights @ np.square(Y - np.average(Y, 0, weights)))
        between = 2 * fisher / np.where(spread > 0, spread, np.inf)
        S, R = (1 + fisher) * problem.gram, self.alpha * _dissimilarity(np.sqrt(weights)[:, None] * Y)
        W, self.n_iter_ = self._admm(S, R, problem.moments, between)
        self.coef_, self.intercept_ = W.T, problem.intercept(W)

    def _admm(self, S: Floats, R: Floats, G: Floats, between: Floats) -> tuple[Floats, int]:
        """Minimise ½tr(WᵀSW + WRWᵀ) − tr(GᵀW) − ½ Σⱼ betweenⱼ(gⱼᵀwⱼ)² + γ‖W‖₁; count the steps.

        The first term is diagonal in the eigenvectors of S and R, so it is solved exactly however badly the
        features are conditioned. The concave term is linearised, which makes this a proximal ADMM.
        """
        (feature_curvature, Q), (label_curvature, P) = np.linalg.eigh(S), np.linalg.eigh(R)
        curvature = feature_curvature[:, None] + label_curvature
        rho = curvature.mean() / 2 or 1.0
        W = sparse = dual = np.zeros(G.shape)
        steps, settled = 0, False
        while steps < self.max_iter and not settled:
            right_side = G * (1 + between * np.einsum("ij,ij->j", G, W)) + rho * (sparse - dual)
            W = Q @ (Q.T @ right_side @ P / (curvature + rho)) @ P.T
            change = RELAXATION * (W - sparse)
            state = sparse + dual + change
            dual = state.clip(-self.gamma / rho, self.gamma / rho)
            sparse = state - dual
            steps, settled = steps + 1, bool(np.linalg.norm(change) <= self.tol * np.linalg.norm(state))
        return sparse, steps


def _dissimilarity(Y: Floats) -> Floats:
    """1 − the cosine of each pair of labels, shifted to be positive semidefinite."""
    R = 1 - cosine_similarity(Y.T)
    np.fill_diagonal(R, 0)
    return R - np.linalg.eigvalsh(R)[0] * np.eye(len(R))
