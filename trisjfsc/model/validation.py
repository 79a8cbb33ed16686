"""Checks of what an estimator is given: its arguments, the labels, and the rows' weights."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array, check_scalar
from sklearn.utils.multiclass import type_of_target

from trisjfsc.data.arrays import Floats, Matrix
from trisjfsc.data.errors import DataError

ABSENT_PRESENT = np.array([0, 1])


def check_number(value: Any, name: str, *, zero: bool = False, whole: bool = False) -> None:
    """`check_scalar` for a finite number above 0, or from 0 with ``zero``. Every refusal is a ValueError."""
    kind = Integral if whole else Real
    try:
        check_scalar(value, name, kind, min_val=0, max_val=math.inf, include_boundaries="left" if zero else "neither")
    except TypeError as error:
        raise ValueError(str(error)) from None
    if math.isnan(value):  # it compares as false with both bounds, so check_scalar lets it pass
        raise ValueError(f"{name} must be a number, not NaN.")


def either_y(y: Matrix | None, Y: Matrix | None) -> Matrix:
    """The labels, which may be passed as ``y`` or as ``Y``."""
    if y is not None and Y is not None:
        raise TypeError("The labels were given twice, as y and as Y. Give one of them.")
    if y is None and Y is None:
        raise DataError("This estimator requires y to be passed, but the target y is None. Give the labels.")
    return Y if y is None else y


def label_matrix(y: Matrix, n_rows: int, classes: NDArray[Any] | None = None) -> tuple[Floats, NDArray[Any]]:
    """Check labels, and write them as 0, 1 and NaN (unknown).

    Parameters
    ----------
    y : (n, c) dense or sparse 0/1 labels, or (n,) a single label, which may have any two classes.
    n_rows : The rows of X.
    classes : (2,) a single label's classes, if a fit has fixed them.

    Returns
    -------
    The labels (n, c), and ``classes_``: the column numbers (c,), or a single label's absent and present class (2,).
    """
    given = np.asarray(y.toarray() if sparse.issparse(y) else y)
    table = given[:, None] if given.ndim == 1 else given
    if table.ndim != 2 or len(table) != n_rows or table.shape[1] == 0:
        raise DataError(f"X has {n_rows} rows, but Y has shape {table.shape}. Give one row of labels each.")
    known = ~pd.isna(table)
    cells = table[known]
    if table.dtype.kind in "OU" and np.isin(numbers := pd.to_numeric(cells, errors="coerce"), (0, 1)).all():
        cells = numbers
    if classes is None:
        named = given.ndim == 1 and not ((cells == 0) | (cells == 1)).all()
        classes = _two_classes(cells) if named else ABSENT_PRESENT
    absent, present = classes
    wrong = cells[(cells != absent) & (cells != present)]
    if len(wrong):
        shown = f"{wrong[0]:g}" if isinstance(wrong[0], Real) else wrong[0]
        raise DataError(f"Y holds {shown}. Write labels as {absent} (absent) or {present} (present).")
    labels = np.full(table.shape, np.nan)
    labels[known] = cells == present
    return labels, classes.copy() if table.shape[1] == 1 else np.arange(table.shape[1])


def _two_classes(cells: NDArray[Any]) -> NDArray[Any]:
    kind = type_of_target(cells.tolist(), input_name="y")
    if kind != "binary":
        raise DataError(
            f"Only binary classification is supported. This y is {kind}: give one 0/1 column for each label."
        )
    classes = np.unique(cells)
    if len(classes) == 1:
        raise DataError(f"y holds one class, {classes[0]}. Write labels as 0 (absent) or 1 (present).")
    return classes


def row_weights(sample_weight: ArrayLike, n_rows: int) -> Floats:
    """(n,) checked weights: finite, not negative, and not all zero. One number stands for every row."""
    given = np.full(n_rows, sample_weight) if isinstance(sample_weight, Real) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise DataError(f"X has {n_rows} rows, but sample_weight has shape {weights.shape}. Give one weight each.")
    if (weights < 0).any() or not weights.any():
        raise DataError("sample_weight must not be negative, and at least one weight must be above zero.")
    return weights
