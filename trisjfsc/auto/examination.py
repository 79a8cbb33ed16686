"""Judging the rows and scoring them by each other, in turns: what AutoTriSJFSC and the audit have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trisjfsc.auto.choice import LEAST_WEIGHT, LINEAR, USUAL_WIDTH, Designs, Refit, skill
from trisjfsc.auto.evidence import beats_chance, score_evidence, tag_evidence, with_one_intercept
from trisjfsc.auto.refit import mean_filled
from trisjfsc.auto.row_faults import (
    INVERTED,
    SCRAMBLED,
    SOUND,
    SWAPPED,
    Verdict,
    first_guess,
    is_evident,
    judge,
    sound_likelihood,
)
from trisjfsc.auto.screening import FAR, feature_weights, reliable_rows
from trisjfsc.auto.sparse_fit import FOLDS, SparseFit, sparse_fit
from trisjfsc.auto.tag_faults import row_likelihoods
from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Ints, Matrix
from trisjfsc.data.twins import FEW_COPIES, equal_rows, group_folds, row_groups

MIN_ROWS = 4
OUTLIER_SKILL = 0.5
ROUGH_ROWS, ROUGH_LANDMARKS = 2000, 400  # of more rows, the first turn and the choice of width take few landmarks
ACQUITTED = 0.05  # if a larger share of the rows was suspected in vain, the fits are made again
WIDE = 0.2  # with more columns a row than this, selecting a few is tried too


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """The rows without their copies. A copy adds no evidence, and would vouch for its original."""

    kept: Ints  # (m,) their places among all rows
    places: Ints  # (n,) each row's place among them
    groups: Ints  # (m,) rows that are left out together share a number

    @classmethod
    def of(cls, X: Matrix, Y: Floats, keys: ArrayLike | None) -> Self:
        groups, labelled = row_groups(X, keys), ~np.isnan(Y).all(axis=1)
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
class Fits:
    """The fits to the labels and weights of one verdict."""

    refit: Refit  # the best of the kernels and the linear design
    sparse: SparseFit | None
    held_out: list[Floats]  # the scores (n, c) of each, from the other rows

    @property
    def best_scores(self) -> Floats:
        return self.sparse.held_out if self.sparse and self.sparse.error < self.refit.error else self.refit.left_out


@dataclass(frozen=True, eq=False)
class Examination:
    designs: Designs
    reliable: Floats  # (n,) how far each row's features can be believed
    fits: Fits
    verdict: Verdict
    strict: Verdict  # the same, but with the faults that single wrong tags explain as well
    predictable: Bools  # (c,) the labels whose held-out scores beat chance

    @property
    def can_predict(self) -> bool:
        return bool(self.predictable.any())


def examine(
    X: Matrix,
    Y: Floats,
    distinct: DistinctRows,
    outlier_scores: Floats,
    rng: np.random.Generator,
    *,
    first_scores: Floats | None = None,
    always_select: bool = False,
    tick: Callable[[], object] = lambda: None,
) -> Examination:
    """Judge labels (n, c) by scaled features (n, d). ``first_scores`` (n, c) come from a fit that resists bad rows."""
    groups, reliable = distinct.groups, np.maximum(feature_weights(outlier_scores), LEAST_WEIGHT)
    designs = Designs(X, reliable, rng, groups, tick)
    rough = designs if len(Y) <= ROUGH_ROWS else Designs(X, reliable, rng, groups, tick, ROUGH_LANDMARKS)
    trusting = rough.refit(USUAL_WIDTH, Y, reliable).left_out
    causes = first_guess(Y, trusting if first_scores is None else first_scores, reliable, distinct.copies)
    if (outlier_scores >= FAR).any() and _outliers_inform(rough, Y, causes[:, SOUND], reliable):
        reliable = np.ones(len(Y))

    # Judging and refitting take turns: better scores expose more rows, and cleaner rows score better.
    scores = rough.refit(USUAL_WIDTH, Y, causes[:, SOUND] * reliable).left_out
    innocent = sound_likelihood(Y, trusting, reliable, groups)
    first = judge(Y, scores, causes, reliable, groups, innocent, tick)
    width = rough.best_kernel(*_training_targets(Y, first, reliable)).width
    del rough
    is_wide = X.shape[1] > WIDE * len(Y)
    kinds = (False, True) if is_wide and Y.shape[1] > 1 else (False,) * (is_wide or always_select)
    folds = group_folds(groups, min(FOLDS, groups.max() + 1), rng)

    def fitted(verdict: Verdict) -> Fits:
        labels, weights = _training_targets(Y, verdict, reliable)
        refit = min((designs.refit(each, labels, weights) for each in (width, LINEAR)), key=lambda each: each.error)
        selections = (sparse_fit(X, labels, weights, folds, shared=shared, tick=tick) for shared in kinds)
        sparse = min(selections, key=lambda each: each.error, default=None)
        held_out = [with_one_intercept(refit.left_out, labels, weights, groups)]
        return Fits(refit, sparse, held_out + ([sparse.held_out] if sparse else []))

    fits = fitted(first)
    if first.causes[:, INVERTED].sum() < 1:  # no row was turned, so these scores cannot favour a fault
        innocent = max(innocent, sound_likelihood(Y, fits.best_scores, reliable, groups))
    strict = judge(Y, fits.best_scores, first.causes, reliable, groups, innocent, tick)
    verdict = strict.without(_explained_by_single_tags(Y, strict, fits.held_out, reliable, tick))
    if first.shares[verdict.shares == 0].sum() > ACQUITTED:  # the fits favoured the rows that agreed with them
        fits = fitted(verdict)
    # Not only the rows that were found sound: those were picked for agreeing with the scores.
    rows, labels = reliable_rows(reliable), verdict.turned_back(Y)
    return Examination(designs, reliable, fits, verdict, strict, beats_chance(labels[rows], fits.best_scores[rows]))


def _training_targets(Y: Floats, verdict: Verdict, reliable: Floats) -> tuple[Floats, Floats]:
    """The labels to learn from (n, c), and the rows' weights (n,)."""
    labels, usable = uninverted(Y, verdict)
    return labels, np.maximum(usable * reliable, LEAST_WEIGHT)


def _explained_by_single_tags(
    Y: Floats, verdict: Verdict, scores: list[Floats], reliable: Floats, tick: Callable[[], object]
) -> list[int]:
    """The faults of whole rows that are no commoner than if single tags went wrong, each on its own."""
    found = [cause for cause in (SCRAMBLED, SWAPPED) if verdict.shares[cause] > 0]
    if not found:
        return []
    labels, weights = verdict.turned_back(Y), reliable
    by_tags = row_likelihoods(
        labels, score_evidence(scores, weights), tag_evidence(labels, scores, weights), weights, tick
    )
    whole = {SCRAMBLED: -np.log(2) * (~np.isnan(Y)).sum(axis=1)}
    if SWAPPED in found:
        blind = [np.tile(np.average(mean_filled(labels, weights), 0, weights), (len(Y), 1))]
        whole[SWAPPED] = row_likelihoods(labels, [], tag_evidence(labels, blind, weights), weights, tick)
    rows = reliable_rows(reliable)
    return [cause for cause in found if not is_evident(by_tags[rows], whole[cause][rows], verdict.shares[cause])]


def uninverted(Y: Floats, verdict: Verdict) -> tuple[Floats, Floats]:
    """The labels with inverted rows turned back, and the chance that they are then right."""
    sound, inverted = verdict.causes[:, SOUND], verdict.causes[:, INVERTED]
    usable = sound + inverted
    turned = (inverted / np.maximum(usable, 1e-300))[:, None]
    return (1 - turned) * Y + turned * (1 - Y), usable


def _outliers_inform(designs: Designs, Y: Floats, sound: Floats, reliable: Floats) -> bool:
    """Whether the outliers' features predict their labels. If so, they are rare rather than corrupted."""
    scores = designs.refit(USUAL_WIDTH, Y, sound).left_out
    return skill(Y, scores, sound * (1 - reliable)) > OUTLIER_SKILL
