"""Robust feature selection (Nie, Huang, Cai and Ding, 2010)."""

from abc import abstractmethod
from functools import partial
from typing import ClassVar, TypeAlias

from sklearn.utils.validation import check_is_fitted

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.base import Grid, powers
from trisjfsc.model.least_squares import ridge
from trisjfsc.model.linear import LinearSelector
from trisjfsc.model.reweighting import Step, reweight, smoothed_norms, support
from trisjfsc.model.validation import check_number

LinearStep: TypeAlias = Step[tuple[Floats, Floats]]


class RobustSelector(LinearSelector):
    """What RFS and SFUS share: the loss ‖XW + b − Y‖₂,₁ and a penalty on ‖W‖₂,₁, minimised by reweighting."""

    tol: float
    max_iter: int

    @abstractmethod
    def _step(self, X: Floats, Y: Floats, weights: Floats, by_row: Floats, by_feature: Floats) -> LinearStep:
        """The W and b that minimise the least-squares bound with these weights of the two norms' rows."""

    def _minimise(self, X: Floats, Y: Floats, weights: Floats, penalty: float) -> None:
        last, self.history_ = reweight(partial(self._step, X, Y, weights), X.shape, self.tol, self.max_iter)
        W, self.intercept_ = last.solution
        self.coef_, self.n_iter_ = W.T, len(self.history_)
        self.support_ = support(X, self._scores(X) - Y, W, penalty, weights)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_


class RFS(RobustSelector):
    """Robust feature selection: a loss that resists outlying rows, and one set of features for all labels.

    Minimises ‖XW + b − Y‖₂,₁ + γ‖W‖₂,₁. Its paper only ranks features; here the regression is also the classifier.

    The norms are smoothed by ε = 0.0001, so no weight reaches zero. A feature is dropped if, without it, the loss's
    gradient in its weights is no longer than γ, or if it moves the scores by less than 10ε. One on the edge can go
    either way until `tol` is small.

    Args:
        gamma: The weight γ of the penalty. Larger values keep fewer features.
        tol: Stop when a step lowers the objective by less than this share.
        max_iter: The most steps.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features.
        intercept_: (c,) b.
        support_: (d,) the kept features.
        n_iter_: The steps taken.
        history_: A table of the smoothed objective and its terms after each step.
    """

    grid: ClassVar[Grid] = {"gamma": (0.01, 0.1, 1.0, 10.0)}
    full_grid: ClassVar[Grid] = {"gamma": powers(10, -5, 1)}

    def __init__(self, gamma: float = 1.0, *, tol: float = 1e-4, max_iter: int = 100, scale: bool = True) -> None:
        self.gamma = gamma
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.gamma, "gamma")
        self._minimise(X, Y, weights, self.gamma)

    def _step(self, X: Floats, Y: Floats, weights: Floats, by_row: Floats, by_feature: Floats) -> LinearStep:
        W, b = ridge(X, Y, self.gamma * by_feature, weights * by_row)
        errors, sizes = smoothed_norms(X @ W + b - Y), smoothed_norms(W)
        return Step((W, b), (errors, sizes), {"loss": float(weights @ errors), "sparsity": self.gamma * sizes.sum()})
