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
FEW_CLASSES = 50  # with more, most rows must share their class with another


def check_number(value: Any, name: str, *, zero: bool = False, whole: bool = False) -> None:
    """`check_scalar` for a finite number above 0, or from 0 with ``zero``. Every refusal is a ValueError."""
    kind = Integral if whole else Real
    try:
        check_scalar(value, name, kind, min_val=0, max_val=math.inf, include_boundaries="left" if zero else "neither")
    except TypeError as error:
        raise ValueError(str(error)) from None
    if math.isnan(value):  # it compares as false with both bounds, so check_scalar lets it pass
        raise ValueError(f"{name} must be a number, not NaN.")


def label_matrix(y: Matrix, n_rows: int, classes: NDArray[Any] | None = None) -> tuple[Floats, NDArray[Any]]:
    """Check labels, and write them as 0, 1 and NaN (unknown).

    Args:
        y: (n, c) dense or sparse 0/1 labels, or (n,) classes. Two classes give one label, and more give one each.
        n_rows: The rows of X.
        classes: Those of a one-dimensional y, if a fit has fixed them.

    Returns:
        The labels (n, c), and ``classes_``: the classes of a one-dimensional y or a single label, or the column
            numbers.
    """
    if y is None:
        raise DataError("This estimator requires y to be passed, but the target y is None. Give the labels.")
    given = np.asarray(y.toarray() if sparse.issparse(y) else y)
    table = given[:, None] if given.ndim == 1 else given
    if table.ndim != 2 or len(table) != n_rows or table.shape[1] == 0:
        raise DataError(f"X has {n_rows} rows, but Y has shape {table.shape}. Give one row of labels each.")
    known = ~pd.isna(table)
    cells = table[known]
    if classes is None:
        classes = _classes(cells) if given.ndim == 1 else ABSENT_PRESENT.copy()
    if given.ndim == 2 and table.dtype.kind in "OU":
        numbers = pd.to_numeric(cells, errors="coerce")
        cells = numbers if np.isin(numbers, classes).all() else cells
    matches = [cells == each for each in classes]
    if len(wrong := cells[~np.any(matches, axis=0)]):
        shown = f"{wrong[0]:g}" if isinstance(wrong[0], Real) else wrong[0]
        wanted = f"{classes[0]} (absent) or {classes[1]} (present)" if len(classes) == 2 else "the classes of the fit"
        raise DataError(f"Y holds {shown}. Write labels as {wanted}.")
    if len(classes) > 2:
        one_hot = np.full((n_rows, len(classes)), np.nan)
        one_hot[known[:, 0]] = np.transpose(matches)
        return one_hot, classes
    labels = np.full(table.shape, np.nan)
    labels[known] = matches[1]
    return labels, classes if table.shape[1] == 1 else np.arange(table.shape[1])


def as_classes(y: Matrix) -> NDArray[Any] | None:
    """y as (n,), if it gives each row a class: a vector, or a column that is no 0/1 label. None for a label matrix."""
    if sparse.issparse(y):
        return y.toarray() if y.ndim == 1 else None
    given = np.asarray(y)
    if given.shape[1:] == (1,):
        numbers = pd.to_numeric(given[~pd.isna(given)], errors="coerce")
        return None if np.isin(numbers, ABSENT_PRESENT).all() else given[:, 0]
    return given if given.ndim == 1 else None


def _classes(cells: NDArray[Any]) -> NDArray[Any]:
    if ((cells == 0) | (cells == 1)).all():  # a label that is never present, or always, still has both classes
        return ABSENT_PRESENT.astype(cells.dtype if cells.dtype.kind in "biuf" else int)
    kind = type_of_target(cells.tolist(), input_name="y")
    if kind not in ("binary", "multiclass"):
        raise DataError(f"Unknown label type: y is {kind}. Give one class for each row, or 0/1 columns of labels.")
    classes = np.unique(cells)
    if len(classes) == 1:
        raise DataError(f"y holds one class, {classes[0]}. Write labels as 0 (absent) or 1 (present).")
    if len(classes) > max(FEW_CLASSES, len(cells) / 2):
        raise DataError(f"y holds {len(classes):,} values in {len(cells):,} rows. Give classes, not amounts or IDs.")
    return classes


def row_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    """(n,) checked weights: finite, not negative, and not all zero. One number stands for every row."""
    if sample_weight is None:
        return np.ones(n_rows)
    given = np.full(n_rows, sample_weight) if isinstance(sample_weight, Real) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise DataError(f"X has {n_rows} rows, but sample_weight has shape {weights.shape}. Give one weight each.")
    if (weights < 0).any() or not weights.any():
        raise DataError("sample_weight must not be negative, and at least one weight must be above zero.")
    return weights
