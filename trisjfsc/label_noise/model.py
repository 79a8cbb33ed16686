"""From any out-of-sample scores to the chance that a whole row of the labels is wrong."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.label_noise.cell_model import CellModel
from trisjfsc.label_noise.evidence import beats_chance, slip_evidence, tag_evidence
from trisjfsc.label_noise.outliers import inliers_of
from trisjfsc.label_noise.row_model import (
    LEAST_GAIN,
    SCRAMBLED,
    SWAPPED,
    RowPosterior,
    first_guess,
    fit_rows,
    gain_of,
)
from trisjfsc.label_noise.scorers.designs import LEAST_WEIGHT, mean_filled, squared_error

# Any mixture gains a little log-likelihood from a model's misfit: on real annotators' tags, up to .13 a faulty row.
GAIN_A_ROW = 0.2


@dataclass(frozen=True, eq=False)
class LabelNoise:
    """Labels (n, c), with NaN for unknown, and what the scores of one or more models say of them."""

    Y: Floats
    scores: list[Floats]  # each (n, c), mostly between 0 and 1, from a fit that never saw the row
    best_scores: Floats  # those by which whole rows are assessed
    reliability: Floats  # (n,) how far each row's features, and so its scores, can be believed
    rows: RowPosterior

    @classmethod
    def fit(
        cls,
        Y: Floats,
        scores: list[Floats],
        best_scores: Floats | None = None,
        reliability: Floats | None = None,
        groups: Ints | None = None,
        start: Floats | None = None,
    ) -> Self:
        """``groups`` and the causes to ``start`` from are as for `fit_rows`."""
        best = scores[0] if best_scores is None else best_scores
        reliability = np.ones(len(Y)) if reliability is None else reliability
        groups = np.arange(len(Y)) if groups is None else groups
        start = first_guess(Y, best, reliability, np.ones(len(Y), dtype=int)) if start is None else start
        rows = fit_rows(Y, best, start, reliability, groups)
        pruned = rows.without(_explained_by_single_tags(rows.turned_back(Y), rows.shares, scores, reliability))
        return cls(Y, scores, best, reliability, pruned)

    @cached_property
    def weights(self) -> Floats:
        """(n,) how far each row can be learned from, as given or turned back."""
        return np.maximum(self.rows.usable * self.reliability, LEAST_WEIGHT)

    def with_scores(self, more: list[Floats]) -> Self:
        """With these out-of-sample scores (n, c) too."""
        Y = self.rows.turned_back(self.Y)
        best = min([self.best_scores, *more], key=lambda each: squared_error(Y, each, self.weights))
        return replace(self, scores=[*self.scores, *more], best_scores=best)

    @cached_property
    def predictable(self) -> Bools:
        """(c,) the labels in which some scores beat chance."""
        # Not only on the rows that were found clean: those were picked for agreeing with the scores.
        inliers = inliers_of(self.reliability)
        Y = self.rows.turned_back(self.Y)[inliers]
        own_share = np.nan_to_num(Y) / len(Y)  # `with_one_intercept` puts it back, and flat scores would rank by it
        scores = [self.best_scores, *self.scores]
        return np.asarray(np.any([beats_chance(Y, each[inliers] - own_share) for each in scores], axis=0))


def _explained_by_single_tags(Y: Floats, shares: Floats, scores: list[Floats], weights: Floats) -> list[int]:
    """The faults of whole rows that are no commoner than if single tags went wrong, each on its own."""
    found = [cause for cause in (SCRAMBLED, SWAPPED) if shares[cause] > 0]
    if not found:
        return []
    by_tags = CellModel(Y, slip_evidence(Y, scores, weights), weights).row_likelihoods()
    whole = {SCRAMBLED: -np.log(2) * (~np.isnan(Y)).sum(axis=1)}
    if SWAPPED in found:
        frequencies = np.average(mean_filled(Y, weights), 0, weights)
        whole[SWAPPED] = CellModel(Y, [tag_evidence(Y, frequencies, weights)], weights).row_likelihoods()
    rows = inliers_of(weights)
    least = LEAST_GAIN + GAIN_A_ROW * shares * rows.sum()
    return [cause for cause in found if gain_of(whole[cause][rows], by_tags[rows, None]) < least[cause]]
