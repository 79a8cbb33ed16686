"""Brings the iteration's duals near to feasibility, by (16) of docs/methods/solver.md, so that (15) loses little.

Nothing here needs to be exact: `Certificate.bound` is true of any U1.
"""

import math

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.blocks import row_blocks
from trisjfsc.model.centred import CentredFeatures, RidgeSystem
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.proximal import BallAndBox, into_both_balls, norms
from trisjfsc.model.solvers.certificate import Certificate, balanced
from trisjfsc.model.solvers.state import SINGLE, SolverState
from trisjfsc.model.solvers.step_sizes import dual_sizes, step_sizes

MOST_ROUNDS = 16  # each costs three products with X, and none with S
PUSHES = (0.1, 0.02, 0.004)  # of the residuals, in the first rounds: a row that lies short of its sphere lowers (6)
OVERSHOOT = 1.5  # of the way into the sets, since (5) takes back a part of it
RIDGE_SHARE = 0.2  # of the squared ratio of U4's size to U1's
NEAR_RIDGE, SAVED_ROUNDS = 30, 3  # with up to so many times that ridge, the rounds are about so many more
SINGLE_ERROR = 1e-3  # times √n: below this ratio, XᵀU1 in single precision misses U4 by more than the tolerance


def repaired(
    problem: Problem, parameters: Parameters, certificate: Certificate, state: SolverState, aim: float
) -> Floats:
    """U1 (n, c) after rounds of (16). They end when its bound reaches the aim, or is not going to."""
    X, (row_dual, penalty_dual), c = state.features, dual_sizes(problem, parameters), problem.labels.shape[1]
    ratio = penalty_dual / row_dual
    dtype: type[np.floating] = SINGLE if ratio > SINGLE_ERROR * math.sqrt(X.shape[0]) else np.float64
    system = _system(X, c, RIDGE_SHARE * ratio**2, step_sizes(problem, parameters).ridge)
    penalty_set = BallAndBox(parameters, c, dtype)
    divergence, radii = certificate.divergence, problem.weights.values.astype(dtype)

    U1, U4 = state.U1.formed(dtype=dtype), state.U4.astype(dtype)
    U1 += state.U2.formed(dtype=dtype)
    U1 += divergence
    U1 /= 2
    sizes = min(1, parameters.lambda1) * radii[:, None]
    last1, last4, last_bound = U1.copy(), U4, 0.0
    for done in range(MOST_ROUNDS):
        # Into the sets (3),
        overshoot = OVERSHOOT if done else 1
        for rows in row_blocks(*U1.shape):
            offsets = divergence[rows].astype(dtype, copy=False)
            U2 = U1[rows] - offsets
            if done < len(PUSHES):
                residuals = state.loss_residual.formed(rows) + state.fidelity_residual.formed(rows)
                U2 += PUSHES[done] * sizes[rows] * residuals
            p, q = into_both_balls(U2, offsets, parameters.lambda1 * radii[rows], radii[rows])
            U2 *= overshoot * p[:, None]
            U2 += (overshoot * (q + 1))[:, None] * offsets
            U1[rows] = U2 - (overshoot - 1) * U1[rows]
        U1, U4 = balanced(problem, U1, divergence), U4 + overshoot * (penalty_set.project(U4) - U4)
        # and back to the conditions (5).
        U1 -= system.weighted_fit(X.transposed_times(U1) + U4, X)
        U4 = -X.transposed_times(balanced(problem, U1, divergence))

        if done >= len(PUSHES) - 1:
            gain, lengths2 = _gain_and_lengths(U1, divergence, problem.labels)
            bound = certificate.shrunk(gain, norms(U1), lengths2, U4)
            rounds_left = MOST_ROUNDS - 1 - done
            # The best that the rounds left could reach, at twice the last gain each, since momentum speeds them up.
            hoped = min(certificate.unshrunk(gain), bound + rounds_left * 2 * (bound - last_bound))
            if not bound < aim <= hoped:
                break
            last_bound = bound
        momentum = done / (done + 2)
        last1 -= U1  # without a new array: U1 + momentum·(U1 − last1)
        last1 *= -momentum
        last1 += U1
        U1, last1, U4, last4 = last1, U1, U4 + momentum * (U4 - last4), U4
    return U1


def _system(X: CentredFeatures, n_labels: int, ridge: float, iteration_ridge: float) -> RidgeSystem:
    """That of (16), with about this ridge. The iteration's will do, where another factor would cost more."""
    d = X.shape[1]
    is_costly = d**3 / 3 > SAVED_ROUNDS * n_labels * 3 * (X.size + d**2)
    if is_costly and iteration_ridge * X.deviations.mean() < NEAR_RIDGE * ridge:
        return X.ridge_system(iteration_ridge)
    # A power of ten, so that neighbouring parameters share the factor.
    return X.fitting_system(10.0 ** round(math.log10(ridge)) if ridge else 0.0)


def _gain_and_lengths(U1: Floats, divergence: Floats, labels: Floats) -> tuple[float, Floats]:
    """−⟨U2, Y⟩ and the lengths of the rows of U2, which is U1 − SᵀU3 by (5)."""
    gain, lengths = 0.0, np.empty(len(U1))
    for rows in row_blocks(*U1.shape):
        U2 = U1[rows] - divergence[rows]
        gain, lengths[rows] = gain - float(np.vdot(U2, labels[rows])), norms(U2)
    return gain, lengths
