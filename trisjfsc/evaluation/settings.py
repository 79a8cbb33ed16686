"""All that a visitor chooses about a run, apart from the data."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.evaluation.noise import Noise
from trisjfsc.model import Parameters, Problem, ignores_features, solve, suggest

SOLVERS = {"certified": "Certified", "paper": "The paper's Algorithm 1"}
TOLERANCE = 1e-3
DEMO_PARAMETERS = Parameters(8.0, 5.0, 1.0, 0.02)  # at these, the planted demo's true features are found


@dataclass(frozen=True)
class Settings:
    parameters: Parameters
    noise: Noise
    seed: int = 0
    solver: str = "certified"
    n_neighbors: int = 5
    split: str = "random"

    def estimator_arguments(self) -> dict[str, Any]:
        """The arguments that give `TriSJFSC` these settings."""
        return {**asdict(self.parameters), "n_neighbors": self.n_neighbors, "solver": self.solver}

    def described(self) -> dict[str, str]:
        """Each setting under a readable name."""
        values = self.parameters.mu1, self.parameters.mu2, self.parameters.lambda1, self.parameters.lambda2
        return {
            **{symbol: f"{value:g}" for symbol, value in zip(("μ₁", "μ₂", "λ₁", "λ₂"), values, strict=True)},
            "Noise": self.noise.kind,
            "Noisy rows": f"{self.noise.share:.0%}",
            "Noise size": f"{self.noise.size:g}",
            "Seed": str(self.seed),
            "Solver": self.solver,
            "Neighbours k": str(self.n_neighbors),
            "Split": self.split,
        }


def opening_values(problem: Problem) -> dict[str, Any]:
    """The four parameters for new data; also the paper's solver, if only that escapes a collapse."""
    parameters = suggest(problem)
    if ignores_features(problem, solve(problem, parameters, tol=5e-3, max_iter=150)):
        with suppress(DataError):  # it refuses large data and unknown labels
            if not ignores_features(problem, solve(problem, parameters, "paper")):
                return asdict(parameters) | {"solver": "paper"}
    return asdict(parameters)
