"""The primal and the dual bound, drawn from the solver's inexact states. Equation numbers are docs/solver.md's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Self

import numpy as np

from trisjfsc.model.graph import group_means, groups
from trisjfsc.model.objective import ROUNDING, Iterate, objective_terms
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certificate import Certificate
from trisjfsc.model.solvers.splitting import SolverState

FLOW_STEPS = 30  # of conjugate gradients in (17); an inexact flow still gives a true bound
_objective = attrgetter("objective")


@dataclass
class Bounds:
    """The best answer so far, whose objective is the primal bound, and the best dual bound."""

    problem: Problem
    parameters: Parameters
    tol: float
    best: Iterate
    dual: float

    @property
    def within_tol(self) -> bool:
        """Whether the relative gap is at most ``tol``."""
        return self.dual >= (1 - self.tol) * self.best.objective - ROUNDING

    def tighten(self, state: SolverState, *, thorough: bool) -> None:
        """Take what is better from a state. ``thorough`` adds the costly ways that hard parameters need."""
        self.best = min([self.best, *self._answers(state, thorough)], key=_objective)
        for bound in self._dual_bounds(state, thorough):
            self.dual = max(self.dual, bound)
            if self.within_tol:
                return

    def roughly_tightened(self, state: SolverState) -> Self:
        """A copy, tightened by one answer and one bound. It needs no factor of X, so it comes early on wide data."""
        dual = Certificate(self.problem, self.parameters, state.U3).bound(state.U1)
        best = min(self.best, next(self._answers(state, thorough=False)), key=_objective)
        return replace(self, best=best, dual=max(self.dual, dual))

    def _answers(self, state: SolverState, thorough: bool) -> Iterator[Iterate]:
        """The state's sparse W and M, with each Ŷ that makes one of the residuals exactly sparse too, by (13)."""
        problem, X = self.problem, self.problem.features
        Q = state.W + state.M
        scores = X.times(Q) + state.b
        W, M = np.zeros((2, problem.X.shape[1], Q.shape[1]))
        W[X.varying], M[X.varying] = state.W, state.M
        near_labels = problem.labels + state.fidelity_residual
        if problem.known is not None:
            near_labels = np.where(problem.known, near_labels, state.Z + state.b)
        choices = [scores - state.loss_residual, near_labels]
        if self.parameters.lambda1 > 1:  # the likelier first: Ŷ lies nearer to the dearer side
            choices.reverse()
        if thorough and len(state.fused_edges):
            choices.append(group_means(state.Z + state.b, groups(problem.edges[state.fused_edges], len(scores))))
        for enhanced in choices:
            terms = objective_terms(problem, self.parameters, W, M, scores, enhanced)
            yield Iterate(W, M, state.b - X.mean @ Q, enhanced, terms)

    def _dual_bounds(self, state: SolverState, thorough: bool) -> Iterator[float]:
        """The bounds (15), the cheapest first."""
        certificate = Certificate(self.problem, self.parameters, state.U3)
        for U1 in (state.U1, state.U2 + certificate.divergence):
            yield from certificate.bounds(U1, state.U4)
        if thorough and len(state.U3) and not self.problem.quadratic_graph:
            U3 = state.U3 + self.problem.graph.flow(state.U1 - state.U2 - certificate.divergence, FLOW_STEPS)  # (17)
            yield from Certificate(self.problem, self.parameters, U3).bounds(state.U1, state.U4)
