"""The objective, and the record of a point on the way to its minimum.

    ‖X(W+M) + 1b − Ŷ‖₂,₁ + μ1‖W‖₂,₁ + μ2‖M‖₁ + λ1‖Y − Ŷ‖₂,₁ + λ2‖SŶ‖₂,₁

‖A‖₂,₁ is the sum of the Euclidean norms of A's rows. Unknown labels are left out of Y − Ŷ.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms, squared_norms

ROUNDING = 1e-9  # an objective this small counts as zero


@dataclass(frozen=True, eq=False)
class Iterate:
    """A solver's answer so far. W and M are d × c and exactly sparse."""

    W: Floats
    M: Floats
    intercept: Floats
    enhanced_labels: Floats
    terms: dict[str, float]
    iteration: int = 0
    seconds: float = 0.0
    lower_bound: float = math.nan  # proven; the paper's solver has none
    converged: bool = False
    state: Any = field(default=None, repr=False)  # what a warm start needs

    @property
    def objective(self) -> float:
        return sum(self.terms.values())

    @property
    def gap(self) -> float:
        """The share of the objective by which it can at most exceed the optimum."""
        return 0.0 if self.objective < ROUNDING else max(1 - self.lower_bound / self.objective, 0.0)

    def scores(self, X: Matrix) -> Floats:
        return X @ (self.W + self.M) + self.intercept

    def record(self) -> dict[str, float]:
        """The iterate's numbers, without its matrices."""
        names = ("iteration", "seconds", "objective", "lower_bound", "gap")
        return {name: getattr(self, name) for name in names} | self.terms


def objective_terms(
    problem: Problem, parameters: Parameters, W: Floats, M: Floats, scores: Floats, enhanced: Floats
) -> dict[str, float]:
    """The five terms, given the training rows' scores X(W+M) + 1b."""
    return {
        "loss": float(norms(scores - enhanced).sum()),
        "shared": parameters.mu1 * float(norms(W).sum()),
        "specific": parameters.mu2 * float(np.abs(M).sum()),
        "fidelity": parameters.lambda1 * float(norms(problem.on_known(problem.labels - enhanced)).sum()),
        "graph": parameters.lambda2 and parameters.lambda2 * _roughness(problem, enhanced),
    }


def _roughness(problem: Problem, enhanced: Floats) -> float:
    squares = squared_norms(problem.graph.S @ enhanced)
    return float(problem.graph.similarities @ squares if problem.quadratic_graph else np.sqrt(squares).sum())
