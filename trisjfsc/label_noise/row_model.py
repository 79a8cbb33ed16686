"""How likely each row's labels are to be wrong: a mixture of the ways in which labels go wrong.

A clean row has the labels y with the chance prior(y)·exp(θ·tᵀy)/Z. The prior knows which label sets occur,
and the tilt t comes from scores that never saw the row. Then the row may have been

    inverted    its labels are those of a clean row, all turned round;
    scrambled   each label is a coin toss;
    swapped     its labels are another row's, drawn from the prior without the tilt.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit, logit, logsumexp, roots_hermitenorm, softmax

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.steps import tell
from trisjfsc.label_noise.scorers.designs import mean_filled

CAUSES = ("clean", "inverted", "scrambled", "swapped")
CLEAN, INVERTED, SCRAMBLED, SWAPPED = range(len(CAUSES))
FIRST_SCORE_WEIGHT = 0.4  # with 0 the first guess fails on balanced labels; with 1, where many rows are inverted
PLAINLY_INVERTED = 3.0  # in squared error; turning doubtful rows too would invent a pattern in balanced labels
ROUNDS, SHARE_STEPS = 4, 25
MOST_SETS = 500  # of the commonest label sets, over which Z is summed
DISCOUNT = 0.5  # taken off each set's count, so that a few doubtful rows do not make their own set look usual
SOFTENING = 0.05  # added to scores before their log-odds are taken
RANKING_SHARES = np.array([0, 1e-4, 1e-3, 1e-2])  # rows are ranked as if each fault were at least this common
LEAST_GAIN = 6.0  # the log-likelihood that a fault must add before it counts as present, and 1 more for each label
NODES = 21  # of the quadrature over a row's hidden trait
_ALL_CLEAN = np.eye(len(CAUSES))[CLEAN]


@dataclass(frozen=True, eq=False)
class RowPosterior:
    table: Floats  # (n, 4): each row's log-likelihood if it is CLEAN, INVERTED, SCRAMBLED or SWAPPED
    shares: Floats  # (4,): how common each cause is

    @cached_property
    def causes(self) -> Floats:
        """(n, 4) the chance of each cause."""
        return np.asarray(softmax(self.table + _log(self.shares), axis=1))

    @property
    def turned(self) -> Bools:
        """(n,) the rows that are rather inverted than clean."""
        return self.causes[:, INVERTED] > self.causes[:, CLEAN]

    @property
    def wrong(self) -> Floats:
        """(n,) the chance that the labels differ from the true ones."""
        causes = self.causes
        return causes[:, INVERTED] + causes[:, SCRAMBLED] - causes[:, SWAPPED] * np.expm1(self._own)

    @property
    def suspicion(self) -> Floats:
        """(n,) its log-odds, which also rank the rows when no fault is significant."""
        return np.asarray(logsumexp(self._ranked[:, INVERTED:], axis=1) - self._ranked[:, CLEAN])

    @property
    def faults(self) -> Ints:
        """(n,) the likeliest cause other than CLEAN."""
        return np.asarray(INVERTED + self._ranked[:, INVERTED:].argmax(axis=1))

    def turned_back(self, Y: Floats) -> Floats:
        """The labels (n, c), with the `turned` rows inverted again."""
        return np.where(self.turned[:, None], 1 - Y, Y)

    @property
    def usable(self) -> Floats:
        """(n,) the chance that the labels are right, as given or turned back."""
        return self.causes[:, CLEAN] + self.causes[:, INVERTED]

    def expected_labels(self, Y: Floats) -> Floats:
        """The chances (n, c) of the true labels, if each row is `usable`."""
        turned = (self.causes[:, INVERTED] / np.maximum(self.usable, 1e-300))[:, None]
        return (1 - turned) * Y + turned * (1 - Y)

    def without(self, causes: list[int]) -> Self:
        """The posterior if these faults do not occur."""
        shares = np.where(np.isin(np.arange(len(CAUSES)), causes), 0, self.shares + 1e-12 * _ALL_CLEAN)
        return replace(self, shares=_fitted_shares(self.table, shares / shares.sum())) if causes else self

    @property
    def _own(self) -> Floats:
        """The log of the chance that a swap brings the row's own labels, and so changes nothing."""
        return np.minimum(self.table[:, CLEAN], -1e-6)

    @property
    def _ranked(self) -> Floats:
        ranked = self.table + _log(np.maximum(self.shares, RANKING_SHARES))
        ranked[:, CLEAN] = np.logaddexp(ranked[:, CLEAN], ranked[:, SWAPPED] + self._own)
        ranked[:, SWAPPED] += np.log(-np.expm1(self._own))
        return ranked


def first_guess(Y: Floats, scores: Floats, reliability: Floats, copies: Ints) -> Floats:
    """Causes (n, 4) from the residuals of a robust fit, which are long where the labels are wrong."""
    scores = np.clip(scores, 0, 1)
    mean = np.average(scores, 0, reliability)
    scores = mean + reliability[:, None] * (scores - mean)
    given = np.nansum(np.square(Y - scores), axis=1)
    typical = max(float(np.median(given[reliability >= 0.5])), 0.5)
    # The mixture cannot tell a common inverted set from a clean one by its count, so it must start right.
    # The usual labels are counted with the rows' ``copies`` (n,), since clean rows repeat more than faulty ones, and
    # with the plainly inverted rows turned back.
    filled = mean_filled(Y, copies.astype(float))
    turned = _inversion_gain(Y, np.average(filled, 0, copies)) > PLAINLY_INVERTED
    usual = np.average(np.abs(filled - turned[:, None]), 0, copies)
    inverted = expit(4 * _inversion_gain(Y, usual + FIRST_SCORE_WEIGHT * (scores - mean)))
    clean = (1 - inverted) / (1 + (given / (2.5 * typical)) ** 4)
    return np.column_stack([clean, inverted, 1 - clean - inverted, np.zeros(len(Y))])


def _inversion_gain(Y: Floats, expected: Floats) -> Floats:
    """(n,) how much nearer each row's inverse is to the expected labels than the row itself, in squared error."""
    return np.asarray(np.nansum((2 * Y - 1) * (1 - 2 * expected), axis=1))


def fit_rows(Y: Floats, scores: Floats, causes: Floats, reliability: Floats, groups: Ints) -> RowPosterior:
    """Fit the mixture to labels (n, c), with NaN for unknown, and their out-of-sample scores.

    ``causes`` (n, 4) is a first guess. ``reliability`` (n,) says how far each row's features can be believed;
    at 0 its scores are ignored, so corrupted features do not make its labels look wrong. Rows of one of the
    ``groups`` (n,) are no evidence for each other.
    """
    sets = _LabelSets(Y, groups)
    shares = np.maximum(_ALL_CLEAN, 1e-3)
    for _ in range(ROUNDS):
        likelihoods = _Likelihoods(sets, scores, causes, reliability)
        table = likelihoods.most_likely(shares)
        shares = _fitted_shares(table, np.maximum(shares, 1e-3))
        causes = softmax(table + _log(shares), axis=1)
        tell("Fitting the model of rows.")
    posterior, varied = RowPosterior(table, shares), _if_varied(sets)
    for cause in (SWAPPED, INVERTED, SCRAMBLED):
        others = (posterior.shares > 0) & (np.arange(len(CAUSES)) != cause)
        # A swapped row's labels are as varied as any, so that rival would take its place.
        rivals = table[:, others] if cause == SWAPPED else np.column_stack([table[:, others], varied])
        if gain_of(table[:, cause], rivals) < LEAST_GAIN + Y.shape[1]:
            posterior = posterior.without([cause])
    return posterior


def gain_of(faulty: Floats, others: Floats) -> float:
    """The log-likelihood that a fault adds, from each row's with it (n,) and under other causes (n, k)."""

    def best(table: Floats) -> float:
        return _log_likelihood(table, _fitted_shares(table, np.full(table.shape[1], 1 / table.shape[1])))

    return best(np.column_stack([others, faulty])) - best(others)


class _LabelSets:
    """The rows' label sets and their inverses, numbered."""

    def __init__(self, Y: Floats, groups: Ints) -> None:
        self.present, self.absent = (Y == 1).astype(float), (Y == 0).astype(float)
        self.known = self.present + self.absent
        self.complete = self.known.all(axis=1)
        both = np.vstack([Y == 1, Y == 0])
        _, first, numbers = np.unique(np.packbits(both, axis=1), axis=0, return_index=True, return_inverse=True)
        self.members = both[first]
        self.given: Ints = numbers[: len(Y)]
        self.inverse: Ints = numbers[len(Y) :]
        self._alike = np.unique(groups * len(both) + self.given, return_inverse=True)[1]

    def once_a_group(self, weights: Floats) -> tuple[Floats, Floats]:
        """Rows of one group with one set count as one. Returns each row's part, and the sum that it is part of."""
        parts = weights / np.bincount(self._alike)[self._alike]
        return parts, np.asarray(np.bincount(self._alike, parts)[self._alike], dtype=float)


def _if_varied(sets: _LabelSets) -> Floats:
    """(n,) each row's log-likelihood if all are sound, and differ in a hidden, normal trait that moves many labels.

    The prior takes the labels of a set that it has not seen for independent. Where they go together, the rows at
    either end look like faults. A true fault makes a cluster of its own, which a smooth trait explains less well.
    """
    rates = (sets.present.sum(axis=0) + 0.5) / (sets.known.sum(axis=0) + 1)
    centred = (sets.present - sets.known * rates) / np.sqrt(rates * (1 - rates))
    direction = np.linalg.eigh(centred.T @ centred)[1][:, -1] * np.sqrt(len(rates))
    traits, masses = roots_hermitenorm(NODES)

    def likelihoods(strength: float) -> Floats:
        # The root keeps each label's frequency, as in the probit approximation.
        log_odds = logit(rates) * np.sqrt(1 + np.pi / 8 * (strength * direction) ** 2)
        log_odds = (log_odds + strength * np.outer(traits, direction)).T
        by_trait = sets.present @ log_expit(log_odds) + sets.absent @ log_expit(-log_odds)
        return np.asarray(logsumexp(by_trait, axis=1, b=masses / masses.sum()))

    return likelihoods(_best_strength(lambda strength: likelihoods(strength).sum()))


def _best_strength(likelihood: Callable[[float], float]) -> float:
    return float(minimize_scalar(lambda strength: -likelihood(strength), bounds=(0, 3), options={"xatol": 0.03}).x)


class _Likelihoods:
    """Each row's log-likelihood under each cause, given the present chances of the causes."""

    def __init__(self, sets: _LabelSets, scores: Floats, causes: Floats, reliability: Floats) -> None:
        straight: Floats = causes[:, CLEAN] + causes[:, SWAPPED]
        turned = causes[:, INVERTED]
        rates = (straight @ sets.present + turned @ sets.absent + 0.5) / ((straight + turned) @ sets.known + 1)
        straight, own_straight = sets.once_a_group(straight * sets.complete)
        turned, own_turned = sets.once_a_group(turned * sets.complete)
        counts = np.bincount(sets.given, straight, len(sets.members))
        counts += np.bincount(sets.inverse, turned, len(sets.members))
        # Good and Turing: the share of rows whose set is seen once is the chance of a new set.
        novelty = (counts[counts < 1.5].sum() + 1) / (counts.sum() + 2)
        unseen = novelty + (1 - novelty) * np.minimum(counts, DISCOUNT).sum() / max(counts.sum(), 1)

        def if_independent(present: Floats, absent: Floats) -> Floats:
            return present @ np.log(rates) + absent @ np.log1p(-rates)

        def log_prior(numbers: Ints, own: Floats, independent: Floats) -> Floats:
            seen = np.maximum(counts[numbers] - own - DISCOUNT, 0) / max(counts.sum(), 1)
            mixed = np.logaddexp(_log((1 - novelty) * seen), np.log(unseen) + independent)
            return np.where(sets.complete, mixed, independent)

        self._prior = log_prior(sets.given, own_straight, if_independent(sets.present, sets.absent))
        self._inverse_prior = log_prior(sets.inverse, own_turned, if_independent(sets.absent, sets.present))
        self._chance = -np.log(2) * sets.known.sum(axis=1)
        tilt = reliability[:, None] * sets.known * (_log_odds(scores) - _log_odds(rates))
        self._fit, self._inverse_fit = (tilt * sets.present).sum(axis=1), (tilt * sets.absent).sum(axis=1)
        # Z is summed over sets that occur, since labels go together; the row's own set counts once more.
        common = np.argsort(-counts, kind="stable")[:MOST_SETS]
        fits = tilt.astype(np.float32) @ sets.members[common].T.astype(np.float32)
        self._best_fit = fits.max(axis=1)
        self._common_fits = fits - self._best_fit[:, None]
        self._common_counts, self._total = np.float32(counts[common] + 1e-9), counts[common].sum() + 1

    def most_likely(self, shares: Floats) -> Floats:
        """The table (n, 4) at the strength θ that explains the rows best."""
        return self._table(_best_strength(lambda strength: _log_likelihood(self._table(strength), shares)))

    def _table(self, strength: float) -> Floats:
        sums = np.exp(np.float32(strength) * self._common_fits) @ self._common_counts
        others = strength * self._best_fit + np.log(sums, dtype=float)
        clean, inverted = (
            prior + strength * fit - np.logaddexp(others, strength * fit) + np.log(self._total)
            for prior, fit in ((self._prior, self._fit), (self._inverse_prior, self._inverse_fit))
        )
        return np.column_stack([clean, inverted, self._chance, self._prior])


def _fitted_shares(table: Floats, shares: Floats) -> Floats:
    """Expectation-maximisation. A share of zero stays zero."""
    likelihoods = softmax(table, axis=1) + 1e-300
    for _ in range(SHARE_STEPS):
        shares = shares * (likelihoods / (likelihoods @ shares)[:, None]).mean(axis=0)
    return shares


def _log_likelihood(table: Floats, shares: Floats) -> float:
    return float(np.logaddexp.reduce(table + _log(shares), axis=1).sum())


def _log_odds(chances: Floats) -> Floats:
    chances = np.clip(chances, 0, 1)
    return np.log((chances + SOFTENING) / (1 - chances + SOFTENING))


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, 1e-300))
