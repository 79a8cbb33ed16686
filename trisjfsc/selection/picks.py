"""The effects that TriS-JFSC selects for each label, from the widened columns."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model import Parameters, Problem
from trisjfsc.model.parameters import mid_band
from trisjfsc.model.rare_labels import balancing_weights
from trisjfsc.model.solvers.rough_path import RoughPath
from trisjfsc.selection.widening import Effect, Widened

LAMBDA1 = 2.0  # above 1, the labels are taken as given
MOST_PICKS = 10  # each costs a refit, and more find no more


def picked_effects(widened: Widened, Y: Floats, promising: Sequence[Effect]) -> list[list[Effect]]:
    """For each label of Y (n, c) its effects, strongest first.

    The fit has the plain columns of every variable, and all columns of the ``promising`` variables and pairs.
    """
    whole = set(promising)
    columns = {
        (at,): terms[-1] if (at,) in whole else widened.plain[at] for at, terms in enumerate(widened.terms) if terms
    }
    if not columns:
        return [[] for _ in Y.T]
    products = {pair: widened.products(pair) for pair in promising if len(pair) == 2}
    parts = [widened.matrix(np.concatenate(list(columns.values()))), *products.values()]
    X = (
        sparse.hstack(list(map(sparse.csr_array, parts)), dtype=float)
        if sparse.issparse(parts[0])
        else np.hstack(parts, dtype=float)
    )
    widths = [*map(len, columns.values()), *(block.shape[1] for block in products.values())]
    strengths = np.add.reduceat(_weights(X, Y) ** 2, np.cumsum(widths) - widths)
    effects = [*columns, *products]
    return [[effects[at] for at in np.argsort(-each)[:MOST_PICKS] if each[at] > 0] for each in strengths.T]


def _weights(X: Matrix, Y: Floats) -> Floats:
    """W + M (columns, c), after a fixed number of the solver's steps. A rough fit will do, as its picks are tested.

    A gap would be the wrong stop. What a weak link gains does not grow with the rows, but the objective does,
    so on many rows the model without features is within any fixed gap.
    """
    row_weights, c = balancing_weights(Y), Y.shape[1]
    mu1 = float(np.linalg.norm(row_weights))  # the gradient that a column has by chance
    path = RoughPath(Problem(X, Y, sample_weight=row_weights))
    return path.fit(Parameters(mu1, mid_band(mu1, c), LAMBDA1, 0.0))[0]
