"""The primal and the dual bound, drawn from the solver's inexact states. Equations are in docs/methods/solver.md."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Self

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.graph import group_means, groups
from trisjfsc.model.objective import ROUNDING, Iterate, objective_terms
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certificate import Certificate
from trisjfsc.model.solvers.repair import repaired
from trisjfsc.model.solvers.state import SINGLE, ScaledRows, SolverState

FLOW_STEPS = 30  # of conjugate gradients in (17); an inexact flow still gives a true bound
NEAR_COLLAPSE = 0.5  # the share of fused edges from which (17) pays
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
        return self.dual >= self._aim

    @property
    def _aim(self) -> float:
        return (1 - self.tol) * self.best.objective - ROUNDING

    def tighten(self, state: SolverState, *, thorough: bool) -> None:
        """Take what is better from a state. ``thorough`` adds the costly ways that hard parameters need."""
        for answer in self._answers(state, thorough):
            self.best = min(self.best, answer, key=_objective)
        self._raise_dual(state, state.U3)
        near_collapse = len(state.fused_edges) > NEAR_COLLAPSE * len(state.U3) and not self.problem.quadratic_graph
        if thorough and near_collapse and not self.within_tol:
            self._raise_dual(state, self._mended_flow(state))

    def roughly_tightened(self, state: SolverState) -> Self:
        """A copy, tightened by one answer and one bound. It needs no factor of X, so it comes early on wide data."""
        dual = Certificate(self.problem, self.parameters, state.U3).bound(state.U1.formed())
        best = min(self.best, next(self._answers(state, thorough=False)), key=_objective)
        return replace(self, best=best, dual=max(self.dual, dual))

    def _answers(self, state: SolverState, thorough: bool) -> Iterator[Iterate]:
        """The state's sparse W and M, with each choice of Ŷ."""
        problem, X = self.problem, state.features
        Q = state.W + state.M
        scores = X.times(Q)
        scores += state.b
        W, M = np.zeros((2, problem.X.shape[1], Q.shape[1]))
        W[X.varying], M[X.varying] = state.W, state.M
        # Ŷ is likelier to lie near the side from which it costs more to depart, so that is tried first.
        choices = [self._near_scores, self._near_labels]
        if self.parameters.lambda1 > 1:
            choices.reverse()
        if len(state.fused_edges):
            choices.append(self._fused)
        for choice in choices if thorough else choices[:1]:
            enhanced = choice(state, scores)
            terms = objective_terms(problem, self.parameters, state.W, state.M, scores, enhanced)
            yield Iterate(W, M, state.b - X.mean @ Q, enhanced, terms)

    def _near_scores(self, state: SolverState, scores: Floats) -> Floats:
        """The Ŷ at which most rows have no loss, by (13)."""
        problem, parameters = self.problem, self.parameters
        enhanced = scores - state.loss_residual.formed()
        if parameters.lambda2:
            # A row that keeps its labels gets them exactly, if its error would cost more on its edges than as a loss.
            is_dearer = parameters.lambda1 + parameters.lambda2 * problem.graph.degrees / 2 > 1
            is_kept = (is_dearer & (state.fidelity_residual.factors == 0) & (problem.weights.values > 0))[:, None]
            np.copyto(enhanced, problem.labels, where=is_kept if problem.known is None else is_kept & problem.known)
        return enhanced

    def _near_labels(self, state: SolverState, scores: Floats) -> Floats:
        """The Ŷ at which most rows keep their labels, by (13)."""
        enhanced = self.problem.labels + state.fidelity_residual.formed()
        return enhanced if self.problem.known is None else np.where(self.problem.known, enhanced, state.Z + state.b)

    def _fused(self, state: SolverState, scores: Floats) -> Floats:
        """The Ŷ that is equal along the edges without a residual, by (13)."""
        enhanced = group_means(state.Z, groups(self.problem.graph.edges[state.fused_edges], len(scores)))
        enhanced += state.b
        return enhanced

    def _raise_dual(self, state: SolverState, U3: ScaledRows) -> None:
        certificate = Certificate(self.problem, self.parameters, U3)
        U1 = repaired(self.problem, self.parameters, certificate, state, self._aim)
        self.dual = max(self.dual, certificate.bound(U1))

    def _mended_flow(self, state: SolverState) -> ScaledRows:
        """U3 plus the least flow that makes U2 = U1 − SᵀU3 hold, by (17)."""
        graph, U3 = self.problem.graph, state.U3.formed()
        U3 += graph.flow(state.U1.formed() - state.U2.formed() - graph.divergence(U3), FLOW_STEPS, SINGLE)
        return ScaledRows(U3, np.ones(len(U3), SINGLE))
