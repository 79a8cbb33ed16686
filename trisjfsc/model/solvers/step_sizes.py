"""The step sizes σ of (7) in docs/methods/solver.md."""

from dataclasses import dataclass

import numpy as np

from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem

# A step size is a dual's size over its residual's. The factors are empirical: `benchmarks.speed grid` tests them.
ROW_STEP = 2.3  # a row's residual is about 0.4 long
EDGE_STEP = 1.4  # and an edge's, where it does not vanish, about 0.7
PENALTY_STEP = 50.0  # and a row of Q about 1/50 over its feature's standard deviation
LEAST_RATIO = 1e-3  # of U4's size to U1's, which keeps the ridge system regular
MOST_RATIO, ROWS_PER_RATIO = (2.5, 10.0), 120  # and which leaves Q free to move: the fewer rows pull on it, the lower
RIGID_RATIO = 30  # of λ2 to λ1: from here all edges fuse, and the flow through a narrow part of the graph grows large
RIGID_STEP = 2.0  # so all steps are longer by this factor


@dataclass(frozen=True)
class StepSizes:
    """(7) spreads the first over the rows of blocks 1 and 2, and the last over the features."""

    sigma: float
    sigma3: float
    sigma4: float

    @property
    def ridge(self) -> float:
        """That of A in (10), over the features' standard deviations."""
        return 2 * self.sigma4 / self.sigma


def dual_sizes(problem: Problem, parameters: Parameters) -> tuple[float, float]:
    """The length that a row of U1 or U2 can reach, and that of a row of U4."""
    # U1 = U2 but for the edges, so the smaller of their balls limits both.
    row_dual = min(1.0, parameters.lambda1) * problem.weights.mean
    # A row of U4 lies in the ball, and reaches about half-way to a corner of the box.
    return row_dual, min(parameters.mu1, parameters.band(problem.Y.shape[1])[1] / 2)


def step_sizes(problem: Problem, parameters: Parameters) -> StepSizes:
    """Each in proportion to the size that its block's duals can reach. Adapting them on the way is slower."""
    row_dual, penalty_dual = dual_sizes(problem, parameters)
    if parameters.lambda2 > RIGID_RATIO * parameters.lambda1 and not problem.quadratic_graph:
        row_dual, penalty_dual = RIGID_STEP * row_dual, RIGID_STEP * penalty_dual
    most = float(np.clip(len(problem.Y) / ROWS_PER_RATIO, *MOST_RATIO))
    return StepSizes(
        sigma=ROW_STEP * row_dual,
        sigma3=min(EDGE_STEP * parameters.lambda2, row_dual),
        sigma4=PENALTY_STEP * min(max(penalty_dual, LEAST_RATIO * row_dual), most * row_dual),
    )
