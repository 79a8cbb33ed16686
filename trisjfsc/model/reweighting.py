"""Minimising sums of row norms by a series of weighted least-squares problems.

Each norm is smoothed to s(r) = √(‖r‖² + ε²). At the current r₀, s(r) ≤ ‖r‖² / 2s(r₀) + a constant, with
equality at r₀. So weighting the row by 1 / s(r₀) and minimising that bound never raises the objective.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.validation import check_number

EPSILON = 1e-4
LEAST_EFFECT = 10 * EPSILON  # on the scores; a dropped feature's weights settle at the order of ε

Solution = TypeVar("Solution")


@dataclass(frozen=True)
class Step(Generic[Solution]):
    """What one weighted problem gave."""

    solution: Solution
    norms: Sequence[Floats]  # the smoothed row norms, one array for each ℓ₂,₁ term
    terms: Mapping[str, float]  # by name; they sum to the objective

    @property
    def objective(self) -> float:
        return sum(self.terms.values())


def smoothed_norms(rows: Floats, epsilon: float = EPSILON) -> Floats:
    """√(‖r‖² + ε²) for each row r."""
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) + epsilon**2)


def support(X: Floats, residuals: Floats, W: Floats, penalty: float, weights: Floats) -> Bools:
    """(d,) the rows of W (d, c) that would not be zero without the smoothing, under the term penalty·‖W‖₂,₁.

    The optimality condition of that term decides: a row is zero if, with it at zero, the loss has a gradient of
    at most ``penalty`` there. The loss is the weighted least-squares bound at the residuals XW + b − Y (n, c).
    """
    curvature = weights / smoothed_norms(residuals)
    centred = X - curvature @ X / curvature.sum()
    gradient = centred.T @ (curvature[:, None] * residuals) - (curvature @ np.square(centred))[:, None] * W
    # Rows that are fitted exactly have the curvature 1/ε, which magnifies what the smoothing leaves of a weight.
    effect = np.linalg.norm(W, axis=1) * np.ptp(X, axis=0)
    return (np.linalg.norm(gradient, axis=1) > penalty) & (effect > LEAST_EFFECT)


def reweight(
    solve: Callable[..., Step[Solution]], sizes: Sequence[int], tol: float, max_iter: int
) -> tuple[Step[Solution], pd.DataFrame]:
    """Repeat ``solve`` until the objective falls by less than the share ``tol``.

    Args:
        solve: Takes one array of row weights for each ℓ₂,₁ term, and minimises the bound exactly.
        sizes: The lengths of those arrays. All weights start at 1.

    Returns:
        The last step, and a table of the objective and its terms after each step.
    """
    check_number(tol, "tol", zero=True)
    check_number(max_iter, "max_iter", whole=True)
    weights: list[Floats] = [np.ones(size) for size in sizes]
    history, previous = [], np.inf
    for iteration in range(1, max_iter + 1):
        step = solve(*weights)
        history.append({"iteration": iteration, "objective": step.objective, **step.terms})
        if previous - step.objective <= tol * step.objective:
            break
        weights, previous = [1 / norms for norms in step.norms], step.objective
    return step, pd.DataFrame(history)
