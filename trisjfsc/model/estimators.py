"""TriS-JFSC and its two ablations as scikit-learn estimators."""

import warnings
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.base import Grid
from trisjfsc.model.linear import LinearSelector
from trisjfsc.model.objective import Iterate
from trisjfsc.model.parameters import Parameters
from trisjfsc.model.problem import Problem
from trisjfsc.model.rare_labels import AUTO, balancing_weights, weights_for
from trisjfsc.model.solvers.algorithm1 import RHO_GROWTH
from trisjfsc.model.solvers.dispatch import MAX_ITER, iterate
from trisjfsc.model.suggestion import ignores_features, rough_solve, useful_agreement

DECADES = (0.001, 0.01, 0.1, 1.0, 10.0)


class JointModel(LinearSelector):
    """What TriS-JFSC and its ablations share. A subclass gives the arguments."""

    accepts_sparse = True
    quadratic_graph: ClassVar[bool] = False

    mu1 = mu2 = 0.0
    lambda1: float
    lambda2: float | str
    n_neighbors: int
    neighbor_search = AUTO
    solver = "certified"
    tol: float
    max_iter: int
    rho_growth = RHO_GROWTH
    row_weights: str | None

    @property
    def accepts_unknown_labels(self) -> bool:  # type: ignore[override]
        return self.solver == "certified"

    @property
    def parameters(self) -> Parameters:
        """Those of the first solve."""
        lambda2: Any = Parameters.lambda2 if self.lambda2 == AUTO else self.lambda2
        return Parameters(self.mu1, self.mu2, self.lambda1, lambda2)

    def problem(self, X: Matrix, Y: Floats, sample_weight: Floats | None = None) -> Problem:
        """The problem that this estimator solves on scaled features (n, d), labels (n, c) and weights (n,)."""
        return Problem(
            X,
            Y,
            self.n_neighbors,
            self.quadratic_graph,
            sample_weight=weights_for(self.row_weights, Y, sample_weight),
            neighbor_search=self.neighbor_search,
        )

    def iter_fit(self, X: ArrayLike, y: Matrix, sample_weight: ArrayLike | None = None) -> Iterator[Iterate]:
        """Fit as `fit` does, and yield each iterate. After each, the estimator is usable, so the caller may stop."""
        yield from self._iterates(*self._training_input(X, y, sample_weight), watched=True)

    def _iterates(self, X: Matrix, Y: Floats, weights: Floats, watched: bool = False) -> Iterator[Iterate]:
        problem, parameters = self.problem(X, Y, weights), self.parameters
        fit = yield from self._solve(problem, parameters, watched)
        if self.lambda2 != AUTO or not ignores_features(problem, fit):
            return
        parameters = replace(parameters, lambda2=min(parameters.lambda2, useful_agreement(problem, self.lambda1)))
        if self.row_weights == AUTO:
            problem = problem.with_labels(Y, sample_weight=balancing_weights(Y, weights))
        if not ignores_features(problem, rough_solve(problem, parameters)):
            yield from self._solve(problem, parameters, watched)

    def _solve(self, problem: Problem, parameters: Parameters, watched: bool) -> Generator[Iterate, None, Iterate]:
        self.neighbor_search_, self.lambda2_ = problem.graph.search, parameters.lambda2
        self.row_weights_ = self._for_given_rows(problem.weights.values)
        records, arguments = [], (parameters, self.solver, self.tol, self.max_iter)
        for latest in iterate(problem, *arguments, watched=watched, rho_growth=self.rho_growth):
            records.append(latest.record())
            self._adopt(latest, pd.DataFrame(records))
            yield latest
        return latest

    def _adopt(self, latest: Iterate, history: pd.DataFrame) -> None:
        self.shared_coef_, self.specific_coef_, self.coef_ = latest.W, latest.M, (latest.W + latest.M).T
        self.intercept_ = latest.intercept
        self.enhanced_labels_ = self._for_given_rows(np.require(latest.enhanced_labels, requirements="W"))
        self.objective_, self.gap_, self.n_iter_ = latest.objective, latest.gap, latest.iteration
        self.lower_bound_, self.history_ = latest.lower_bound, history

    def _fit(self, X: Matrix, Y: Floats, weights: Floats) -> None:
        for _ in self._iterates(X, Y, weights):
            pass
        if self.gap_ > self.tol:
            warnings.warn(
                f"The fit is not certified: after {self.n_iter_} iterations its gap is {self.gap_:.2g}, and tol is "
                f"{self.tol:g}. Raise max_iter or tol.",
                ConvergenceWarning,
                stacklevel=3,
            )


class TriSJFSC(JointModel):
    """Selects shared and label-specific features while it corrects the labels (Xu, Song and Chen, 2020).

    Minimises over W, M, b and the enhanced labels Ŷ, with S the differences along the kNN graph's edges:

        ‖X(W+M) + 1b − Ŷ‖₂,₁ + μ1‖W‖₂,₁ + μ2‖M‖₁ + λ1‖Y − Ŷ‖₂,₁ + λ2‖SŶ‖₂,₁

    Args:
        mu1: μ1, the price of a shared feature. The losses are sums, so the same price is weaker on more rows.
        mu2: μ2, the price of a specific weight. Both kinds appear only for μ2 < μ1 < √c·μ2.
        lambda1: λ1, the price of changing the given labels; above 0.
        lambda2: λ2, the price of neighbours that disagree. "auto" is 0.1. Where labels are many and rare, that can
            outweigh a row's own labels: if the fit ignores the features, it is made again with a λ2 to suit the graph.
        n_neighbors: k of the graph.
        solver: "certified" proves its distance from the optimum. "paper" is Algorithm 1, which proves nothing.
        tol: The certified solver stops at this relative gap between objective and lower bound.
        max_iter: It stops, and warns, after so many iterations.
        rho_growth: β of the paper's solver.
        row_weights: "balanced" lightens the rows of a label set that outweighs all others, as where labels are rare.
            That departs from the paper, and raises the rare labels' scores. "equal" or None is the paper's objective.
            "auto" balances where such a row would get less than a third of another's weight, and in the second fit of
            ``lambda2="auto"``.
        neighbor_search: "exact" takes time with the square of the rows. "approximate" finds at least 95% of the true
            neighbours, and "auto" chooses it above 5,000 rows. The certificate is for the graph that was found.
        scale: Whether to min-max scale the features first.

    Attributes:
        shared_coef_: (d, c) W, on the scaled features; exactly sparse.
        specific_coef_: (d, c) M, likewise.
        coef_: (c, d) the transpose of their sum, as scikit-learn has it.
        intercept_: (c,) b.
        enhanced_labels_: (n, c) Ŷ, which also fills in unknown labels. It is NaN in rows of weight zero.
        objective_: The objective at the fit. Row weights multiply the norms of its first and fourth terms.
        lower_bound_: Proven to be at most the optimum; NaN for the paper's solver.
        gap_: 1 − ``lower_bound_`` / ``objective_``.
        n_iter_: The iterations taken.
        history_: A DataFrame of the objective, its terms and its bound along the way.
        lambda2_: The λ2 that was used.
        row_weights_: (n,) the row weights that were used.
        neighbor_search_: "exact" or "approximate": the search that was chosen.
    """

    full_grid: ClassVar[Grid] = dict.fromkeys(["mu1", "mu2", "lambda1", "lambda2"], DECADES)

    def __init__(
        self,
        mu1: float = 1.0,
        mu2: float = 0.6,
        lambda1: float = 1.0,
        lambda2: float | str = AUTO,
        n_neighbors: int = 5,
        solver: str = "certified",
        tol: float = 1e-3,
        *,
        max_iter: int = MAX_ITER,
        rho_growth: float = RHO_GROWTH,
        row_weights: str | None = AUTO,
        neighbor_search: str = AUTO,
        scale: bool = True,
    ) -> None:
        self.mu1, self.mu2, self.lambda1, self.lambda2 = mu1, mu2, lambda1, lambda2
        self.n_neighbors, self.solver, self.tol, self.max_iter = n_neighbors, solver, tol, max_iter
        self.rho_growth, self.row_weights, self.scale = rho_growth, row_weights, scale
        self.neighbor_search = neighbor_search


class TriSJFSCnF(JointModel):
    """The ablation without feature selection: μ1 = μ2 = 0.

    The other arguments and the attributes are those of `TriSJFSC`.
    """

    accepts_unknown_labels = False
    full_grid: ClassVar[Grid] = dict.fromkeys(["lambda1", "lambda2"], DECADES)

    def __init__(
        self,
        lambda1: float = 1.0,
        lambda2: float | str = AUTO,
        n_neighbors: int = 5,
        tol: float = 1e-3,
        *,
        max_iter: int = MAX_ITER,
        row_weights: str | None = AUTO,
        neighbor_search: str = AUTO,
        scale: bool = True,
    ) -> None:
        self.lambda1, self.lambda2, self.n_neighbors = lambda1, lambda2, n_neighbors
        self.tol, self.max_iter, self.row_weights, self.scale = tol, max_iter, row_weights, scale
        self.neighbor_search = neighbor_search


class TriSJFSCnG(TriSJFSC):
    """The ablation with a quadratic graph term, λ2·tr(ŶᵀLŶ), in place of graph trend filtering.

    L is the Laplacian of the edges' Gaussian similarities. All else is as in `TriSJFSC`.
    """

    quadratic_graph = True
