"""The decoy test: TriS-JFSC picks among widened columns, and its picks must beat decoys.

1. **Group the rows.** Copies count once. Rows of one key, and equal rows, form a group. Without a key, so do rows in
   which two columns repeat together four times as often as by chance, as a customer's traits do.
2. **Widen the columns.** A number becomes its normal scores, a natural spline of them and a mark for blanks. A date
   gives a trend, months, weekdays and hours. A pair is the products of two columns: among the 400 strongest, without
   words and categories of more than 12 values.
3. **Fit TriS-JFSC** to the straight columns, and to the curves and pairs that a score test finds promising: a few
   steps, with balanced row weights w, μ₁ = ‖w‖, μ₂ = μ₁/⁴√c, λ₁ = 2 and λ₂ = 0.
4. **Refit each label** by logistic regression on its ten strongest picks. Drop those that add nothing to the others,
   and add what the residuals still show, up to 30 effects.
5. **Test each effect given the others**, and a pair given its two columns. Its χ² is the lesser of the score statistic
   and the likelihood ratio, times the share of the evidence that remains when only whole groups count (Hotelling's test
   of their sums). With fewer than 50 large groups, a column that varies within them is tested within them.
6. **Test decoys alike**: 20 tables in which each group has another group's columns. At a cut, the false links expected
   are those that the p-value gives among all that could have been found, or the decoys that pass, whichever are more.
   Over the real ones that pass, that is the false share (Benjamini and Hochberg). Columns, words and pairs get equal
   parts of it. A driver of k other labels gets 1 + k times the weight.
7. **Test each feature alone** too, for "related": its covariances with the labels against 200 shuffles, and its curve.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from threadpoolctl import ThreadpoolController

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.progress import Progress
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.trial import Trial
from trisjfsc.selection.confirmation import Finding, LabelModel, examined
from trisjfsc.selection.dependence import Groups, dependent_groups, distinct_rows
from trisjfsc.selection.evidence import FALSE_SHARE, Evidence, Link, decoys_above, q_values
from trisjfsc.selection.logistic import LabelFit
from trisjfsc.selection.observations import CATEGORY, HOUR, MONTH, WEEKDAY, Observations
from trisjfsc.selection.picks import picked_effects
from trisjfsc.selection.screening import Screen
from trisjfsc.selection.widening import Effect, Widened

SHUFFLES = 20
QUICK_SHUFFLES = 10  # of the test of one feature at a time, for each shuffle
MIN_ROWS = 10
STAND_IN = 0.7  # the correlation from which one feature can take another's place: they share half their variance
BLOCK = 256  # features whose correlations are held at once
COLUMNS, WORDS, PAIRS = FAMILIES = range(3)  # each is counted apart, so that many words or pairs drown no column
CHECKED_SHARE = 0.3  # decoys are counted for links up to this q-value. Beyond it, the p-values alone speak

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, eq=False)
class Shuffle:
    """What the decoys of one shuffle reach."""

    log_p: list[Floats]  # for each family, of the decoys that may rival a link
    relations: Floats  # (QUICK_SHUFFLES, d)


class DecoyTest:
    """The drivers of each label, ready to meet their decoys. Each shuffle follows from the seed and its number."""

    def __init__(self, rows: Observations, seed: int) -> None:
        kept = distinct_rows(rows)
        if len(kept) < MIN_ROWS:
            raise DataError(
                f"There are too few labelled rows to tell features from chance: {counted(len(kept), 'sample')}. "
                f"Give at least {MIN_ROWS}, copies aside; a hundred or more are needed for all but the strongest links."
            )
        self.rows, self.seed, self._Y = rows, seed, rows.Y[kept]
        self._deviations = _label_deviations(self._Y)
        self._labels = np.flatnonzero(self._deviations.any(axis=0)).tolist()
        if not self._labels:
            raise DataError("No label varies, so no feature can bear on one. Give rows with and without a label.")
        self.row_groups = dependent_groups(rows)
        self._groups = Groups(self.row_groups[kept])
        with _thread_pools().limit(limits=1):
            self._widened = widened = Widened(rows, kept)
            self._screen = Screen(widened, self._deviations)
            self._family = widened.is_word.astype(int)
            tested = np.bincount(self._family, list(map(bool, widened.terms)), minlength=2)
            self._sizes = np.append(tested, self._screen.n_pairs)
            # The p-values that one idle variable for each label, and one idle pair in all, may be expected to reach.
            self._cuts = 1 / np.maximum(self._sizes * [1, 1, len(self._labels)], 1)
            self._find_links()
            self._favour_shared()
        self._varying = np.flatnonzero(widened.of_feature >= 0)
        self._Z = widened.matrix(widened.of_feature[self._varying])
        self._checked = [self._checked_p(family) for family in FAMILIES]

    @classmethod
    def of_trial(cls, trial: Trial) -> Self:
        """On the features of a trial's training rows."""
        rows = Observations.of(trial.X_train, trial.Y_train, trial.preparation, trial.label_names, trial.train_groups)
        return cls(rows, trial.seed)

    def run(self, n_shuffles: int = SHUFFLES, n_jobs: int | None = None, progress: Progress | None = None) -> Evidence:
        """Shuffle through joblib. ``progress`` gets the share of the shuffles that is done, after each."""
        jobs = (delayed(self._shuffle_on_one_thread)(number) for number in range(n_shuffles))
        shuffles = []
        for shuffle in Parallel(n_jobs, return_as="generator")(jobs):
            shuffles.append(shuffle)
            if progress:
                progress(len(shuffles) / n_shuffles)
        return self.evidence(shuffles)

    def shuffle(self, number: int) -> Shuffle:
        """Give each group the columns of another, and test those as the real ones were."""
        rng, screen = np.random.default_rng([self.seed, 5, number]), self._screen
        donors, cuts = self._groups.donors(rng), np.array(self._checked)[self._family]
        log_p: list[list[float]] = [[] for _ in FAMILIES]
        statistics = screen.decoy_statistics(list(self._fits.values()), donors)
        for (label, fit), each in zip(self._fits.items(), statistics.T, strict=True):
            effects = screen.variables(each, cuts * self._favour[:, label])
            for effect in effects + screen.pairs(fit, self._checked[PAIRS], donors):
                found = examined(self._widened, fit, effect, donors)
                log_p[self._family_of(effect)].append(self._weighted(found, effect, label))
        orders = np.array([rng.permutation(len(donors)) for _ in range(QUICK_SHUFFLES)]).T
        covariances = self._Z.T @ self._deviations.astype(np.float32).take(orders, axis=0).reshape(len(donors), -1)
        return Shuffle(list(map(np.array, log_p)), np.array(list(map(_norms, np.hsplit(covariances, QUICK_SHUFFLES)))))

    def evidence(self, shuffles: Sequence[Shuffle]) -> Evidence:
        """What these shuffles show."""
        rows, d, c = self.rows, len(self.rows.feature_names), self._Y.shape[1]
        link_q: dict[tuple[Effect, int], float] = {}
        for family in FAMILIES:
            cells, log_p = self._cells(family)
            decoys = np.sort(np.concatenate([each.log_p[family] for each in shuffles]))
            found = self._q_values(family, log_p, np.searchsorted(decoys, log_p, "right") / len(shuffles))
            link_q.update(zip(cells, found.tolist(), strict=True))
        links = [self._link(effect, label, q) for (effect, label), q in link_q.items() if q < 1]

        covariances, relations, correlations = (
            self._Z.T @ self._deviations.astype(np.float32),
            np.zeros(d),
            np.zeros((d, c)),
        )
        relations[self._varying] = _norms(covariances / np.sqrt(self._design_effects()))
        spread = np.linalg.norm(self._deviations, axis=0) * math.sqrt(len(self._Y))
        correlations[self._varying] = covariances / np.where(spread > 0, spread, 1)
        by_relation = decoys_above(relations, [row for each in shuffles for row in each.relations])
        strengths = np.zeros(d)
        for link in links:
            np.maximum.at(strengths, link.features, link.statistic)
        is_category = np.repeat([each.kind == CATEGORY for each in rows.variables], self._feature_counts)
        columns = np.repeat([each.column for each in rows.variables], self._feature_counts).tolist()
        return Evidence(
            feature_names=rows.feature_names,
            label_names=rows.label_names,
            columns=columns,
            is_category=is_category,
            is_suspect=np.isin(columns, [leak.column for leak in rows.leaks]),
            found=sorted(links, key=lambda link: (link.label, -link.statistic)),
            # Its slopes have half of the false share, and its curve a quarter.
            related_q=q_values(np.minimum(2 * by_relation, 4 * self._by_shape)),
            correlations=correlations,
            groups=self._stand_ins(np.lexsort((-relations, -strengths)), np.where(is_category, columns, "").tolist()),
            rarer_counts=self._rarer_counts(self._Y),
            feature_counts=self._unusual_counts(),
            n_rows=len(self._Y),
            n_groups=len(self._groups.sizes),
            n_paired=None if self._screen.are_all_paired else len(self._screen.paired),
            untested=list(rows.untested),
        )

    def _find_links(self) -> None:
        widened, screen, Y, variables = self._widened, self._screen, self._Y, self.rows.variables
        cuts, pair_cut = self._cuts[self._family], self._cuts[PAIRS]
        self._feature_counts = [len(each.features) for each in variables]
        alone = {label: LabelFit([], Y[:, label], self._groups) for label in self._labels}
        statistics = screen.decoy_statistics(list(alone.values()), np.arange(len(Y)))
        promising = {effect for each in statistics.T for effect in screen.variables(each, cuts)}
        pairs = {pair for fit in alone.values() for pair in screen.pairs(fit, pair_cut)[:3]}
        picks = picked_effects(widened, Y, sorted(promising | pairs))

        self._fits: dict[int, LabelFit] = {}
        self._findings: dict[tuple[Effect, int], Finding] = {}
        for label in self._labels:
            name = self.rows.label_names[label]
            leaks = {leak.column for leak in self.rows.leaks if leak.is_sharp and leak.label in (name, None)}
            aside = [at for at, each in enumerate(variables) if each.column in leaks]
            model = LabelModel(widened, screen, self._groups, Y[:, label], cuts, pair_cut, picks[label], aside)
            self._fits[label] = model.fit
            self._findings.update({(effect, label): found for effect, found in model.findings.items()})

        # Each variable's curve on its own, with the label that it follows most.
        self._by_shape = np.full(len(self.rows.feature_names), np.inf)
        for (at,) in promising:
            if len(terms := widened.terms[at]) > 1:
                label = self._labels[statistics[terms[-1]].sum(axis=0).argmax()]
                p = math.exp(alone[label].test(widened.columns(terms[-1])).log_p)
                self._by_shape[variables[at].features] = p * len(self._labels) * len(self._by_shape)

    def _favour_shared(self) -> None:
        """A driver of other labels is likelier to drive this one too, so its p-value counts for more.

        The weights average 1 in each family, which keeps the false share (Genovese, Roeder and Wasserman, 2006).
        """
        self._favour = np.ones((len(self._family), self._Y.shape[1]))
        is_link = np.zeros(self._favour.shape, dtype=bool)
        for family in (COLUMNS, WORDS):
            cells, log_p = self._cells(family)
            for ((at,), label), q in zip(cells, self._q_values(family, log_p), strict=True):
                is_link[at, label] = q <= FALSE_SHARE
        self._favour += is_link.sum(axis=1, keepdims=True) - is_link
        is_tested = np.array(list(map(bool, self._widened.terms)))
        for family in np.unique(self._family[is_tested]):
            members = is_tested & (self._family == family)
            self._favour[members] /= self._favour[members][:, self._labels].mean()
        for at in np.flatnonzero(is_link.sum(axis=1) > 1).tolist():  # the screen may have passed over these
            for label, fit in self._fits.items():
                if ((at,), label) not in self._findings:
                    self._findings[(at,), label] = examined(self._widened, fit, (at,))

    def _weighted(self, finding: Finding, effect: Effect, label: int) -> float:
        return finding.log_p - (math.log(self._favour[effect[0], label]) if len(effect) == 1 else 0)

    def _family_of(self, effect: Effect) -> int:
        return PAIRS if len(effect) == 2 else int(self._family[effect[0]])

    def _cells(self, family: int) -> tuple[list[tuple[Effect, int]], Floats]:
        cells = [cell for cell in self._findings if self._family_of(cell[0]) == family]
        return cells, np.array([self._weighted(self._findings[cell], *cell) for cell in cells])

    def _q_values(self, family: int, log_p: Floats, decoys: Floats | float = 0.0) -> Floats:
        """The false ones expected are those that the p-value gives or the decoys that pass, whichever are more.

        The families have equal parts of the false share.
        """
        expected = np.maximum(np.exp(log_p) * self._sizes[family] * len(self._labels), decoys)
        return q_values(expected * np.count_nonzero(self._sizes))

    def _checked_p(self, family: int) -> float:
        """Decoys guard the far tail, where χ² is least exact. Beyond the family's cut, they would only take time."""
        log_p = self._cells(family)[1]
        weakest = np.exp(log_p[self._q_values(family, log_p) <= CHECKED_SHARE]).max(initial=0)
        return float(min(weakest, self._cuts[family]))

    def _link(self, effect: Effect, label: int, q: float) -> Link:
        finding, variables = self._findings[effect, label], [self.rows.variables[at] for at in effect]
        features, size = [each.features.start for each in variables], abs(finding.result.size)
        if len(effect) == 2:
            return Link(effect, label, features, q, finding.result.statistic, size, is_plain=False)
        plain = finding.best_plain
        if len(variables[0].features) > 1:  # the level that stands out most
            column = self._widened.terms[effect[0]][plain][0]
            features = np.flatnonzero(self._widened.of_feature == column).tolist()
        is_plain = variables[0].kind == CATEGORY or (
            finding.is_plain and variables[0].kind not in (MONTH, WEEKDAY, HOUR)
        )
        size = math.copysign(size, finding.terms[plain].size)
        return Link(effect, label, features, q, finding.result.statistic, size, is_plain)

    def _design_effects(self) -> Floats:
        """(features that vary, c) at least 1: how many times the groups inflate the variance of a covariance."""
        effects, Z = np.ones((self._Z.shape[1], self._Y.shape[1])), self._Z
        for label in () if self._groups.are_single else self._labels:
            parts = Z * self._deviations[:, [label]].astype(np.float32)
            by_group, by_row = ((each * each).sum(axis=0) for each in (self._groups.sums(parts), parts))
            effects[:, label] = np.maximum(by_group / np.maximum(by_row, 1e-12), 1)
        return effects

    def _rarer_counts(self, Y: Floats) -> Ints:
        """(c,) the groups in which a label is present or, if they are fewer, those in which it is absent."""
        return np.minimum(self._groups.counts(Y == 0), self._groups.counts(Y == 1))

    def _unusual_counts(self) -> Ints:
        """(d,) the groups in which a feature is above its least value or, if they are fewer, below its greatest."""
        counts, Z = np.zeros(len(self.rows.feature_names), dtype=int), self._Z
        sides = [Z != 0] if sparse.issparse(Z) else [Z.min(axis=0) < Z, Z.max(axis=0) > Z]
        counts[self._varying] = np.min(list(map(self._groups.counts, sides)), axis=0)
        if self._groups.are_few and not sparse.issparse(Z):
            counts[self._varying[~self._groups.vary_within(Z)]] = len(self._groups.sizes) // 2
        return counts

    def _stand_ins(self, order: Ints, categories: Sequence[str]) -> Ints:
        leaders, varying = np.arange(len(order)), self._varying
        order = np.searchsorted(varying, order[np.isin(order, varying)])
        leaders[varying] = varying[stand_in_groups(self._Z, order, [categories[at] or None for at in varying.tolist()])]
        return leaders

    def _shuffle_on_one_thread(self, number: int) -> Shuffle:
        """The rounding of a product depends on BLAS's threads, and their number on n_jobs."""
        with _thread_pools().limit(limits=1):
            return self.shuffle(number)


def _label_deviations(Y: Floats) -> Floats:
    """(n, c) each label less its mean, and 0 where it is unknown."""
    return np.nan_to_num(Y - np.nansum(Y, axis=0) / np.maximum((~np.isnan(Y)).sum(axis=0), 1))


def _norms(covariances: Floats) -> Floats:
    """(d,) of each feature's covariances with the labels, rounded so that equal ones tie."""
    return np.linalg.norm(covariances, axis=1).astype(float).round(2)


def stand_in_groups(Z: Matrix, order: Ints, categories: Sequence[str | None]) -> Ints:
    """(d,) the feature that leads each feature's group.

    Each feature in turn, if it is still free, leads the free ones that correlate with it. So groups do not chain.

    Args:
        Z: (n, d) features of variance 1 or 0.
        order: (d,) the features, strongest first.
        categories: The category column of each feature, or None. The features of one category stay together.
    """
    n, d = Z.shape
    codes = pd.factorize(np.array(categories, dtype=object))[0]
    units = np.where(codes < 0, np.arange(d), d + codes)
    means, leaders = np.asarray(Z.mean(axis=0)).ravel(), np.full(d, -1)
    for first in range(0, d, BLOCK):
        block = order[first : first + BLOCK]
        block = block[leaders[block] < 0]
        correlations = dense(Z[:, block].T @ Z) / n - np.outer(means[block], means)
        for feature, close in zip(block, np.abs(correlations) >= STAND_IN, strict=True):
            if leaders[feature] < 0:
                close[feature] = True
                leaders[np.isin(units, units[close]) & (leaders < 0)] = feature
    return leaders
