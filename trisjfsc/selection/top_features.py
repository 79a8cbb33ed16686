"""How many of the best features to try, and which they are."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats

AT_RANDOM = "Random order"
KEPT_STEPS = 9


def kept_counts(n_features: int) -> list[int]:
    """From one feature to all, evenly spaced on a log scale."""
    return np.unique(np.geomspace(1, n_features, KEPT_STEPS).round().astype(int)).tolist()


def random_order(X: Floats, Y: Floats, random_state: int | None = None) -> Floats:
    """Scores (d,) that know nothing: the floor for any selector."""
    return np.random.default_rng(random_state).random(X.shape[1:])


def ranking_table(rankings: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """One row a place, and one column a method. A column ends where its method selects no more."""
    table = pd.DataFrame({method: pd.Series(names, dtype=object) for method, names in rankings.items()})
    return table.set_axis(range(1, len(table) + 1)).reset_index(names="Place")
