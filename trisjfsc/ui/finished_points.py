"""A curve that is drawn before its work is done, or after Stop, shows only the points that have all their splits."""

from collections.abc import Sequence

import pandas as pd


def finished_points(runs: pd.DataFrame, point: Sequence[str], n_splits: int) -> pd.DataFrame:
    """The runs of those points. The columns in ``point`` say which point a run belongs to."""
    return runs[runs.groupby(list(point), dropna=False)["seed"].transform("nunique") == n_splits]
