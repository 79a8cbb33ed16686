"""A value that was filled in is no evidence against a tag."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_selection import r_regression

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.encoding import Encoding

BY_CHANCE = 4  # n·r² of an unrelated feature stays below this in 95% of cases


def filled_cells(encoded: Matrix, wild: tuple[Ints, Ints]) -> sparse.csr_array:
    """(n, d) booleans: the cells that are missing in the encoded features, or at these rows and columns."""
    missing = sparse.csr_array(encoded != encoded)
    return missing + sparse.csr_array((np.ones(len(wild[0]), dtype=bool), wild), shape=missing.shape)


def blank_categories(frame: pd.DataFrame, encoding: Encoding) -> sparse.csr_array:
    """(n, d) booleans: the features of each blank category. A skipped question says as little as a missing number."""
    columns = np.array(list(encoding.categories), dtype=object)
    features = columns[:, None] == np.array(encoding.feature_columns, dtype=object)
    return sparse.csr_array(encoding.matched(frame)[columns].isna().to_numpy(bool)) @ sparse.csr_array(features)


def evidence_seen(X: Matrix, Y: Floats, filled: sparse.csr_array) -> Floats:
    """(n, c) of each label's squared correlations with the features (n, d), the share that a row really has."""
    if not filled.nnz:
        return np.ones((len(Y), 1))
    with np.errstate(invalid="ignore"):  # of a constant feature
        squares = np.column_stack([r_regression(X, label) for label in np.nan_to_num(Y).T]) ** 2
    strengths = np.maximum(squares - BY_CHANCE / len(Y), 0)
    return 1 - filled @ (strengths / np.maximum(strengths.sum(axis=0), 1e-12))
