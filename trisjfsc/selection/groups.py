"""Groups of features that stand in for each other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints, Matrix
from trisjfsc.data.features.scaling import dense

STAND_IN = 0.7  # the correlation from which one feature can take another's place: they share half their variance
BLOCK = 256


def stand_in_groups(Z: Matrix, order: Ints, categories: Sequence[str | None]) -> Ints:
    """(d,) the feature that leads each feature's group.

    Each feature in turn, if it is still free, leads the free ones that correlate with it. So groups do not chain.

    Parameters
    ----------
    Z : (n, d) features of variance 1 or 0.
    order : (d,) the features, strongest first.
    categories : The category column of each feature, or None. The features of one category stay together.
    """
    n, d = Z.shape
    codes = pd.factorize(np.array(categories, dtype=object))[0]
    units = np.where(codes < 0, np.arange(d), d + codes)
    means, leaders = np.asarray(Z.mean(axis=0)).ravel(), np.full(d, -1)
    for first in range(0, d, BLOCK):
        block = order[first : first + BLOCK]
        block = block[leaders[block] < 0]
        correlations = dense(Z[:, block].T @ Z) / n - np.outer(means[block], means)
        for feature, close in zip(block, np.abs(correlations) >= STAND_IN, strict=True):
            if leaders[feature] < 0:
                close[feature] = True
                leaders[np.isin(units, units[close]) & (leaders < 0)] = feature
    return leaders
