"""The objective, and the record of an answer on the way to its minimum.

    ‖X(W+M) + 1b − Ŷ‖₂,₁ + μ1‖W‖₂,₁ + μ2‖M‖₁ + λ1‖Y − Ŷ‖₂,₁ + λ2‖SŶ‖₂,₁

‖A‖₂,₁ is the sum of the Euclidean norms of A's rows. Unknown labels are left out of Y − Ŷ. Row weights
multiply the norms of the first and the fourth term.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.metrics import Scores
from trisjfsc.model.blocks import row_blocks
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import norms, squared_norms

THRESHOLD = 0.5  # the score from which a label is predicted, as in the paper
ROUNDING = 1e-9  # an objective this small counts as zero


@dataclass(frozen=True, eq=False, repr=False)
class Iterate:
    """A solver's answer so far.

    Attributes:
        W: (d, c) the shared coefficients, exactly sparse.
        M: (d, c) the specific ones, likewise.
        intercept: (c,)
        enhanced_labels: (n, c) Ŷ.
        terms: The objective's terms: "loss", "shared", "specific", "fidelity" and "graph".
        seconds: The processor time that the solver's thread has spent on the solve.
        lower_bound: Proven to be at most the optimum. The paper's solver has none, and gives NaN.
        state: What a warm start needs. Only the certified solver's last iterate has it.
    """

    W: Floats
    M: Floats
    intercept: Floats
    enhanced_labels: Floats
    terms: dict[str, float]
    iteration: int = 0
    seconds: float = 0.0
    lower_bound: float = math.nan
    converged: bool = False
    state: Any = None

    def __repr__(self) -> str:
        bound = "no bound" if math.isnan(self.lower_bound) else f"at most {self.gap:.2%} above the optimum"
        kept = f"{(self.W + self.M).any(axis=1).sum():,} of {len(self.W):,} features kept"
        return f"<Iterate {self.iteration}: objective {self.objective:.6g}, {bound}; {kept}>"

    @property
    def objective(self) -> float:
        """The sum of the terms."""
        return sum(self.terms.values())

    @property
    def gap(self) -> float:
        """The share of the objective by which it can at most exceed the optimum."""
        return 0.0 if self.objective < ROUNDING else max(1 - self.lower_bound / self.objective, 0.0)

    def scores(self, X: Matrix) -> Scores:
        """The scores (q, c) of scaled rows X (q, d)."""
        return Scores.of(X @ (self.W + self.M) + self.intercept, THRESHOLD)

    def record(self) -> dict[str, float]:
        """The iterate's numbers, without its matrices."""
        names = ("iteration", "seconds", "objective", "lower_bound", "gap")
        return {name: getattr(self, name) for name in names} | self.terms


def objective_terms(
    problem: Problem, parameters: Parameters, W: Floats, M: Floats, scores: Floats, enhanced: Floats
) -> dict[str, float]:
    """The five terms at W, M (d, c) and Ŷ (n, c), given the training rows' scores X(W+M) + 1b (n, c)."""
    loss = fidelity = 0.0
    for rows in row_blocks(*enhanced.shape):
        weights, changes = problem.weights.values[rows], problem.labels[rows] - enhanced[rows]
        loss += float(weights @ norms(scores[rows] - enhanced[rows]))
        fidelity += float(weights @ norms(changes if problem.known is None else changes * problem.known[rows]))
    return {
        "loss": loss,
        "shared": parameters.mu1 * float(norms(W).sum()),
        "specific": parameters.mu2 * float(np.abs(M).sum()),
        "fidelity": parameters.lambda1 * fidelity,
        "graph": parameters.lambda2 * _roughness(problem, enhanced) if parameters.lambda2 else 0.0,
    }


def _roughness(problem: Problem, enhanced: Floats) -> float:
    squares = np.empty(len(problem.graph.edges))
    for edges in row_blocks(len(squares), enhanced.shape[1]):
        first, second = problem.graph.edges[edges].T
        squares[edges] = squared_norms(enhanced.take(first, 0) - enhanced.take(second, 0))
    return float(problem.graph.similarities @ squares if problem.quadratic_graph else np.sqrt(squares).sum())
