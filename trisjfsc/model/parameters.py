"""The four trade-off parameters, and the values that they take on the sliders."""

import math
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import Self

import numpy as np

STEPS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)
GRID: tuple[float, ...] = (*(float(f"{step}e{decade}") for decade in range(-3, 3) for step in STEPS), 1000.0)


@dataclass(frozen=True)
class Parameters:
    """The prices of shared features, specific features, changed labels and disagreeing neighbours.

    Args:
        mu1: μ1 of ‖W‖₂,₁, at least 0.
        mu2: μ2 of ‖M‖₁, at least 0.
        lambda1: λ1 of ‖Y − Ŷ‖₂,₁, above 0.
        lambda2: λ2 of ‖SŶ‖₂,₁, at least 0.
    """

    mu1: float = 1.0
    mu2: float = 0.6
    lambda1: float = 1.0
    lambda2: float = 0.1

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise ValueError(f"{name} must be a finite number of at least 0, not {value!r}.")
            object.__setattr__(self, name, float(value))
        if self.lambda1 == 0:
            raise ValueError("lambda1 must be above 0: without it, the labels play no part.")

    def band(self, n_labels: int) -> tuple[float, float]:
        """μ2 and √c·μ2. M is empty where μ1 is at most the first, and W where it is at least the second."""
        return self.mu2, math.sqrt(n_labels) * self.mu2

    def canonical(self, n_labels: int) -> Self:
        """One spelling for all parameters with the same W + M: outside the band, the dearer μ has no effect."""
        return replace(self, mu1=min(self.mu1, self.band(n_labels)[1]), mu2=min(self.mu1, self.mu2))


def mid_band(mu1: float, n_labels: int) -> float:
    """The μ2 at which μ1 lies in the middle of `Parameters.band`, on a log scale."""
    return mu1 * n_labels**-0.25


def rescale(parameters: Parameters, from_rows: int, to_rows: int) -> Parameters:
    """Parameters that select about the same features on another number of rows.

    The losses are sums, so the gradient of a feature that matters grows in step with the rows.

    Args:
        from_rows: The number of rows that the parameters suit.
        to_rows: The number that they should suit.
    """
    factor = to_rows / from_rows
    return replace(parameters, mu1=parameters.mu1 * factor, mu2=parameters.mu2 * factor)


def snap(value: float) -> float:
    """The value of ``GRID`` that is nearest on a log scale."""
    return GRID[int(np.argmin(np.abs(np.log(np.divide(GRID, np.clip(value, GRID[0], GRID[-1]))))))]
