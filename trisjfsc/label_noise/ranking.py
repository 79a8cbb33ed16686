"""The order in which to check the cells, and three accounts of how many of them are wrong.

People err in two ways. They slip, on any row, and a slip far from the boundary shows in the labels themselves. And
they misjudge hard cases, near the boundary, which the labels cannot tell from chance. So one score orders the cells:
the log-odds against the given value, averaged with those of a slip as far as the table's slips run one way.
In sound rows the accounts share that order: hard cases are errors too; only slips are; or there is no error.
"""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.label_noise.cell_model import CellChances, CellModel
from trisjfsc.label_noise.checks import FLAG, Suspicion
from trisjfsc.label_noise.evidence import best_other, score_evidence, slip_evidence
from trisjfsc.label_noise.model import LabelNoise
from trisjfsc.label_noise.row_model import CLEAN, INVERTED, SCRAMBLED, SWAPPED

# These four were chosen on the tables of benchmarks/real_mistakes.py and the scattered errors of benchmarks/audit.py.
ONE_SIDED = 0.1  # of the tags; a smaller excess of one kind of slip is also found where only the fitted curve is off
SLIP_WEIGHT = 0.5  # in the score, where slips are surely one-sided
SLIP_DOUBT = 0.05  # a chance of a slip counts as at least this, and at most 1 less this
HARD_CASES = (-0.7, 0.8)  # the usual intercept and slope, on the score, of the log-odds that a person's cell is wrong
SHARES = np.array([0.15, 0.83, 0.02])  # the chances of the three accounts
NO_ERRORS = 8.0  # how far the last account lowers the log-odds
SUREST = 0.997  # no score is believed beyond this chance


def rank_cells(
    noise: LabelNoise,
    rng: np.random.Generator,
    seen: Floats | float = 1.0,
    places: Ints | None = None,
    margins: Floats | None = None,
) -> Suspicion:
    """Suspect each cell, of a fault of its own or of its row.

    Args:
        seen: (n, c) the share of the evidence on each cell that its row has, and that was not filled in.
        places: (m,) if rows have copies, the row that each row of the result is.
        margins: (m, c) if several raters voted, by how many votes each given value won.
    """
    places = np.arange(len(noise.Y)) if places is None else places
    rows, Y, weights = noise.rows, noise.rows.turned_back(noise.Y), noise.weights
    expected = CellModel(Y, score_evidence(noise.scores, weights), weights, slips=False).tag_chances()
    *from_scores, from_tags = slip_evidence(Y, noise.scores, weights)
    alone, full = (CellModel(Y, from_scores + tags, weights).chances(rng) for tags in ([], [from_tags]))
    # If the features doubt all of a label's tags, it is just hard to foresee.
    can_tell = noise.predictable & ((Y == 1) & (expected > FLAG)).any(axis=0)

    # Corrupted and filled-in features say nothing of a row's labels, and no features say much of some labels.
    seen = noise.reliability[:, None] * seen * ~np.isnan(Y)
    slips = seen * full.wrong * (not alone.misfit)
    one_sided = 0.0 if alone.misfit else _one_sidedness([alone, full], Y, weights)
    residuals = np.nan_to_num(Y - expected)
    surprise, usual = _log_odds(np.abs(residuals)), _log_odds(np.abs(residuals).mean())
    telling = seen * np.where(noise.predictable | (Y == 0), 1, one_sided)
    surprise -= (1 - telling) * np.maximum(surprise - usual, 0)
    # People take one label for another: a rival that is likely, or given, speaks against a tag, and for its absence.
    rival = best_other((expected + np.nan_to_num(Y)) / 2)
    surprise += seen * np.where(Y == 1, 1, -1) * (rival - rival.mean())
    of_slips = logit(SLIP_DOUBT + (1 - 2 * SLIP_DOUBT) * slips)
    score = surprise + SLIP_WEIGHT * one_sided * (of_slips - surprise)

    true = seen * expected + (1 - seen) * np.average(expected, 0, weights)
    hard_cases, of_all = (
        _with_row_faults(noise, each, true) for each in (expit(HARD_CASES[0] + HARD_CASES[1] * score), slips)
    )
    is_clean = rows.causes[:, CLEAN] >= 0.5
    hard_cases, only_slips = logit([hard_cases, _in_order_of(hard_cases, of_all, is_clean[:, None] & ~np.isnan(Y))])
    accounts = np.stack([hard_cases, only_slips, hard_cases - NO_ERRORS], dtype=np.float32)[:, places]
    evidence = [score[places], of_slips[places]]
    if margins is not None:
        evidence.append(beyond_one := np.nan_to_num(margins - 1))
        accounts -= beyond_one
    # How many labels a row has shows that it is inverted or random, whatever the scores say.
    plain = ~is_clean & (rows.faults != SWAPPED)
    return Suspicion(noise.Y[places], accounts, SHARES, np.stack(evidence, dtype=np.float32), can_tell, plain[places])


def _one_sidedness(models: list[CellChances], Y: Floats, weights: Floats) -> float:
    """From 0 to 1: whether all models find many more slips of one kind than of the other."""
    excess = [weights @ np.where(Y == 1, each.wrong, -each.wrong).sum(axis=1) for each in models]
    share = max(min(excess), -max(excess), 0) / max(weights @ (Y == 1).sum(axis=1), 1)
    return float(share**4 / (share**4 + ONE_SIDED**4))


def _in_order_of(score: Floats, chances: Floats, among: Bools) -> Floats:
    """The chances (n, c) that are nearest to these, and rise with the score ``among`` some cells."""
    cells, ordered = np.flatnonzero(among)[np.argsort(score[among])], chances.copy()
    ordered.flat[cells] = isotonic_regression(chances.flat[cells]).x
    return ordered


def _with_row_faults(noise: LabelNoise, single: Floats, true: Floats) -> Floats:
    """(n, c) chances, from each cell's if its row is clean or turned back, and the chance of a true tag."""
    causes, turned = noise.rows.causes, noise.rows.turned[:, None]
    wrong = (
        causes[:, [CLEAN]] * np.where(turned, 0, single)
        + causes[:, [INVERTED]] * np.where(turned, 1 - single, 1)
        + (causes[:, [SCRAMBLED]] + causes[:, [SWAPPED]]) * np.abs(np.nan_to_num(noise.Y) - true)
    )
    return np.asarray(wrong.clip(1e-12, SUREST))


def _log_odds(chances: Floats) -> Floats:
    return np.asarray(logit(1 - SUREST + (2 * SUREST - 1) * chances))
