"""The best answer and the best lower bound so far, drawn from the solver's inexact points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter
from typing import Self

import numpy as np

from trisjfsc.model.graph import group_means, groups
from trisjfsc.model.objective import ROUNDING, Iterate, objective_terms
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.solvers.certificate import Certificate
from trisjfsc.model.solvers.splitting import Point

MENDINGS = 3
FLOW_STEPS = 30
_objective = attrgetter("objective")


@dataclass
class Bracket:
    problem: Problem
    parameters: Parameters
    tol: float
    best: Iterate
    bound: float

    @property
    def is_closed(self) -> bool:
        return self.bound >= (1 - self.tol) * self.best.objective - ROUNDING

    def narrow(self, point: Point, *, thorough: bool) -> None:
        """Take what is better from a point. ``thorough`` adds the costly ways that hard settings need."""
        self.best = min([self.best, *self._answers(point, thorough)], key=_objective)
        for bound in self._bounds(point, thorough):
            self.bound = max(self.bound, bound)
            if self.is_closed:
                return

    def glimpse(self, point: Point) -> Self:
        """A copy, narrowed in the cheapest ways only."""
        bound = Certificate(self.problem, self.parameters, point.duals.graph).mended_bounds(
            point.duals.loss, point.duals.penalty
        )
        best = min([self.best, *self._answers(point, thorough=False)], key=_objective)
        return replace(self, best=best, bound=max(self.bound, next(bound)))

    def _answers(self, point: Point, thorough: bool) -> Iterator[Iterate]:
        """The point's sparse weights, with each Ŷ that makes one of the residuals exactly sparse too."""
        problem, X = self.problem, self.problem.features
        Q = point.W + point.M
        scores = X.times(Q) + point.b
        W, M = np.zeros((2, problem.X.shape[1], Q.shape[1]))
        W[X.varying], M[X.varying] = point.W, point.M
        near_labels = problem.labels + point.fidelity_residual
        if problem.known is not None:
            near_labels = np.where(problem.known, near_labels, point.Z + point.b)
        choices = [scores - point.loss_residual, near_labels]
        if thorough and len(point.fused_edges):
            choices.append(group_means(point.Z + point.b, groups(problem.edges[point.fused_edges], len(scores))))
        for enhanced in choices:
            terms = objective_terms(problem, self.parameters, W, M, scores, enhanced)
            yield Iterate(W, M, point.b - X.mean @ Q, enhanced, terms)

    def _bounds(self, point: Point, thorough: bool) -> Iterator[float]:
        P = point.duals
        certificate = Certificate(self.problem, self.parameters, P.graph)
        for U1 in (P.loss, P.fidelity + certificate.outflow):
            yield certificate.bound(U1)
            yield from islice(certificate.mended_bounds(U1, P.penalty), MENDINGS)
        if thorough and len(P.graph) and not self.problem.quadratic_graph:
            U3 = P.graph + self.problem.graph.flow(P.loss - P.fidelity - certificate.outflow, FLOW_STEPS)
            certificate = Certificate(self.problem, self.parameters, U3)
            yield certificate.bound(P.loss)
            yield from islice(certificate.mended_bounds(P.loss, P.penalty), MENDINGS)
