"""Multi-task Lasso, on scikit-learn's coordinate descent."""

from typing import ClassVar

import numpy as np
from sklearn import linear_model

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid
from trisjfsc.model.linear import LinearSelector
from trisjfsc.model.validation import check_number


class MultiTaskLasso(LinearSelector):
    """Least squares with one set of features for all labels.

    Minimises ½‖XW + b − Y‖² + α·α_max·‖W‖₂,₁, where α_max is the least penalty that keeps no feature.

    Args:
        alpha: The penalty α, as a share of α_max, so that it means the same on any data.
        tol: The tolerance of scikit-learn's solver.
        max_iter: Its most steps.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features. It is exactly sparse.
        intercept_: (c,) b.
    """

    grid: ClassVar[Grid] = {"alpha": (0.3, 0.1, 0.03, 0.01)}
    full_grid: ClassVar[Grid] = grid  # it is not in the paper

    def __init__(self, alpha: float = 0.03, *, tol: float = 1e-4, max_iter: int = 10_000, scale: bool = True) -> None:
        self.alpha = alpha
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.alpha, "alpha")
        x_mean, y_mean = (np.average(matrix, axis=0, weights=weights) for matrix in (X, Y))
        A, B = np.sqrt(weights)[:, None] * (X - x_mean), np.sqrt(weights)[:, None] * (Y - y_mean)
        self.coef_, self.n_iter_ = np.zeros((Y.shape[1], X.shape[1])), 1
        if largest := np.linalg.norm(A.T @ B, axis=1).max():
            penalty = self.alpha * largest / len(Y)  # scikit-learn divides the loss by n
            lasso = linear_model.MultiTaskLasso(penalty, fit_intercept=False, tol=self.tol, max_iter=self.max_iter)
            self.coef_, self.n_iter_ = lasso.fit(A, B).coef_, max(lasso.n_iter_, 1)
        self.intercept_ = y_mean - self.coef_ @ x_mean
