"""Principal label space transformation (Tai and Lin, 2012)."""

from trisjfsc.compression.base import LabelCompressor, leading_eigenvectors
from trisjfsc.data.arrays import Floats


class PLST(LabelCompressor):
    """Compresses the labels to their principal components, whatever the features.

    Minimises ‖Ỹ − ỸUUᵀ‖² over an orthonormal U, where Ỹ is the centred labels.
    Arguments and attributes are those of `LabelCompressor`.
    """

    def _learn_code(self, X: Floats, Y: Floats, weights: Floats) -> tuple[Floats, Floats]:
        mean = weights @ Y / weights.sum()
        centred = Y - mean
        return mean, leading_eigenvectors((weights * centred.T) @ centred, self.n_components_)
