"""Sub-feature uncovering with sparsity (Ma, Nie, Yang, Uijlings and Sebe, 2012)."""

from typing import ClassVar

import numpy as np

from trisjfsc.baselines.rfs import LinearStep, RobustSelector
from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid, powers
from trisjfsc.model.least_squares import LeastSquares
from trisjfsc.model.reweighting import Step, smoothed_norms
from trisjfsc.model.validation import check_number


class SFUS(RobustSelector):
    """Robust feature selection that also draws the labels' weights towards a shared subspace.

    Minimises ‖XW + b − Y‖₂,₁ + α‖W‖₂,₁ + β‖W − QP‖² over W, b, P and an orthonormal Q (d, r).
    At the best Q and P, the last term is β times the squared singular values of W beyond the r-th.
    Its attributes, and the rule by which it keeps features, are those of `RFS`.

    Args:
        alpha: The weight α of the sparsity penalty. Larger values keep fewer features.
        beta: The weight β of the distance from the subspace. At 0 the method is RFS.
        rank: The subspace's dimension r. By default min(c, d) − 1, the largest at which β matters.
        tol: Stop when a step lowers the objective by less than this share.
        max_iter: The most steps.
        scale: Whether to min-max scale the features first.
    """

    grid: ClassVar[Grid] = {"alpha": (0.1, 1.0, 10.0), "beta": (0.1, 100.0)}
    full_grid: ClassVar[Grid] = {"alpha": powers(10, -3, 3), "beta": powers(10, -3, 3)}

    def __init__(
        self,
        alpha: float = 1.0,
        beta: float = 1.0,
        *,
        rank: int | None = None,
        tol: float = 1e-4,
        max_iter: int = 100,
        scale: bool = True,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.rank = rank
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        self.rank_ = max(1, min(X.shape[1], Y.shape[1]) - 1) if self.rank is None else self.rank
        check_number(self.alpha, "alpha")
        check_number(self.beta, "beta", zero=True)
        check_number(self.rank_, "rank", whole=True)
        # The subspace term has no gradient in a row of W that is zero, so only α decides which rows are.
        self._minimise(X, Y, weights, self.alpha)

    def _step(self, X: Floats, Y: Floats, weights: Floats, by_row: Floats, by_feature: Floats) -> LinearStep:
        problem = LeastSquares(X, Y, weights * by_row)
        free = problem.coefficients(self.alpha * by_feature)
        shrunk = problem.coefficients(self.alpha * by_feature + 2 * self.beta)
        # r label directions escape the β term. The best are those in which that lowers the bound most.
        V = np.linalg.eigh(problem.moments.T @ (free - shrunk)).eigenvectors[:, -self.rank_ :]
        W = shrunk + (free - shrunk) @ V @ V.T
        b = problem.intercept(W)
        errors, sizes = smoothed_norms(X @ W + b - Y), smoothed_norms(W)
        outside = np.linalg.eigvalsh(W.T @ W)[: -self.rank_].sum()
        terms = {"loss": weights @ errors, "sparsity": self.alpha * sizes.sum(), "subspace": self.beta * outside}
        return Step((W, b), (errors, sizes), terms)
