"""Hybrid noise-oriented multi-label learning (Zhang, Yu, Fu, Zhu, Chen and Hu, 2020), reconstructed."""

from functools import partial
from typing import ClassVar

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid, powers
from trisjfsc.model.graph import Graph
from trisjfsc.model.least_squares import ridge
from trisjfsc.model.linear import LinearEstimator
from trisjfsc.model.neighbors import EXACT
from trisjfsc.model.reweighting import Step, reweight, smoothed_norms
from trisjfsc.model.validation import check_number

SHRINKAGE = 1e-8  # towards the identity; decides B where labels are empty or duplicated


class HNOML(LinearEstimator):
    """Robust regression on labels that are enriched from each other, and smoothed over neighbouring rows.

    Minimises ‖XW + b − YB‖₂,₁ + α·tr(BᵀYᵀLYB) + β‖Y − YB‖₂,₁ + γ‖W‖² over W, b and B (c, c), where L is
    the Laplacian of the neighbour graph with weights exp(−‖xᵢ − xⱼ‖²/2). Reconstructed: the full paper was
    not available.

    Args:
        alpha: The weight α of agreement between neighbours.
        beta: The weight β of staying near the given labels. Well below 1, B shrinks and no label is predicted.
        gamma: The weight γ of the penalty on W.
        n_neighbors: The neighbours of each row in the graph.
        tol: Stop when a step lowers the objective by less than this share.
        max_iter: The most steps.
        scale: Whether to min-max scale the features first.

    Attributes:
        coef_: (c, d) Wᵀ, on the scaled features.
        intercept_: (c,) b.
        enrichment_: (c, c) the matrix B.
        n_iter_: The steps taken.
        history_: A table of the smoothed objective and its terms after each step.
    """

    grid: ClassVar[Grid] = {"alpha": (0.01,), "beta": (1.0, 10.0), "gamma": (0.1, 1.0, 10.0, 100.0)}
    full_grid: ClassVar[Grid] = dict.fromkeys(["alpha", "beta", "gamma"], powers(10, -3, 3))
    reconstructed = True

    def __init__(
        self,
        alpha: float = 0.01,
        beta: float = 1.0,
        gamma: float = 1.0,
        *,
        n_neighbors: int = 5,
        tol: float = 1e-4,
        max_iter: int = 100,
        scale: bool = True,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.tol = tol
        self.max_iter = max_iter
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats, weights: Floats) -> None:
        check_number(self.alpha, "alpha", zero=True)
        check_number(self.beta, "beta")
        check_number(self.gamma, "gamma")
        check_number(self.n_neighbors, "n_neighbors", whole=True)
        graph = Graph(X, self.n_neighbors, EXACT)
        differences = graph.S @ Y
        roughness = self.alpha * (graph.similarities * differences.T) @ differences  # α·YᵀLY
        solve = partial(self._step, X, Y, weights, roughness)
        last, self.history_ = reweight(solve, (len(X), len(X)), self.tol, self.max_iter)
        self.n_iter_ = len(self.history_)
        W, self.intercept_, self.enrichment_ = last.solution
        self.coef_ = W.T

    def _step(
        self, X: Floats, Y: Floats, weights: Floats, roughness: Floats, error_weights: Floats, change_weights: Floats
    ) -> Step[tuple[Floats, Floats, Floats]]:
        error_weights, change_weights = weights * error_weights, weights * change_weights
        # Ridge is linear in its targets: if (G, g) fits Y then (GB, gB) fits YB. That leaves B to find.
        G, g = ridge(X, Y, 2 * self.gamma, error_weights)
        residuals = Y - X @ G - g
        fidelity = self.beta * (change_weights * Y.T) @ Y + SHRINKAGE * np.eye(Y.shape[1])
        B = np.linalg.solve((error_weights * Y.T) @ residuals + 2 * roughness + fidelity, fidelity)
        W = G @ B
        errors, changes = smoothed_norms(residuals @ B), smoothed_norms(Y - Y @ B)
        terms = {
            "loss": weights @ errors,
            "graph": np.vdot(B, roughness @ B),
            "fidelity": self.beta * (weights @ changes),
            "ridge": self.gamma * np.vdot(W, W),
        }
        return Step((W, g @ B, B), (errors, changes), terms)
