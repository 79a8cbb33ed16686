"""Ridge regression on the 0/1 labels."""

from typing import ClassVar

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid
from trisjfsc.model.least_squares import ridge
from trisjfsc.model.linear import LinearEstimator
from trisjfsc.model.validation import check_number


class Ridge(LinearEstimator):
    """Plain least squares with shrunken weights: the yardstick for every linear method.

    Minimises ‖XW + b − Y‖² + α‖W‖².

    Args:
        alpha: The weight α of the penalty.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features.
        intercept_: (c,) b.
    """

    grid: ClassVar[Grid] = {"alpha": (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)}
    full_grid: ClassVar[Grid] = grid  # ridge is not in the paper

    def __init__(self, alpha: float = 10.0, *, scale: bool = True) -> None:
        self.alpha = alpha
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.alpha, "alpha")
        W, self.intercept_ = ridge(X, Y, self.alpha, weights)
        self.coef_ = W.T
