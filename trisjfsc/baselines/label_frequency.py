"""The predictor that any method has to beat."""

import numpy as np
from sklearn.utils import Tags

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.model.base import WeightedEstimator


class LabelFrequency(WeightedEstimator):
    """Ignores the features, and scores each label by how often it is present.

    Attributes:
        frequencies_: (c,) each label's share of present cells among its known ones; 0 if none is known.
    """

    accepts_unknown_labels = True
    accepts_sparse = True

    def __init__(self, *, scale: bool = False) -> None:
        self.scale = scale

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    def _fit(self, X: Matrix, Y: Floats, weights: Floats) -> None:
        known = weights @ np.isfinite(Y)
        self.frequencies_ = weights @ np.nan_to_num(Y) / np.where(known > 0, known, 1)

    def _scores(self, X: Matrix) -> Floats:
        return np.tile(self.frequencies_, (X.shape[0], 1))
