"""Lets scikit-learn's searches and cross-validation take unknown labels.

Given a classifier and a number of folds, they ask for the type of y, only to decide whether to stratify. That question
raises an error on NaN before the estimator sees y, and no tag can prevent it but that of not being a classifier. So
the splitters, and nothing else, are given an answer for such a y: "unknown", on which they do not stratify.
"""

from functools import wraps
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import _split
from sklearn.utils.multiclass import type_of_target


def allow_unknown_labels_in_folds() -> None:
    @wraps(type_of_target)
    def type_with_unknown(y: Any, *arguments: Any, **options: Any) -> str:
        if isinstance(y, np.ndarray | pd.DataFrame | pd.Series | list) and np.any(pd.isna(y)):
            return "unknown"
        return str(type_of_target(y, *arguments, **options))

    _split.type_of_target = type_with_unknown
