"""Where in a picture the other pictures' tags would put a tag."""

import numpy as np
from sklearn.linear_model import Ridge

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.arrays import Floats
from trisjfsc.data.features.embeddings import carried_encoders, column_vectors
from trisjfsc.data.pictures.maps import Patches

MOST_ROWS = 2000


def tag_map(data: Dataset, tags: Floats, row: int, patches: Patches) -> Floats:
    """(12, 12) what each of a row's ``patches`` adds to the average picture's score for one label's ``tags`` (n,).

    The audit's own scores have no exact map. These are by ridge regression on the pictures alone, without the row, so
    the tag in doubt has no say.
    """
    others = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(tags) & (np.arange(len(tags)) != row)))
    others = np.concatenate([others[tags[others] == value][: MOST_ROWS // 2] for value in (0, 1)])
    if len(set(tags[others])) < 2:
        raise DataError("It needs other pictures with this tag, and without it.")
    X = column_vectors(data.frame[patches.column].iloc[others], carried_encoders(data.frame)[patches.column])
    # A penalty of the features' mean sum of squares damps the directions in which pictures hardly differ.
    ridge = Ridge(alpha=max(len(X) * X.var(axis=0).mean(), 1e-12)).fit(X, tags[others])
    return (patches.vectors[0] - X.mean(axis=0)) @ ridge.coef_
