"""Robust label compression (Zhang, Fang, Wu and Li, 2016), reconstructed."""

from functools import partial
from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from trisjfsc.compression.base import LabelCompressor, leading_eigenvectors
from trisjfsc.data.arrays import Floats
from trisjfsc.model.base import Grid
from trisjfsc.model.least_squares import LeastSquares
from trisjfsc.model.reweighting import Step, reweight, smoothed_norms
from trisjfsc.model.validation import check_number


class RLC(LabelCompressor):
    """Compresses the labels to a few predictable codes, and gives outlying rows less say.

    Reconstructed from the opening pages of its paper. They say that it builds on CPLST, puts the ℓ₂,₁ norm on both
    losses, and learns the label mean. λ, ρ, ε and the weighted regressor are ours. It minimises over the label mean m,
    an orthonormal U, W and b:

        Σᵢ √(‖(yᵢ − m)(I − UUᵀ)‖² + ε²)  +  λ Σᵢ √(‖(yᵢ − m)U − xᵢW − b‖² + ρ‖W‖²/n + ε²)

    These are the encoding loss and the dependence loss. Each row bears its share of the penalty, so that reweighting
    leaves ρ as strong as in CPLST. Each step reweights the rows and solves an eigenproblem among the labels, so the
    objective never rises; the minimum is a local one. A row with outlying features pulls the regression towards
    itself, so it is not resisted. Other arguments and attributes are `LabelCompressor`'s, with `alpha` as ρ.

    Args:
        dependence: The weight λ. Above 1 it favours codes that barely vary, as those are easiest to predict.
        epsilon: Residuals well below ε count as in least squares. Near 0 the losses are the published ℓ₂,₁ norms,
            which predict worse on clean data.
        weighted: Whether the regressor gets `row_weights_`, if its `fit` takes a `sample_weight`.
        tol: Stop when a step lowers the objective by less than this share.
        max_iter: The most steps.

    Attributes:
        row_weights_: (n,) small where a row's codes defy its features: inverse to its dependence loss, or to the
            median loss if that is larger. Their mean is 1.
        encoding_weights_: (n,) the inverse of its encoding loss: small where the labels fit no common pattern.
        n_iter_: The steps taken.
        history_: A table of the objective and its two terms after each step.
    """

    full_grid: ClassVar[Grid] = {**LabelCompressor.full_grid, "dependence": (0.1, 0.5, 1.0)}
    reconstructed = True

    def __init__(
        self,
        n_components: int | float = 0.5,
        *,
        regressor: BaseEstimator | None = None,
        alpha: float = 10.0,
        dependence: float = 0.5,
        epsilon: float = 1.0,
        weighted: bool = True,
        tol: float = 1e-4,
        max_iter: int = 50,
        scale: bool = True,
    ) -> None:
        super().__init__(n_components, regressor=regressor, alpha=alpha, scale=scale)
        self.dependence = dependence
        self.epsilon = epsilon
        self.weighted = weighted
        self.tol = tol
        self.max_iter = max_iter

    def _learn_code(self, X: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
        check_number(self.dependence, "dependence", zero=True)
        check_number(self.epsilon, "epsilon")
        last, self.history_ = reweight(partial(self._step, X, Y, weights), (len(X), len(X)), self.tol, self.max_iter)
        self.n_iter_ = len(self.history_)
        p, q = (1 / norms for norms in last.norms)
        self.encoding_weights_ = self._for_given_rows(p)
        # The rows that fit best mostly have the commonest labels. More say for them would pull all scores their way.
        q = np.minimum(q, np.quantile(q, 0.5, weights=weights, method="inverted_cdf"))
        self.row_weights_ = self._for_given_rows(q / np.average(q, weights=weights))
        return last.solution

    def _regression_weights(self, weights: Floats) -> Floats:
        if not self.weighted:
            return weights
        return self.row_weights_[~np.isnan(self.row_weights_)] * weights

    def _step(self, X: Floats, Y: Floats, weights: Floats, p: Floats, q: Floats) -> Step[tuple[Floats, Floats]]:
        """The exact minimum for the row weights p of the encoding loss and q of the dependence loss."""
        p, q = weights * p, weights * q
        mean = p @ Y / p.sum()
        Z = Y - mean
        # Ridge is linear in its targets: if G fits Z, then GU fits the codes ZU. What is left is to
        # maximise tr(Uᵀ(scatter − λ·unexplained)U), and unexplained = Z̃ᵀdiag(q)Z̃ − Z̃ᵀdiag(q)X̃G.
        problem = LeastSquares(X, Z, q)
        G = problem.coefficients(self.alpha * q.sum() / weights.sum())
        gain = Z.T @ (p[:, None] * Z - self.dependence * q[:, None] * (Z - q @ Z / q.sum()))
        U = leading_eigenvectors(gain + self.dependence * problem.moments.T @ G, self.n_components_)
        codes, W = Z @ U, G @ U
        encoding = smoothed_norms(Z - codes @ U.T, self.epsilon)
        smoothing = np.sqrt(self.alpha * np.vdot(W, W) / weights.sum() + self.epsilon**2)
        dependence = smoothed_norms(codes - X @ W - problem.intercept(G) @ U, smoothing)
        terms = {"encoding": float(weights @ encoding), "dependence": self.dependence * float(weights @ dependence)}
        return Step((mean, U), (encoding, dependence), terms)
