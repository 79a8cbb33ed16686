import numpy as np
from scipy import sparse

from trisjfsc.baselines import LabelFrequency


def test_scores_are_the_frequencies_among_known_cells():
    Y = np.array([[1, 0, np.nan], [1, np.nan, np.nan], [0, np.nan, np.nan], [1, 1, np.nan]])
    X = sparse.eye_array(4)
    np.testing.assert_array_equal(LabelFrequency().fit(X, Y).decision_function(X), [[0.75, 0.5, 0]] * 4)
