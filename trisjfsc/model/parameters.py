"""The four trade-off parameters."""

import math
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import Self


@dataclass(frozen=True)
class Parameters:
    """The prices of shared features, specific features, changed labels and disagreeing neighbours."""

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

    def canonical(self, n_labels: int) -> Self:
        """One spelling for all settings with the same W + M: outside the band, the dearer μ has no effect."""
        return replace(self, mu1=min(self.mu1, math.sqrt(n_labels) * self.mu2), mu2=min(self.mu1, self.mu2))


def rescale(parameters: Parameters, from_rows: int, to_rows: int) -> Parameters:
    """Parameters that select about the same features on another number of rows.

    The losses are sums, so the pull of a feature that matters grows in step with the rows.
    """
    factor = to_rows / from_rows
    return replace(parameters, mu1=parameters.mu1 * factor, mu2=parameters.mu2 * factor)
