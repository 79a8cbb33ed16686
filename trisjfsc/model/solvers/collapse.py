"""The model that ignores the features, and a test of its optimality that needs no iterations.

Equation numbers are those of docs/methods/solver.md.
"""

import numpy as np

from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import TINY, norms
from trisjfsc.model.solvers.certificate import Certificate
from trisjfsc.model.solvers.state import ScaledRows

FLOW_RATIO = 0.25  # of λ2 to λ1


def collapsed_model(problem: Problem, parameters: Parameters) -> Iterate:
    """Q = 0, with the geometric median of the label rows as b and as every row of Ŷ."""
    median = problem.median_model
    nothing = np.zeros((problem.X.shape[1], len(median.center)))
    terms = {
        "loss": 0.0,
        "shared": 0.0,
        "specific": 0.0,
        "fidelity": parameters.lambda1 * median.distance,
        "graph": 0.0,
    }
    return Iterate(nothing, nothing, median.center, np.broadcast_to(median.center, problem.Y.shape), terms)


def has_strong_edges(problem: Problem, parameters: Parameters) -> bool:
    """Whether the edges can carry enough of G for the flow of (19) to be worth finding."""
    return parameters.lambda2 >= FLOW_RATIO * parameters.lambda1 and not problem.quadratic_graph


def collapse_bound(problem: Problem, parameters: Parameters) -> float:
    """A lower bound from the duals (19). It meets the collapsed model's objective where (20) holds."""
    median, lambda1, lambda2 = problem.median_model, parameters.lambda1, parameters.lambda2
    U3 = ScaledRows.zeros(0, len(median.center))
    if has_strong_edges(problem, parameters):
        share = min(lambda1, lambda2 / (norms(median.flow).max(initial=0) + TINY))
        U3 = ScaledRows(median.flow, np.full(len(median.flow), -share))
    certificate = Certificate(problem, parameters, U3)
    return certificate.bound(lambda1 * median.subgradient() + certificate.divergence)


def provably_collapsed(problem: Problem, parameters: Parameters, tol: float = 1e-3) -> bool:
    """Whether ignoring the features is proven optimal, to a relative gap, without iterating. False proves nothing."""
    return collapse_bound(problem, parameters) >= (1 - tol) * collapsed_model(problem, parameters).objective
