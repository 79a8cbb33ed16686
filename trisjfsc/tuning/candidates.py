"""The settings that a search tries."""

from collections.abc import Sequence
from itertools import product

from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.model.estimators import JointModel
from trisjfsc.model.grid import snap
from trisjfsc.tuning.fits import Setting

# Sparse fits come first: they are quick, start the next ones well, and win ties.
SPARSITY = (16.0, 6.3, 2.5, 1.0, 0.4, 0.16)
AGREEMENT = (0.01, 0.05, 0.125, 0.2)
# The paper's solver does not reach the optimum, so it has good settings of its own. These are of its grid.
PAPER_SPARSITY = (10.0, 1.0, 0.1, 0.001)
PAPER_LABEL_WEIGHTS = ((1.0, 0.1), (1.0, 0.001), (0.1, 0.1), (0.001, 0.001))


def candidates(
    estimator: MultiLabelEstimator,
    n_labels: int,
    grid: Grid | Sequence[Grid] | None = None,
    *,
    full: bool = False,
) -> list[Setting]:
    """Every setting of ``grid``, or else of the method's subgrid or its full one, in the order to fit them."""
    if grid is None and full:
        grid = estimator.full_grid
    elif grid is None:
        grid = _model_grids(estimator, n_labels) if isinstance(estimator, JointModel) else estimator.grid
    return [
        dict(zip(part, values, strict=True))
        for part in (grid if isinstance(grid, Sequence) else [grid])
        for values in product(*part.values())
    ]


def _model_grids(estimator: JointModel, n_labels: int) -> list[Grid]:
    """The subgrid of TriS-JFSC or an ablation. A plain product would miss the band μ₂ < μ₁ < √c·μ₂."""
    if estimator.solver == "paper":
        sparsity = [(mu1, mu1) for mu1 in PAPER_SPARSITY]
        weights = list(PAPER_LABEL_WEIGHTS)
    else:
        sparsity = [(mu1, snap(mu1 * n_labels**-0.25)) for mu1 in SPARSITY]
        weights = [(1.0, lambda2) for lambda2 in AGREEMENT]
    selections: list[Grid] = [{"mu1": [mu1], "mu2": [mu2]} for mu1, mu2 in sparsity]
    return [
        {**selection, "lambda1": [lambda1], "lambda2": [lambda2]}
        for lambda1, lambda2 in weights
        for selection in (selections if "mu1" in estimator.get_params() else [{}])
    ]
