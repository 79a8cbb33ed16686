"""The order in which to check the cells, and three accounts of how many of them are wrong.

People err in two ways. They slip, on any row, and a slip far from the boundary shows in the labels themselves. And
they misjudge hard cases, near the boundary, which the labels cannot tell from chance. So one score orders the cells:
the log-odds against the given value, plus the evidence of slips, weighted by how surely the table holds many.
The accounts share that order: hard cases are errors too; only slips are; or there is no error.
"""

import numpy as np
from scipy.special import expit, logit

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.label_noise.cell_model import CellChances, CellModel
from trisjfsc.label_noise.checks import Suspicion, logistic_mode
from trisjfsc.label_noise.evidence import score_evidence, tag_evidence
from trisjfsc.label_noise.model import LabelNoise
from trisjfsc.label_noise.row_model import CLEAN, INVERTED, SCRAMBLED, SWAPPED

# These three were chosen on the tables of benchmarks/real_mistakes.py and the scattered errors of benchmarks/audit.py.
MANY_SLIPS = 0.12  # of the tags; fewer are also found where the only fault is the shape of the fitted curve
SLIP_WEIGHTS = (0.1, 0.55)  # in the score, where slips are few and where they are many
HARD_CASES = (-0.7, 0.8)  # the usual intercept and slope, on the score, of the log-odds that a person's cell is wrong
HARD_SHARES = (0.4, 0.1)  # the chance of that account, where slips are few and where they are many
NO_ERRORS = (0.02, 8.0)  # the chance that the labels are sound, and how far that lowers the log-odds
SLIP_DOUBT = 0.1  # a chance of a slip counts as at least this, and at most 1 less this
SUREST = 0.997  # no score is believed beyond this chance
BORNE_OUT, LEAST_BORNE_OUT = 0.25, 3  # a label can be told only if so many of its tags have this chance
TIE_BREAK = 0.01  # this much of a surprise that tells nothing is kept, for the order
FITTED_CELLS, FREE = 100_000, 10.0  # of `_matched_to`: its sample, and the spread of its prior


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
    from_scores, from_tags = score_evidence(noise.scores, weights), tag_evidence(Y, noise.scores, weights)
    expected = CellModel(Y, from_scores, [], weights, slips=False).tag_chances()
    alone, full = (CellModel(Y, from_scores, tags, weights).chances(rng) for tags in ([], from_tags))
    can_tell = noise.predictable & _are_vouched_for(Y, expected)

    # Corrupted and filled-in features say nothing of a row's labels, and no features say much of some labels.
    seen = noise.reliability[:, None] * seen * ~np.isnan(Y)
    slips = seen * full.wrong * (not alone.misfit)
    many, lean = (0.0, 0.0) if alone.misfit else _slip_habits(alone, full, weights @ (Y == 1).sum(axis=1))
    residuals = np.nan_to_num(Y - expected)
    surprise, usual = _log_odds(np.abs(residuals)), _log_odds(np.abs(residuals).mean())
    telling = seen * np.where(noise.predictable | (Y == 0), 1, many)
    surprise -= (1 - np.maximum(telling, TIE_BREAK)) * np.maximum(surprise - usual, 0)
    of_slips = logit(SLIP_DOUBT + (1 - 2 * SLIP_DOUBT) * slips)
    against_habit = np.maximum(np.where(Y == 1, -lean, lean), 0)
    score = surprise + np.interp(many, (0, 1), SLIP_WEIGHTS) * (of_slips - against_habit)

    hard_cases = HARD_CASES[0] + HARD_CASES[1] * score
    true = seen * alone.true + (1 - seen) * np.average(alone.true, 0, weights)
    singles = hard_cases, _matched_to(slips, hard_cases, ~np.isnan(Y))
    with_rows = [_with_row_faults(noise, expit(each), true) for each in singles]
    accounts = np.stack([*with_rows, with_rows[0] - NO_ERRORS[1]], dtype=np.float32)[:, places]
    of_hard_cases = np.interp(many, (0, 1), HARD_SHARES)
    shares = np.array([of_hard_cases, 1 - of_hard_cases - NO_ERRORS[0], NO_ERRORS[0]])
    evidence = [score[places], of_slips[places]]
    if margins is not None:
        evidence.append(beyond_one := np.nan_to_num(margins - 1))
        accounts -= beyond_one
    # How many labels a row has shows that it is inverted or random, whatever the scores say.
    plain = (rows.causes[:, CLEAN] < 0.5) & (rows.faults != SWAPPED)
    return Suspicion(noise.Y[places], accounts, shares, np.stack(evidence, dtype=np.float32), can_tell, plain[places])


def _are_vouched_for(Y: Floats, expected: Floats) -> Bools:
    """(c,) whether the features bear out some of a label's tags. If they doubt all, it is just hard to foresee."""
    return np.asarray(((Y == 1) & (expected > BORNE_OUT)).sum(axis=0) >= LEAST_BORNE_OUT)


def _slip_habits(alone: CellChances, full: CellChances, n_tags: float) -> tuple[float, float]:
    """How surely, from 0 to 1, both models find many slips of one kind; and the log of the extra over the missing."""
    counts = np.array([[each.extra.sum(axis=1), each.missing.sum(axis=1)] for each in (alone, full)])
    share = np.quantile(counts, 0.1, axis=2).min(axis=0).max() / max(n_tags, 1)
    extra, missing = np.log1p(counts.mean(axis=2)).mean(axis=0)
    return float(share**4 / (share**4 + MANY_SLIPS**4)), float(extra - missing)


def _matched_to(chances: Floats, log_odds: Floats, known: Bools) -> Floats:
    """The log-odds (n, c), shifted and steepened to agree with these chances. Their order stays."""
    every = -(-known.sum() // FITTED_CELLS)
    offsets, targets = log_odds[known][::every], chances[known][::every]
    design = np.column_stack([np.ones(len(offsets)), offsets])
    shift, steeper = logistic_mode(design, offsets, targets, np.full(2, FREE)).parameters
    if steeper < 0:
        (shift,), steeper = logistic_mode(design[:, :1], offsets, targets, np.full(1, FREE)).parameters, 0
    return np.asarray(shift + (1 + steeper) * log_odds)


def _with_row_faults(noise: LabelNoise, single: Floats, true: Floats) -> Floats:
    """(n, c) log-odds, from each cell's chance if its row is clean or turned back, and the chance of a true tag."""
    causes, turned = noise.rows.causes, noise.rows.turned[:, None]
    wrong = (
        causes[:, [CLEAN]] * np.where(turned, 0, single)
        + causes[:, [INVERTED]] * np.where(turned, 1 - single, 1)
        + (causes[:, [SCRAMBLED]] + causes[:, [SWAPPED]]) * np.abs(np.nan_to_num(noise.Y) - true)
    )
    return np.asarray(logit(wrong.clip(1e-12, SUREST)))


def _log_odds(chances: Floats) -> Floats:
    return np.asarray(logit(1 - SUREST + (2 * SUREST - 1) * chances))
