"""Conditional principal label space transformation (Chen and Lin, 2012)."""

from trisjfsc.compression.base import LabelCompressor, leading_eigenvectors
from trisjfsc.data.arrays import Floats
from trisjfsc.model.least_squares import LeastSquares


class CPLST(LabelCompressor):
    """Compresses the labels to the directions that the features predict best.

    Minimises ‖Ỹ − ỸUUᵀ‖² + ‖X̃W − ỸU‖² + ρ‖W‖² over W and an orthonormal U, where a tilde marks centring.
    Arguments and attributes are those of `LabelCompressor`.
    """

    def _learn_code(self, X: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
        problem = LeastSquares(X, Y, weights)
        explained = problem.moments.T @ problem.coefficients(self.alpha)
        return weights @ Y / weights.sum(), leading_eigenvectors(explained, self.n_components_)
