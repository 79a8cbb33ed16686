"""Scoring and modelling the noise in turns: better scores show more wrong rows, and cleaner rows score better."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.twins import FEW_COPIES, equal_rows, group_folds, joined_keys, row_groups
from trisjfsc.label_noise.evidence import with_one_intercept
from trisjfsc.label_noise.model import LabelNoise
from trisjfsc.label_noise.near_copies import GAP, near_copies
from trisjfsc.label_noise.outliers import FAR, inliers_of, reliability_of
from trisjfsc.label_noise.row_model import CLEAN, first_guess, fit_rows
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, mean_filled, squared_error
from trisjfsc.label_noise.scorers.lasso import FOLDS, LassoFit, fit_lasso
from trisjfsc.label_noise.scorers.ridge_scorer import LINEAR, USUAL_WIDTH, RidgeScorer

MIN_ROWS = 4
OUTLIER_R2 = 0.5  # outliers whose labels are predicted this well are rare rather than corrupted
ROUGH_ROWS, ROUGH_LANDMARKS = 2000, 400  # of more rows, the first turn and the choice of width take few landmarks
WIDE = 0.2  # with more columns a row than this, selecting a few is tried too


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """The rows without their copies. A copy adds no evidence, and would give away its original's labels."""

    kept: Ints  # (m,) their places among all rows
    places: Ints  # (n,) each row's place among them
    groups: Ints  # (m,) rows that are left out together share a number

    @classmethod
    def of(cls, X: Matrix, Y: Floats, keys: ArrayLike | None, gap: float = GAP) -> Self:
        """``gap`` is that of `near_copies`."""
        groups, labelled = joined_keys(row_groups(X, keys), near_copies(X, gap)), ~np.isnan(Y).all(axis=1)
        if keys is None and len(np.unique(groups[labelled])) < MIN_ROWS:  # too few to tell twins from chance
            groups = np.arange(len(Y))
        if (n_groups := len(np.unique(groups[labelled]))) < MIN_ROWS:
            what = "labelled rows" if keys is None else "keys of the labelled rows"
            raise DataError(
                f"The {what} (n_samples={n_groups}) are too few to judge one by the others. Give at least {MIN_ROWS}."
            )
        places = equal_rows(groups[:, None], X, Y)
        kept = np.unique(places, return_index=True)[1]
        return cls(kept, places, groups[kept])

    @property
    def copies(self) -> Ints:
        """(m,) the rows that each stands for."""
        return np.bincount(self.places)

    @property
    def extra_weights(self) -> Floats:
        """(m,) for the final fit. A row with many copies, such as a blank text, will come again, and must be fitted."""
        return np.maximum(self.copies / (FEW_COPIES * np.median(self.copies)) - 1, 0)


@dataclass(frozen=True, eq=False)
class Estimate:
    noise: LabelNoise
    ridge: RidgeScorer
    width: float  # of the best ridge fit
    lasso: LassoFit | None


def estimate_noise(
    X: Matrix,
    Y: Floats,
    distinct: DistinctRows,
    outlier_scores: Floats,
    rng: np.random.Generator,
    *,
    first_scores: Floats | None = None,
    always_select: bool = False,
) -> Estimate:
    """From labels (n, c) and scaled features (n, d). ``first_scores`` (n, c) come from a fit that resists bad rows."""
    groups, reliability = distinct.groups, np.maximum(reliability_of(outlier_scores), LEAST_WEIGHT)
    rough = ridge = RidgeScorer(X, inliers_of(reliability), rng, groups)
    if len(Y) > ROUGH_ROWS:
        rough = RidgeScorer(X, inliers_of(reliability), rng, groups, ROUGH_LANDMARKS)
    if first_scores is None:
        first_scores = rough.fit(USUAL_WIDTH, Y, reliability).held_out
    causes = first_guess(Y, first_scores, reliability, distinct.copies)
    if (outlier_scores >= FAR).any():
        scores, outliers = rough.fit(USUAL_WIDTH, Y, causes[:, CLEAN]).held_out, causes[:, CLEAN] * (1 - reliability)
        variance = squared_error(Y, mean_filled(Y, outliers).mean(axis=0), outliers)
        if squared_error(Y, scores, outliers) < (1 - OUTLIER_R2) * variance:
            reliability = np.ones(len(Y))

    scores = rough.fit(USUAL_WIDTH, Y, causes[:, CLEAN] * reliability).held_out
    first = fit_rows(Y, scores, causes, reliability, groups)
    labels, weights = first.expected_labels(Y), np.maximum(first.usable * reliability, LEAST_WEIGHT)
    width = rough.best_kernel(labels, weights).width
    del rough
    is_wide = X.shape[1] > WIDE * len(Y)
    sharing = [False] if is_wide or always_select else []
    if is_wide and Y.shape[1] > 1:
        sharing.append(True)
    folds = group_folds(groups, min(FOLDS, groups.max() + 1), rng)
    fit = min((ridge.fit(each, labels, weights) for each in (width, LINEAR)), key=lambda fit: fit.error)
    lassos = (fit_lasso(X, labels, weights, folds, shared=shared) for shared in sharing)
    lasso = min(lassos, key=lambda fit: fit.error, default=None)
    held_out = [with_one_intercept(fit.held_out, labels, weights, groups), *([lasso.held_out] if lasso else [])]
    best = lasso.held_out if lasso and lasso.error < fit.error else fit.held_out
    return Estimate(LabelNoise.fit(Y, held_out, best, reliability, groups, first.causes), ridge, fit.width, lasso)
