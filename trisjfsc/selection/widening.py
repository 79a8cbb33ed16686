"""Each variable as a few columns, so that a linear model can follow curves, seasons and pairs."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.selection.observations import (
    CATEGORY,
    EMBEDDING,
    HOUR,
    MONTH,
    NUMBER,
    TREND,
    WEEKDAY,
    WORD,
    Observations,
    Variable,
)

KNOTS = ndtri([0.05, 0.275, 0.5, 0.725, 0.95])  # Harrell's quantiles for a natural spline
NEGLIGIBLE = 1e-4  # a variance of this share is rounding

Effect: TypeAlias = tuple[int, ...]  # one variable, or a pair


class Widened:
    """The columns of all variables, with variance 1. Those of words stay sparse, and so are not centred.

    Attributes:
        terms: For each variable, the columns of its plain terms (a slope, or one level against the others), and then
            all its columns. A variable that does not vary has none.
        plain: For each variable, the columns of its plain terms.
        of_feature: (d,) the column that stands for each feature, or −1.
        is_word: For each variable.
    """

    def __init__(self, rows: Observations, kept: Ints) -> None:
        variables, thin = rows.variables, np.flatnonzero(rows.is_thin())
        is_thin = np.isin([each.features.start for each in variables], thin)
        blocks = _blocks(rows, kept, [each for each, skip in zip(variables, is_thin, strict=True) if not skip])
        self._dense = np.concatenate([np.zeros((0, len(kept))), *(block for block, _ in blocks)], dtype=np.float32).T
        words = sparse.csc_array(rows.X[:, thin][kept])
        variances = np.asarray(words.power(2).mean(axis=0) - words.mean(axis=0) ** 2) if len(thin) else np.zeros(0)
        scales = np.where(variances > 1e-12, np.maximum(variances, 1e-12) ** -0.5, 0)
        self._sparse = sparse.csc_array(words.multiply(scales), dtype=np.float32)
        self._squares = np.square(self._dense), self._sparse.power(2)
        varies = np.concatenate([self._dense.any(axis=0), scales > 0])

        self.terms: list[list[Ints]] = []
        self.of_feature = np.full(len(rows.feature_names), -1)
        self.is_word = np.array([each.kind in (WORD, EMBEDDING) for each in variables])
        dense_blocks, starts = iter(blocks), [0, self._dense.shape[1]]
        for variable, is_sparse in zip(variables, is_thin.tolist(), strict=True):
            block, plain = ([None], [[0]]) if is_sparse else next(dense_blocks)
            columns = starts[is_sparse] + np.arange(len(block))
            starts[is_sparse] += len(block)
            firsts = columns[: len(variable.features)]
            self.of_feature[variable.features] = np.where(varies[firsts], firsts, -1)
            self.terms.append(
                _terms([columns[each][varies[columns[each]]] for each in plain], columns[varies[columns]])
            )
        self.plain = [_joined(terms[:-1] or terms) for terms in self.terms]
        self.width, self.dense_width = len(varies), self._dense.shape[1]

    def columns(self, places: Ints) -> Floats:
        """(n, k) some columns, dense."""
        are_dense = places < self.dense_width
        if are_dense.all():
            return self._dense[:, places].astype(float)
        found = np.zeros((len(self._dense), len(places)), order="F")
        found[:, are_dense], words = self._dense[:, places[are_dense]], self._sparse
        for at in np.flatnonzero(~are_dense):
            stored = slice(*words.indptr[places[at] - self.dense_width :][:2])
            found[words.indices[stored], at] = words.data[stored]
        return found

    def matrix(self, places: Ints) -> Matrix:
        """(n, k) some columns, sparse if any of them is."""
        if (places < self.dense_width).all():
            return self._dense[:, places]
        return sparse.hstack([sparse.csc_array(self._dense), self._sparse], format="csc")[:, places]

    def products(self, pair: Effect) -> Floats:
        """(n, k) each plain column of one variable times each of the other."""
        first, second = (self.columns(self.plain[variable]).T for variable in pair)
        return (first[:, None] * second).reshape(-1, first.shape[1]).T

    def times(self, values: Floats, *, squared: bool = False) -> Floats:
        """(width, k) the inner products of all columns, or of their squares, with values (n, k)."""
        values = values.astype(np.float32)
        parts = self._squares if squared else (self._dense, self._sparse)
        return np.concatenate([part.T @ values for part in parts], dtype=float)


def _joined(columns: Sequence[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, dtype=int), *columns])


def _terms(plain: list[Ints], whole: Ints) -> list[Ints]:
    return [columns for columns in [*(plain if len(whole) > 1 else ()), whole] if len(columns)]


def _blocks(rows: Observations, kept: Ints, variables: list[Variable]) -> list[tuple[Floats, list[list[int]]]]:
    """For each variable its columns (k, n), and the places among them of its plain terms."""
    numbers = [each.features.start for each in variables if each.kind == NUMBER]
    step = max(1, 100_000 // len(kept))  # as many as the cache holds
    curves = (
        curve
        for start in range(0, len(numbers), step)
        for curve in _curves(rows.numbers(numbers[start : start + step])[kept].T)
    )
    return [(next(curves), [[0]]) if each.kind == NUMBER else _block(rows, kept, each) for each in variables]


def _block(rows: Observations, kept: Ints, variable: Variable) -> tuple[Floats, list[list[int]]]:
    if variable.values is None:
        block = _standardised(dense(rows.X[:, variable.features])[kept].T)
        return block, [[level] for level in range(len(block) if variable.kind == CATEGORY else 1)]
    values = variable.values[kept]
    if variable.kind == TREND:
        # Within a year, a curve is left to the months.
        is_long = np.ptp(variable.values[~np.isnan(variable.values)]) > 366
        return _curves(values[None], bends=bool(is_long))[0], [[0]]
    levels = values == np.arange(len(variable.levels))[:, None]
    if variable.kind == WEEKDAY:
        return _standardised(np.vstack([values >= 5, levels])), [[0]]
    angles = 2 * np.pi * np.outer([1, 2, 3], values) / (12 if variable.kind == MONTH else 24)
    waves = np.nan_to_num(np.stack([np.cos(angles), np.sin(angles)], axis=1)).reshape(6, -1)
    return _standardised(waves if variable.kind == HOUR else np.vstack([waves[:4], levels])), [[0, 1, 2, 3]]


def _standardised(columns: Floats) -> Floats:
    """(k, n) with mean 0 and variance 1, or all 0."""
    centred = columns - columns.mean(axis=1, keepdims=True)
    deviations = centred.std(axis=1, keepdims=True)
    return centred / np.where(deviations > 1e-9, deviations, np.inf)


def _curves(values: Floats, *, bends: bool = True) -> list[Floats]:
    """For each number (k, n), orthonormal columns: its normal scores, a natural spline of them, and its blanks.

    Normal scores are the same for an amount and for its logarithm, and give a wild value no say.
    """
    blank = np.isnan(values)
    ranks = pd.DataFrame(values.T).rank().to_numpy().T
    scores = np.nan_to_num(ndtri(ranks / ((~blank).sum(axis=1, keepdims=True) + 1)))
    columns = [scores]
    if bends:
        ramps = (np.maximum(scores - knot, 0) for knot in KNOTS)
        *cubes, last = (ramp * ramp * ramp for ramp in ramps)
        slopes = [(cube - last) / (KNOTS[-1] - knot) for cube, knot in zip(cubes, KNOTS, strict=False)]
        columns += [slope - slopes[-1] for slope in slopes[:-1]]
    if blank.any():
        columns.append(blank * 1.0)
    done: list[Floats] = []
    for column in map(_standardised, columns):
        for earlier in done:
            column -= earlier * (np.vecdot(earlier, column) / values.shape[1])[:, None]
        variances = column.var(axis=1, keepdims=True)
        done.append(column / np.sqrt(np.where(variances > NEGLIGIBLE, variances, np.inf)))
    return [block[np.r_[True, block[1:].any(axis=1)]] for block in np.stack(done, axis=1, dtype=np.float32)]
