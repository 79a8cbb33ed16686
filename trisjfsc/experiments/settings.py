"""All that a visitor chooses about a run, apart from the data."""

from dataclasses import asdict, dataclass
from typing import Any

from trisjfsc.experiments.noise import Noise
from trisjfsc.model import Parameters

SOLVERS = {"certified": "Certified", "paper": "The paper's Algorithm 1"}
TOLERANCE = 1e-3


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
