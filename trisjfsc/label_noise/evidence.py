"""The evidence on each tag: out-of-sample scores, and the row's other tags."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.stats import norm, rankdata

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.label_noise.scorers.designs import mean_filled

CONTEXT_PENALTY = 3.0  # of the ridge regression on the other tags; about the weight of that many rows
FALSE_ALARM = 0.001  # the chance that any label beats chance by luck
LEAST_SPREAD = 0.03  # scores that vary less than this are not blown up


def with_one_intercept(left_out: Floats, Y: Floats, weights: Floats, groups: Ints) -> Floats:
    """Leave-one-out scores (n, c) that share the labels' mean.

    Leaving a tag out lowers the mean. Where the features say nothing, that is all that varies, and gives the tag away.
    """
    shares = weights / weights.sum()
    filled = mean_filled(Y, weights)
    members = sparse.csr_array((shares, (groups, np.arange(len(groups)))))
    shifts = members @ (filled - shares @ filled) / np.maximum(1 - members.sum(axis=1), 0.5)[:, None]
    return np.asarray(left_out + shifts[groups])


def score_evidence(scores: Sequence[Floats], weights: Floats) -> list[Floats]:
    """Each (n, c), from the features alone: the held-out scores, and their lead over the row's other labels."""
    mean = np.mean(scores, axis=0)
    return [_standardised(each, weights) for each in (*scores, mean - best_other(mean))]


def slip_evidence(Y: Floats, scores: Sequence[Floats], weights: Floats) -> list[Floats]:
    """For the model of slips: the `score_evidence` of the scores' mean, and last the `tag_evidence`.

    Not each of the scores: the difference of two like held-out scores betrays the tag, and explains slips away.
    """
    mean = np.mean(scores, axis=0)
    return [*score_evidence([mean], weights), tag_evidence(Y, mean, weights)]


def tag_evidence(Y: Floats, scores: Floats, weights: Floats) -> Floats:
    """(n, c) what the row's other tags predict. The ``scores`` (n, c) stand in for those that are unknown."""
    tags = np.where(np.isnan(Y), scores.clip(0, 1), Y)
    evidence = _standardised(from_other_tags(tags, weights), weights)
    # Where they say nothing, all that varies is the tag's own absence from the fit, which would give it away.
    return np.asarray(evidence * (weights @ (evidence * tags) > 0))


def from_other_tags(tags: Floats, weights: Floats) -> Floats:
    """Leave-one-out ridge regression of each label on the other labels, all centred, by one inverse."""
    table = tags - np.average(tags, 0, weights)
    precision = np.linalg.inv(table.T @ (weights[:, None] * table) + CONTEXT_PENALTY * np.eye(table.shape[1]))
    product = table @ precision
    residuals = product / precision.diagonal()
    # Dropping a column from the inverse takes its term out of each row's leverage.
    leverage = (product * table).sum(axis=1, keepdims=True) - product * residuals
    return np.asarray(tags - residuals / np.maximum(1 - weights[:, None] * leverage, 1e-6))


def beats_chance(Y: Floats, scores: Floats) -> Bools:
    """(c,) whether the scores rank each label's tags above its absent cells, by the test of Mann and Whitney."""
    ranks = rankdata(np.where(np.isnan(Y), np.nan, scores), axis=0, nan_policy="omit")
    present, absent = (Y == 1).sum(axis=0), (Y == 0).sum(axis=0)
    lead = np.sum(ranks, axis=0, where=Y == 1) - present * (present + absent + 1) / 2
    error = np.sqrt(present * absent * (present + absent + 1) / 12)
    return np.asarray(lead > norm.isf(FALSE_ALARM / Y.shape[1]) * error)


def best_other(values: Floats) -> Floats:
    """For each cell, the highest value in the rest of its row, or 0 if that is more."""
    second, first = np.sort(np.pad(values, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    return np.where(values >= first[:, None], second[:, None], first[:, None])


def _standardised(scores: Floats, weights: Floats) -> Floats:
    centred = scores - np.average(scores, 0, weights)
    return centred / np.sqrt(np.average(centred**2, 0, weights) + LEAST_SPREAD**2)
