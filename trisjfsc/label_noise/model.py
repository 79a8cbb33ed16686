"""From any out-of-sample scores to the chance that a row or a cell of the labels is wrong."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.label_noise.cell_model import CellChances, CellModel
from trisjfsc.label_noise.evidence import beats_chance, score_evidence, tag_evidence
from trisjfsc.label_noise.outliers import inliers_of
from trisjfsc.label_noise.row_model import (
    CLEAN,
    INVERTED,
    SCRAMBLED,
    SWAPPED,
    RowPosterior,
    clean_likelihood,
    first_guess,
    fit_rows,
    is_significant,
)
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, mean_filled

UNDETECTABLE = 0.02  # the share of wrong tags taken to look just like right ones; chosen on mirflickr
EXTRA_SHIFT, MISSING_SLOPE = 0.6, 0.75  # of log-odds; chosen on errors injected into five public sets
SCORES_ONLY = 0.1  # the weight of a model that ignores the row's other tags, since those may be wrong too
MOST_UNSUPPORTED = 0.3  # the chances of a label that the model cannot tell about stay below this, in their order


@dataclass(frozen=True, eq=False)
class CellNoise:
    wrong: Floats  # (n, c) the chance that the given cell is wrong; 0 where it is unknown or was checked
    counts: Floats  # as `CellChances.counts`
    can_tell: Bools  # (c,) the labels whose scores beat chance, and whose counts are precise enough to mean anything
    scores_hold: bool  # whether the scores predict any label, and do not fail most where they are surest


@dataclass(frozen=True, eq=False)
class LabelNoise:
    """Labels (n, c), with NaN for unknown, and what the scores of one or more models say of them."""

    Y: Floats
    scores: list[Floats]  # each (n, c), mostly between 0 and 1, from a fit that never saw the row
    best_scores: Floats  # those by which whole rows are assessed
    reliability: Floats  # (n,) how far each row's features, and so its scores, can be believed
    rows: RowPosterior
    unpruned_rows: RowPosterior  # also with the faults that independent wrong tags explain as well

    @classmethod
    def fit(
        cls,
        Y: Floats,
        scores: list[Floats],
        best_scores: Floats | None = None,
        reliability: Floats | None = None,
        groups: Ints | None = None,
        start: Floats | None = None,
        null: float = -np.inf,
    ) -> Self:
        """``groups``, the causes to ``start`` from and the ``null`` to beat are as for `fit_rows`."""
        best = scores[0] if best_scores is None else best_scores
        reliability = np.ones(len(Y)) if reliability is None else reliability
        groups = np.arange(len(Y)) if groups is None else groups
        if start is None or start[:, INVERTED].sum() < 1:  # the scorer turned no row back, so it favours no fault
            null = max(null, clean_likelihood(Y, best, reliability, groups))
        start = first_guess(Y, best, reliability, np.ones(len(Y), dtype=int)) if start is None else start
        rows = fit_rows(Y, best, start, reliability, groups, null)
        pruned = rows.without(_explained_by_single_tags(rows.turned_back(Y), rows.shares, scores, reliability))
        return cls(Y, scores, best, reliability, pruned, rows)

    @cached_property
    def predictable(self) -> Bools:
        """(c,) the labels whose scores beat chance."""
        # Not only on the rows that were found clean: those were picked for agreeing with the scores.
        inliers = inliers_of(self.reliability)
        return beats_chance(self.rows.turned_back(self.Y)[inliers], self.best_scores[inliers])

    def cells(
        self,
        rng: np.random.Generator,
        given: Floats | None = None,
        truth: Floats | None = None,
        seen: Floats | float = 1.0,
        places: Ints | None = None,
    ) -> CellNoise:
        """Each cell's chance of being wrong, by a fault of its own or of its row.

        Parameters
        ----------
        given, truth : (n, c) if some cells of ``Y`` were checked: the labels before that, and those cells amid NaN.
        seen : (n, c) the share of the evidence on each cell that its row has, and that was not filled in.
        places : If rows have copies, the row that each row of the result is.
        """
        given = self.Y if given is None else given
        truth = np.full(given.shape, np.nan) if truth is None else truth
        places = np.arange(len(given)) if places is None else places
        single, causes, turned = self._single_tags(given, truth, seen, rng), self.rows.causes, self.rows.turned[:, None]
        wrong = (
            causes[:, [CLEAN]] * np.where(turned, 0, single.wrong)
            + causes[:, [INVERTED]] * np.where(turned, 1 - single.wrong, 1)
            + (causes[:, [SCRAMBLED]] + causes[:, [SWAPPED]]) * np.abs(given - single.true)
        )
        wrong = np.where(np.isnan(given) | ~np.isnan(truth), 0, wrong.clip(0, 1))[places]
        copies, given = len(places) / len(given), given[places]
        chances = replace(single, wrong=wrong, missing=copies * single.missing, extra=copies * single.extra)
        scores_hold = bool(self.predictable.any()) and not single.misfit
        can_tell = scores_hold & self.predictable & chances.are_precise(given)
        # How many labels a row has shows these two faults, whatever the scores say.
        plain = (causes[:, CLEAN] < 0.5) & (self.rows.faults != SWAPPED)
        return CellNoise(bounded(wrong, can_tell | plain[places, None]), chances.counts(given), can_tell, scores_hold)

    def _single_tags(self, given: Floats, truth: Floats, seen: Floats | float, rng: np.random.Generator) -> CellChances:
        """The chances if each row is clean, or inverted and turned back."""
        Y, reliability = self.rows.turned_back(given), self.reliability[:, None]
        weights = np.maximum(self.rows.usable * self.reliability, LEAST_WEIGHT)
        from_scores = score_evidence(self.scores, weights)
        from_tags = tag_evidence(np.where(np.isnan(truth), Y, truth), self.scores, weights)
        alone, full = (CellModel(Y, from_scores, tags, weights, truth).chances(rng) for tags in ([], from_tags))
        modelled = (1 - SCORES_ONLY) * full.wrong + SCORES_ONLY * alone.wrong
        wrong = _calibrated(modelled, Y)
        # Not all data needs the calibration, so its size is part of the doubt about the count.
        doubt = np.outer(np.resize([1, 1, -1, -1], len(full.extra)), weights @ ((wrong - modelled) * (Y == 1)))
        # Corrupted and filled-in features say nothing of a row's labels, so there the usual chances hold.
        wrong = reliability * seen * wrong + (1 - reliability * seen) * _usual(wrong, Y, weights, axis=0)
        undetectable = 1 if alone.misfit else UNDETECTABLE
        wrong = (1 - undetectable) * wrong + undetectable * _usual(wrong, Y, weights, axis=None)
        true = reliability * alone.true + (1 - reliability) * np.average(alone.true, 0, weights)
        return CellChances(true, wrong, full.missing, full.extra + doubt, alone.misfit)


def bounded(chances: Floats, supported: Bools) -> Floats:
    """The chances (n, c), with those that are not supported drawn below MOST_UNSUPPORTED."""
    return np.where(supported, chances, MOST_UNSUPPORTED * np.tanh(chances / MOST_UNSUPPORTED))


def _explained_by_single_tags(Y: Floats, shares: Floats, scores: list[Floats], weights: Floats) -> list[int]:
    """The faults of whole rows that are no commoner than if single tags went wrong, each on its own."""
    found = [cause for cause in (SCRAMBLED, SWAPPED) if shares[cause] > 0]
    if not found:
        return []
    by_tags = CellModel(Y, score_evidence(scores, weights), tag_evidence(Y, scores, weights), weights).row_likelihoods()
    whole = {SCRAMBLED: -np.log(2) * (~np.isnan(Y)).sum(axis=1)}
    if SWAPPED in found:
        frequencies = [np.tile(np.average(mean_filled(Y, weights), 0, weights), (len(Y), 1))]
        whole[SWAPPED] = CellModel(Y, [], tag_evidence(Y, frequencies, weights), weights).row_likelihoods()
    rows = inliers_of(weights)
    return [cause for cause in found if not is_significant(by_tags[rows], whole[cause][rows], shares[cause])]


def _calibrated(chances: Floats, Y: Floats) -> Floats:
    """(n, c) The model takes some extra tags for the tail of its curve, and is too sure of which tag is missing."""
    log_odds, shift = logit(chances.clip(0, 1)), EXTRA_SHIFT * chances.sum(where=Y == 1) / max(chances.sum(), 1)
    return np.asarray(expit(np.where(Y == 1, log_odds + shift, np.minimum(log_odds, MISSING_SLOPE * log_odds))))


def _usual(chances: Floats, Y: Floats, weights: Floats, axis: int | None) -> Floats:
    """(n, c) the mean chance of the cells with the same given value: in the same label, or with no axis in all."""
    kinds = (weights[:, None] * (value == Y) for value in (0, 1))
    absent, present = ((cells * chances).sum(axis) / np.maximum(cells.sum(axis), 1) for cells in kinds)
    return np.where(Y == 1, present, absent)
