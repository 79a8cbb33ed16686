"""What the certified solver's iteration hands to the bounds, and to a warm start."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.model.centred import CentredFeatures

SINGLE = np.float32


@dataclass(frozen=True, eq=False)
class ScaledRows:
    """diag(factors)·rows, formed only as far as it is needed: a matrix with a row for each edge is large."""

    rows: Floats
    factors: Floats

    @classmethod
    def zeros(cls, n_rows: int, n_columns: int) -> Self:
        return cls(np.broadcast_to(SINGLE(0), (n_rows, n_columns)), np.ones(n_rows, SINGLE))

    def __len__(self) -> int:
        return len(self.rows)

    def formed(self, rows: slice = slice(None), columns: slice = slice(None), dtype: type = SINGLE) -> Floats:
        """The matrix, or a part of it."""
        return np.multiply(self.rows[rows, columns], self.factors[rows, None], dtype=dtype)


@dataclass(frozen=True, eq=False)
class SolverState:
    """A view of the iteration, which its next step overwrites. Equation numbers are those of docs/methods/solver.md.

    Attributes:
        features: The d features of the working set, centred.
        W, M: (d, c) exactly sparse, by (13).
        b: (c,)
        Z: (n, c) Ŷ − 1b.
        U1, U2, U3, U4: (n, c), (n, c), (m, c), (d, c) the duals, each in its set. U3 has no rows if λ2 = 0.
        loss_residual, fidelity_residual: (n, c) the residuals of blocks 1 and 2, with exactly zero rows, by (13).
    """

    features: CentredFeatures
    W: Floats
    M: Floats
    b: Floats
    Z: Floats
    U1: ScaledRows
    U2: ScaledRows
    U3: ScaledRows
    U4: Floats
    loss_residual: ScaledRows
    fidelity_residual: ScaledRows

    @property
    def fused_edges(self) -> Ints:
        """The edges whose residual is exactly zero."""
        return np.flatnonzero(self.U3.factors == 1)
