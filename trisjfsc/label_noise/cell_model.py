"""How likely each single tag is to be missing or extra.

A tag is true with the chance q = σ(θ·evidence), and is given with the chance extra·(1 − q) + (1 − missing)·q.
Each label has its own θ and its own log-odds of the two rates, drawn around means that all labels share.
Fisher scoring finds the mode of the posterior, and its curvature there gives the uncertainty.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from trisjfsc.data.arrays import Floats
from trisjfsc.data.steps import tell

# Standard deviations of the intercept, of a weight, and of the log-odds of missing and of extra tags.
SPREADS_AMONG_LABELS, SPREADS_OF_MEANS = (1.0, 0.5, 0.5, 1.3), (3.0, 3.0, 1.5, 1.5)
USUAL_RATE = -3.0  # log-odds; the rate of extra tags is counted against the share of cells that are set
FIRST_RATE, FIRST_WEIGHT = -0.7, 3.0  # the likelihood is flat where the rates are low, so they start high
FITTED_CELLS = 1_500_000  # of larger data, evenly spaced rows are fitted
SURE = 0.95  # a chance
MISFIT = 0.1  # how much more often, beyond two standard errors, the surest tenth may be contradicted
STEPS, TOLERANCE, DRAWS = 60, 0.02, 30


@dataclass(frozen=True, eq=False)
class CellChances:
    wrong: Floats  # (n, c) the chance that the given cell is wrong; 0 where it is unknown
    misfit: bool  # the surest scores are contradicted most, so the fault is theirs and not the tags'


class CellModel:
    """The model, fitted to labels (n, c) with row weights (n,).

    Each ``evidence`` is (n, c), and the first is the main one. Without ``slips``, both rates are held at zero.
    """

    def __init__(self, Y: Floats, evidence: list[Floats], weights: Floats, *, slips: bool = True) -> None:
        self._Y, self._weights = Y, weights
        self._evidence = np.stack([np.ones(Y.T.shape), *(each.T for each in evidence)], 2, dtype=np.float32)
        rows = slice(None, None, math.ceil(Y.size / FITTED_CELLS))
        posterior = _Posterior(Y[rows].T, self._evidence[:, rows].astype(float), weights[rows], slips=slips)
        self._mode, self._covariance = posterior.mode()

    def tag_chances(self) -> Floats:
        """(n, c) the chance that each tag is given."""
        return _chances(self._evidence, self._mode)[3].T

    def chances(self, rng: np.random.Generator) -> CellChances:
        """Averaged over the parameters' uncertainty."""
        Y, weights = self._Y, self._weights
        present, absent = (np.equal(Y, value).T for value in (1, 0))
        wrong = np.zeros(Y.T.shape)
        for drawn in _draws(self._mode, self._covariance, rng):
            q, m, e, given = _chances(self._evidence, drawn)
            wrong += (absent * m * q / (1 - given) + present * e * (1 - q) / given) / DRAWS
            tell("Applying Bayes' rule.")
        true, rows = _chances(self._evidence, self._mode)[0].T, weights > 0.5
        misfit = _fails_where_surest(true[rows], Y[rows]) or _fails_where_surest(1 - true[rows], 1 - Y[rows])
        return CellChances(wrong.T, misfit)

    def row_likelihoods(self) -> Floats:
        """(n,) the log-likelihood of each row's known cells."""
        cells = _log_chance(self._Y == 1, self.tag_chances())
        return np.asarray(np.sum(cells, axis=1, where=~np.isnan(self._Y)))


def _fails_where_surest(true: Floats, Y: Floats) -> bool:
    """Random errors strike all sure tags alike. A fit that runs on past the end of a trend fails where it is surest."""
    sure = (true > SURE) & ~np.isnan(Y)
    order, cut = np.argsort(-true[sure], kind="stable"), sure.sum() // 10
    if not cut:
        return False
    surest, rest = np.split(1 - Y[sure][order], [cut])
    return bool(surest.mean() - rest.mean() > MISFIT + 1 / np.sqrt(cut))


class _Posterior:
    """Labels are rows here: Y is (c, n), the evidence is (c, n, k), and the parameters are (c, k + 2)."""

    def __init__(self, Y: Floats, evidence: Floats, weights: Floats, *, slips: bool) -> None:
        self.evidence, self.Y = evidence, np.nan_to_num(Y)
        self.known = known = weights * ~np.isnan(Y)
        counts = (1, evidence.shape[2] - 1, 1, 1)
        self.precision, self.mean_precision = (
            np.repeat(spreads, counts) ** -2.0 for spreads in (SPREADS_AMONG_LABELS, SPREADS_OF_MEANS)
        )
        self.prior_mean = np.repeat([0.0, 0, USUAL_RATE, USUAL_RATE], counts)
        self.start = np.repeat([0, 0, FIRST_RATE, FIRST_RATE], counts)
        self.start[1], self.prior_mean[1] = FIRST_WEIGHT, slips * _discriminant_weight(self.Y, evidence[..., 1], known)
        density = ((known * self.Y).sum(axis=1) + 0.5) / (known.sum(axis=1) + 1)
        self.offsets = np.zeros((len(Y), len(self.precision)))
        self.offsets[:, 0], self.offsets[:, -1] = logit(density), logit(min(density.mean(), 0.5))
        if not slips:
            self.offsets[:, -2:] = -np.inf

    def mode(self) -> tuple[Floats, Floats]:
        """Each label's likeliest parameters (c, k + 2), and their covariance (c, k + 2, k + 2)."""
        mean, own = self.start, np.tile(self.start, (len(self.Y), 1))
        loss = self._loss(own, mean)
        for _ in range(STEPS):
            gradient, information = self._derivatives(own)
            # The labels are tied only through the means, so those are solved first, by the Schur complement.
            inverse = np.linalg.inv(information + np.diag(self.precision))
            alone, following = np.matvec(inverse, gradient - self.precision * (own - mean)), inverse * self.precision
            schur = np.diag(self.mean_precision + len(own) * self.precision)
            schur -= self.precision[:, None] * following.sum(axis=0)
            force = self.precision * (own - mean + alone).sum(axis=0) - self.mean_precision * (mean - self.prior_mean)
            mean_step = np.linalg.solve(schur, force)
            own_step, length = alone + following @ mean_step, 1.0
            while (lower := self._loss(own + length * own_step, mean + length * mean_step)) > loss and length > 1e-3:
                length /= 2
            own, mean, gain, loss = own + length * own_step, mean + length * mean_step, loss - lower, lower
            tell("Fitting the model of cells.")
            if gain < TOLERANCE:
                break
        return own + self.offsets, inverse + following @ np.linalg.inv(schur) @ following.mT

    def _loss(self, own: Floats, mean: Floats) -> float:
        likelihood = np.vdot(self.known, _log_chance(self.Y, _chances(self.evidence, own + self.offsets)[3]))
        penalty = (np.square(own - mean) @ self.precision).sum()
        penalty += np.square(mean - self.prior_mean) @ self.mean_precision
        return float(penalty / 2 - likelihood)

    def _derivatives(self, own: Floats) -> tuple[Floats, Floats]:
        """The log-likelihood's gradient (c, k + 2), and its Fisher information (c, k + 2, k + 2)."""
        q, m, e, given = _chances(self.evidence, own + self.offsets)
        by_score, by_m, by_e = (1 - m - e) * q * (1 - q), -q * m * (1 - m), (1 - q) * e * (1 - 2 * e)
        jacobian = np.dstack([self.evidence * by_score[..., None], by_m, by_e])  # of the chance of a given tag
        weights = self.known / (given * (1 - given))
        return np.vecmat(weights * (self.Y - given), jacobian), (jacobian * weights[..., None]).mT @ jacobian


def _discriminant_weight(Y: Floats, scores: Floats, known: Floats) -> float:
    """The weight that Fisher's discriminant gives to the scores (c, n) of a typical label: gap over variance.

    It centres the prior. Where the scores part tags from absent cells by a wide gap, the likelihood cannot tell a
    stray cell from the tail of a gentle slope, and the gap is what shows that the slope is steep.
    """
    means = [np.vecdot(cells, scores) / np.maximum(cells.sum(axis=1), 1) for cells in (known * (1 - Y), known * Y)]
    within = np.vecdot(known, np.square(scores - np.where(Y, means[1][:, None], means[0][:, None])))
    return float(np.median((means[1] - means[0]) * known.sum(axis=1) / (within + 1)))


def _chances(evidence: Floats, parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The chance of a true tag (c, n), the two rates (c, 1), and the chance of a given tag (c, n)."""
    log_odds = np.matvec(evidence, parameters[:, :-2].astype(evidence.dtype)).astype(float)
    q, m, e = (expit(each.clip(-20, 20)) for each in (log_odds, parameters[:, -2:-1], parameters[:, -1:]))
    e = e / (1 + e)  # below a half, or a tag that nearly all rows have could pass for nothing but noise
    return q, m, e, e * (1 - q) + (1 - m) * q


def _log_chance(outcomes: Floats, chances: Floats) -> Floats:
    return np.log(np.where(outcomes, chances, 1 - chances))


def _draws(mode: Floats, covariance: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Opposite pairs, so that a few draws are centred on the mode."""
    root = np.linalg.cholesky(covariance)
    for _ in range(DRAWS // 2):
        shift = np.matvec(root, rng.standard_normal(mode.shape))
        yield mode + shift
        yield mode - shift
