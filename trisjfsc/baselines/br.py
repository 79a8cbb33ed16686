"""Binary relevance (Boutell, Luo, Shen and Brown, 2004)."""

from typing import ClassVar

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from trisjfsc.arrays import Floats
from trisjfsc.baselines.linear import LinearEstimator
from trisjfsc.baselines.settings import powers, require_positive
from trisjfsc.model.base import Grid

MAX_GRAM_ROWS = 8000  # the matrix of all inner products then takes 0.5 GB
CONSTANT_LABEL_SCORE = 1e6  # beyond any margin, so a label that never varied ranks first or last


class BR(LinearEstimator):
    """Binary relevance: one linear support vector machine for each label.

    For each label, LIBSVM minimises ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(xᵢw + b)) with yᵢ = ±1.
    Scores are margins, so a label is predicted from 0 up.

    Parameters
    ----------
    C : The weight of the hinge loss. Large values are slow.
    scale : Whether to min-max scale the features first.
    """

    grid: ClassVar[Grid] = {"C": (0.03, 0.1, 0.3, 1.0)}
    full_grid: ClassVar[Grid] = {"C": powers(10, -3, 3)}
    threshold = 0.0

    def __init__(self, C: float = 1.0, *, scale: bool = True) -> None:
        self.C = C
        self.scale = scale

    def _fit(self, X: Floats, Y: Floats) -> None:
        require_positive(C=self.C)
        # The inner products are most of LIBSVM's work, and are the same for every label.
        kernel, inputs = ("precomputed", X @ X.T) if len(X) <= MAX_GRAM_ROWS else ("linear", X)
        duals = np.zeros(Y.shape)
        self.intercept_ = CONSTANT_LABEL_SCORE * (2 * Y[0] - 1)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for label in np.flatnonzero(np.ptp(Y, axis=0)):
                # The seed is unused, but without one SVC draws from NumPy's global generator.
                machine = SVC(C=self.C, kernel=kernel, gamma=1.0, random_state=0).fit(inputs, Y[:, label])
                duals[machine.support_, label] = machine.dual_coef_[0]
                self.intercept_[label] = machine.intercept_[0]
        self.coef_ = X.T @ duals
