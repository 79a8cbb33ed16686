"""K and Kᵀ for the first three blocks, as sparse matrices.

Projecting these blocks only scales rows: U = diag(factors)·V. The factors are written into the matrices, so U is
never formed, and an iteration passes over V three times. Equation numbers are those of docs/methods/solver.md.
"""

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.model.blocks import row_blocks
from trisjfsc.model.solvers.state import SINGLE


class Layout:
    """Where each block lies in the solver's two stacks of rows, which all have c columns.

    The unknowns x stack XQ (n rows), Z (n) and b (1). Q lies apart, as its rows change with the working set.
    The state stacks V1 (n rows), V2 (n), V3 (m) and then x, so that one product makes the next V from all of them.
    """

    def __init__(self, n: int, m: int) -> None:
        self.XQ, self.Z, self.b = slice(0, n), slice(n, 2 * n), 2 * n
        self.V1, self.V2, self.V3 = slice(0, n), slice(n, 2 * n), slice(2 * n, 2 * n + m)
        self.V12, self.V, self.x = slice(0, 2 * n), slice(0, 2 * n + m), slice(2 * n + m, None)
        self.height = (2 * n + m) + (2 * n + 1)


class Adjoint:
    """The Z part of KᵀU, over H's diagonal: F/a, with F = −U1 + U2 + SᵀU3 of (10).

    Args:
        edges: (m, 2)
        a: (n,)
    """

    def __init__(self, edges: Ints, a: Floats) -> None:
        self._n = n = len(a)
        # A column for each row of V. Those of V1 and V2 have one entry, and an edge's has one at each end.
        counts = np.repeat([1, 2], [2 * n, len(edges)])
        starts = np.append(0, counts.cumsum()).astype(np.int32)
        rows = np.concatenate([np.arange(n), np.arange(n), edges.ravel()]).astype(np.int32)
        signs = np.concatenate([np.repeat([-1, 1], n), np.tile([1, -1], len(edges))])
        self._unscaled = (signs / a[rows]).astype(SINGLE)
        self._matrix = sparse.csc_array((np.empty(len(rows), SINGLE), rows, starts), shape=(n, len(counts)))

    def __call__(self, V: Floats, factors: Floats) -> Floats:
        """F/a (n, c), from V (2n + m, c) and its rows' factors."""
        n, entries = self._n, self._matrix.data
        entries[: 2 * n] = factors[: 2 * n]
        entries[2 * n :: 2] = entries[2 * n + 1 :: 2] = factors[2 * n :]
        entries *= self._unscaled
        return self._matrix @ V


class Forward:
    """V = (1 − α)V + α(U + ΣKx), which is (12) but for its constant term.

    Args:
        edges: (m, 2)
        row_steps: (2n + m,) Σ.
        relaxation: α.
    """

    def __init__(self, layout: Layout, n_labels: int, edges: Ints, row_steps: Floats, relaxation: float) -> None:
        self._relaxation = relaxation
        places = np.arange(layout.height, dtype=np.int32)
        own, x = places[layout.V], places[layout.x]
        XQ, Z, b = x[layout.XQ], x[layout.Z], x[layout.b]
        # Three entries a row: the row of V itself, and the two terms of XQ − Z, of Z + 1b or of an edge's Zᵢ − Zⱼ.
        first = np.concatenate([XQ, Z, Z[edges[:, 0]]])
        second = np.concatenate([Z, np.full_like(Z, b), Z[edges[:, 1]]])
        signs, steps = np.repeat([-1, 1, -1], [len(Z), len(Z), len(edges)]), relaxation * row_steps
        entries = np.column_stack([np.zeros(len(own)), steps, signs * steps]).astype(SINGLE)
        columns = np.column_stack([own, first, second])
        self._blocks = []
        for rows in row_blocks(len(own), n_labels):
            starts = np.arange(0, entries[rows].size + 1, 3, dtype=np.int32)
            cells = entries[rows].flatten(), columns[rows].flatten(), starts
            self._blocks.append((rows, sparse.csr_array(cells, shape=(len(starts) - 1, layout.height))))

    def __call__(self, state: Floats, factors: Floats) -> None:
        """Overwrite V in the state, a block at a time: no row of V needs another."""
        kept = self._relaxation * factors + (1 - self._relaxation)
        for rows, matrix in self._blocks:
            matrix.data[::3] = kept[rows]
            state[rows] = matrix @ state
