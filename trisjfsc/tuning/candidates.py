"""The candidates that a search tries."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product

from sklearn.base import BaseEstimator

from trisjfsc.model.base import Grid, MultiLabelEstimator
from trisjfsc.model.estimators import JointModel
from trisjfsc.model.parameters import mid_band, snap
from trisjfsc.tuning.fits import Candidate
from trisjfsc.tuning.pipelines import final_step

# Sparse fits come first: they are quick, start the next ones well, and win ties.
SPARSITY = (16.0, 6.3, 2.5, 1.0, 0.4, 0.16)
AGREEMENT = (0.01, 0.05, 0.125, 0.2)
# The paper's solver does not reach the optimum, so it has good parameters of its own. These are of its grid.
PAPER_SPARSITY = (10.0, 1.0, 0.1, 0.001)
PAPER_LABEL_WEIGHTS = ((1.0, 0.1), (1.0, 0.001), (0.1, 0.1), (0.001, 0.001))


def candidates(
    estimator: BaseEstimator,
    n_labels: int,
    grid: Grid | Sequence[Grid] | None = None,
    *,
    full: bool = False,
) -> list[Candidate]:
    """Every candidate of ``grid``, or else of the method's subgrid or its full one, in the order to fit them."""
    prefix = ""
    if grid is None:
        prefix, final = final_step(estimator)
        if not isinstance(final, MultiLabelEstimator):
            raise ValueError(f"{type(final).__name__} has no grid of its own. Give grid=.")
        if full:
            grid = final.full_grid
        else:
            grid = _model_grids(final, n_labels) if isinstance(final, JointModel) else final.grid
    subgrids = grid if isinstance(grid, Sequence) else [grid]
    if not (subgrids and all(map(_lists_values, subgrids))):
        raise ValueError(f'The grid must list the values of each argument, as in {{"alpha": [1, 10]}}, not {grid!r}.')
    return [
        {prefix + name: value for name, value in zip(subgrid, values, strict=True)}
        for subgrid in subgrids
        for values in product(*subgrid.values())
    ]


def as_grids(offered: Iterable[Candidate]) -> list[Grid]:
    """Grids that hold just these candidates."""
    return [{name: [value] for name, value in candidate.items()} for candidate in offered]


def _lists_values(grid: object) -> bool:
    return isinstance(grid, Mapping) and all(
        isinstance(values, Collection) and not isinstance(values, str) and len(values) for values in grid.values()
    )


def _model_grids(estimator: JointModel, n_labels: int) -> list[Grid]:
    """The subgrid of TriS-JFSC or an ablation. A plain product would miss the band μ₂ < μ₁ < √c·μ₂."""
    if estimator.solver == "paper":
        sparsity = [(mu1, mu1) for mu1 in PAPER_SPARSITY]
        weights = list(PAPER_LABEL_WEIGHTS)
    else:
        sparsity = [(mu1, snap(mid_band(mu1, n_labels))) for mu1 in SPARSITY]
        weights = [(1.0, lambda2) for lambda2 in AGREEMENT]
    mu_grids: list[Grid] = [{"mu1": [mu1], "mu2": [mu2]} for mu1, mu2 in sparsity]
    return [
        {**mu_grid, "lambda1": [lambda1], "lambda2": [lambda2]}
        for lambda1, lambda2 in weights
        for mu_grid in (mu_grids if "mu1" in estimator.get_params() else [{}])
    ]
