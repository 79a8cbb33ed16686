"""Minimising sums of row norms by a series of weighted least-squares problems.

Each norm is smoothed to s(r) = √(‖r‖² + ε²). At the current r₀, s(r) ≤ ‖r‖² / 2s(r₀) + a constant, with
equality at r₀. So weighting the row by 1 / s(r₀) and minimising that bound never raises the objective.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.model.checks import require_count, require_non_negative

EPSILON = 1e-4

Solution = TypeVar("Solution")


@dataclass(frozen=True)
class Step(Generic[Solution]):
    """What one weighted problem gave."""

    solution: Solution
    norms: Sequence[Floats]  # the smoothed row norms, one array for each ℓ₂,₁ term
    terms: Mapping[str, float]  # the parts of the objective, by name

    @property
    def objective(self) -> float:
        return sum(self.terms.values())


def smoothed_norms(rows: Floats, epsilon: float = EPSILON) -> Floats:
    """√(‖r‖² + ε²) for each row r."""
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) + epsilon**2)


def reweight(
    solve: Callable[..., Step[Solution]], sizes: Sequence[int], tol: float, max_iter: int
) -> tuple[Step[Solution], pd.DataFrame]:
    """Repeat ``solve`` until the objective falls by less than the share ``tol``.

    Parameters
    ----------
    solve : Takes one array of row weights for each ℓ₂,₁ term, and minimises the bound exactly.
    sizes : The lengths of those arrays. All weights start at 1.

    Returns
    -------
    The last step, and a table of the objective and its terms after each step.
    """
    require_non_negative(tol=tol)
    require_count(max_iter=max_iter)
    weights: list[Floats] = [np.ones(size) for size in sizes]
    history, previous = [], np.inf
    for iteration in range(1, max_iter + 1):
        step = solve(*weights)
        history.append({"iteration": iteration, "objective": step.objective, **step.terms})
        if previous - step.objective <= tol * step.objective:
            break
        weights, previous = [1 / norms for norms in step.norms], step.objective
    return step, pd.DataFrame(history)
