"""The predictor that any method has to beat."""

import numpy as np

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.base import MultiLabelEstimator


class LabelFrequency(MultiLabelEstimator):
    """Ignores the features, and scores each label by how often it is present.

    Attributes
    ----------
    frequencies_ : (c,) each label's share of present cells among its known ones; 0 if none is known.
    """

    accepts_unknown_labels = True
    accepts_sparse = True

    def __init__(self, *, scale: bool = False) -> None:
        self.scale = scale

    def _fit(self, X: Matrix, Y: Floats) -> None:
        self.frequencies_ = np.nansum(Y, axis=0) / np.maximum(np.isfinite(Y).sum(axis=0), 1)

    def _scores(self, X: Matrix) -> Floats:
        return np.tile(self.frequencies_, (X.shape[0], 1))
