"""The rows' weights in the objective, and the scales that they give to the solver's steps."""

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.model.validation import row_weights

# A lighter row is moved by its edges, whose steps shrink with its scale. With weights of 1:100, solves take up to
# three times as long at 0.01 or at 1.
LEAST_SCALE = 0.2


class RowWeights:
    """Checked row weights. Equation numbers are those of docs/solver.md.

    Parameters
    ----------
    sample_weight : (n,), or None for ones

    Attributes
    ----------
    values : (n,) w of (1).
    scales : (n,) ρ of (7): positive, and about w / mean.
    weightless : (n0,) the rows of weight 0.
    of_features : (n,) the weights by which X is centred: ρ, but 0 on the weightless rows. None if all are equal.
    """

    def __init__(self, sample_weight: ArrayLike | None, n_rows: int) -> None:
        self.values = values = row_weights(sample_weight, n_rows).copy()
        positive = values > 0
        self.mean = float(values[positive].mean())
        self.are_equal = bool(values.min() == values.max())
        relative = np.ones(n_rows) if self.are_equal else np.maximum(values / self.mean, LEAST_SCALE)
        self.scales = np.where(positive, relative, np.median(relative[positive]))
        self.weightless = np.flatnonzero(~positive)
        self.of_features = None if self.are_equal else self.scales * positive
