"""Which features the iteration works on, by (23) of docs/methods/solver.md.

A feature whose gradient lies inside the penalties' dual set has no weight at the optimum. On wide data that is most of
them, and leaving them out shrinks the products and the factors. The bound is still that of all features.
Screening by the duality gap would need a smooth loss, and ℓ2,1 has a corner.
"""

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.model.centred import CentredFeatures
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.proximal import norms

# Of the dual set's size. A feature that is left out may not pass the first. If one does, all beyond the second come in.
NEEDED, NEAR = 0.97, 0.85
FIRST = 1.1  # the same at the start, where no feature yet explains what others would

# The cost of a solve, in multiplications of a large matrix product.
ITERATIONS, SETS = 50, 2.5  # of a usual solve: its steps, and the working sets that it goes through
PROJECTION_WORK = 300  # for each cell of Q
SET_WORK = 5e7  # for gathering a set, whatever its size


def working_set(
    whole: CentredFeatures, parameters: Parameters, U1: Floats, used: Bools, held: CentredFeatures | None
) -> CentredFeatures:
    """The features to go on with. They include the ``used`` (d,), and all that the dual U1 (n, c) asks for.

    They are the ``held`` ones while those will do, and all of them where fewer would not be quicker.
    """
    if not (parameters.mu1 and parameters.mu2 and pays(whole, 0, U1.shape[1])):
        return whole
    gradient = whole.transposed_times(U1)
    reach = np.maximum(norms(gradient) / parameters.mu1, np.abs(gradient).max(axis=1) / parameters.mu2)
    chosen = used | (reach > (NEAR if held or used.any() else FIRST))
    if held is not None and among(whole, held)[reach > NEEDED].all():
        return held
    return whole.subset(np.flatnonzero(chosen)) if pays(whole, chosen.sum(), U1.shape[1]) else whole


def among(whole: CentredFeatures, part: CentredFeatures) -> Bools:
    """(d,) whether each feature of the first is one of the second."""
    return np.isin(whole.varying, part.varying, kind="table")


def pays(whole: CentredFeatures, n_chosen: int, n_labels: int) -> bool:
    """Whether a solve on working sets of this size is quicker than one on all features."""
    n_rows, n_features = whole.shape

    def work(width: int, n_sets: float) -> float:
        cells, side = whole.size * width / max(n_features, 1), min(width, 2 * n_rows)
        step = n_labels * (2 * cells + 3 * side**2 + PROJECTION_WORK * width)
        return ITERATIONS * step + cells * side / 2 + n_sets * side**3 / 3

    return work(n_chosen, SETS) + SETS * (SET_WORK + 2 * n_labels * whole.size) < work(n_features, 1)
