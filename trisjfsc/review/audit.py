"""Each cell's chance of being wrong, from the faults of whole rows and those of single tags."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit, logit

from trisjfsc.auto.choice import LEAST_WEIGHT
from trisjfsc.auto.evidence import score_evidence, tag_evidence
from trisjfsc.auto.examination import DistinctRows, Examination, examine
from trisjfsc.auto.row_faults import CAUSES, INVERTED, SCRAMBLED, SOUND, SWAPPED
from trisjfsc.auto.sampled_neighbors import SAMPLE_ROWS, near_among, near_in_sample
from trisjfsc.auto.screening import FAR, outlier_scores, sound_scaling
from trisjfsc.auto.tag_faults import TagChances, tag_chances
from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.dataset import numbered
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.wild_values import WildValues, WildValuesWarning
from trisjfsc.data.progress import Progress
from trisjfsc.data.schema.roles import TEXT, WORDS, mark, roles_of
from trisjfsc.data.steps import steps_told_to
from trisjfsc.model.validation import label_matrix
from trisjfsc.review import label_audit
from trisjfsc.review.filled_values import evidence_seen, filled_cells
from trisjfsc.review.label_audit import LabelAudit
from trisjfsc.review.rates import label_rates

SIMILAR_ROWS, MOST_SEARCHED = 5, 50
UNTOLD = 0.02  # of wrong tags, the share taken to look just like right ones; so no chance is quite 0 or 1
EXTRA_SHIFT, MISSING_SLOPE = 0.6, 0.75  # of log-odds; chosen on tags that were added and dropped on purpose
UNSUPPORTED = 0.25  # scales the chances of a label that the audit cannot tell about: they keep only their order
SCORES_SAY = 0.1  # a row's faults may go together and vouch for each other, so the features alone keep this say


def audit_labels(
    X: Dataset | pd.DataFrame | Matrix,
    Y: Matrix = None,
    random_state: int | None = 0,
    *,
    groups: ArrayLike | None = None,
    decisions: ArrayLike | None = None,
    label_names: Sequence[str] | None = None,
    row_names: pd.DataFrame | ArrayLike | None = None,
    progress: Progress | None = None,
) -> LabelAudit:
    """Find the tags that are probably missing or extra, and the rows that are wrong as a whole.

    Parameters
    ----------
    X : (n, d) features: an array, a sparse matrix, or a DataFrame of numbers, categories and words. Values may be
        missing. A `Dataset` also gives the defaults of ``Y``, ``groups`` and the names.
    Y : (n, c) labels of 0, 1 and NaN (unknown).
    random_state : Draws the folds, and the rows that are sampled from large data.
    groups : (n,) a key for each row. Rows of one key do not vouch for each other; nor do twins, key or no key.
    decisions : (n, c) the true value of each cell that someone confirmed or corrected, and NaN elsewhere. The audit
        learns from these cells, and never flags them. Leave ``Y`` as it was.
    label_names : By default the columns of ``Y``, if it is a DataFrame.
    row_names : (n,) names for the tables, or a DataFrame with a column "row" and any others. By default from 1.
    progress : Gets a rough share of the work that is done, about every second. It may raise to stop the work.
    """
    if isinstance(X, Dataset):
        Y, label_names = X.Y if Y is None else Y, X.label_names if label_names is None else label_names
        groups = X.groups if groups is None else groups
        X, row_names = X.features, label_audit.row_names(X) if row_names is None else row_names
    if Y is None:
        raise DataError("There are no labels to audit. Give Y, or a Dataset in place of X.")
    X = X if sparse.issparse(X) or isinstance(X, pd.DataFrame) else np.asarray(X)
    given = label_matrix(Y, X.shape[0])[0]
    truth, names = _checked_decisions(decisions, given), _label_names(Y, label_names, given.shape[1])
    identities = _row_names(row_names, len(given))
    rng, tick = np.random.default_rng(random_state), _Progress(progress)

    with steps_told_to(lambda _: tick()):
        features, feature_names, wild, filled = _prepared(X, given)
    tick()
    rows = DistinctRows.of(features, np.hstack([given, truth]), groups)
    tick()
    features = sound_scaling(features, tick).apply(features)
    distinct, labels = features[rows.kept], np.where(np.isnan(truth), given, truth)[rows.kept]
    tick()
    suspicion = outlier_scores(distinct, tick)
    tick.until(0.8)
    found = examine(distinct, labels, rows, suspicion, rng, always_select=True, tick=tick)
    tick.until(0.99)
    seen = evidence_seen(distinct, labels, filled[rows.kept])
    chances = _cell_chances(given[rows.kept], truth[rows.kept], seen, found, rng, tick)
    similar = _similar_rows(distinct, rows.groups, np.maximum(chances.wrong.max(axis=1), suspicion >= FAR), tick)
    tick()

    chance_wrong, causes = chances.wrong[rows.places], found.verdict.causes[rows.places]
    faults = np.where(causes[:, SOUND] < 0.5, np.array(CAUSES)[found.verdict.faults[rows.places]], "")
    can_judge = found.can_predict and not chances.refuted
    copies = len(given) / len(rows.kept)
    counted = replace(chances, wrong=chance_wrong, missing=copies * chances.missing, extra=copies * chances.extra)
    can_tell = can_judge & found.predictable & counted.are_precise(given)
    # How many labels a row has shows these two faults, whatever the features say.
    supported = can_tell | np.isin(faults, ["inverted", "scrambled"])[:, None]
    chance_wrong = np.where(supported, chance_wrong, UNSUPPORTED * chance_wrong)
    flagged = chance_wrong > 0.5
    rates = label_rates(given, truth, counted, can_tell)
    suspicion, oddest = suspicion[rows.places], _oddest_features(distinct, similar)[rows.places]
    suspicion[wild[0]], oddest[wild[0]] = max(suspicion.max(), FAR) + 1, wild[1]
    if progress:
        progress(1.0)
    return LabelAudit(
        given=given,
        chance_wrong=chance_wrong,
        flagged=flagged,
        rates=rates.assign(flagged=flagged.sum(axis=0)).set_axis(pd.Index(names, name="label")),
        can_judge=can_judge,
        row_faults=faults,
        feature_suspicion=suspicion,
        odd_features=suspicion >= FAR,
        oddest_feature=feature_names[oddest],
        similar_rows=np.where(similar < 0, -1, rows.kept[similar])[rows.places],
        label_names=names,
        row_names=identities,
    )


def _cell_chances(
    given: Floats, truth: Floats, seen: Floats, found: Examination, rng: np.random.Generator, tick: Callable[[], object]
) -> TagChances:
    """Each cause of a row's labels has its own answer for a cell. They are weighed by the causes' chances."""
    causes, reliable, scores = found.verdict.causes, found.reliable[:, None], found.fits.held_out
    turned, Y = found.verdict.turned[:, None], found.verdict.turned_back(given)
    weights = np.maximum((causes[:, SOUND] + causes[:, INVERTED]) * found.reliable, LEAST_WEIGHT)
    from_scores = score_evidence(scores, weights)
    from_tags = tag_evidence(np.where(np.isnan(truth), Y, truth), scores, weights)
    alone = tag_chances(Y, from_scores, [], weights, rng, truth=truth, tick=tick)
    full = tag_chances(Y, from_scores, from_tags, weights, rng, truth=truth, tick=tick)
    modelled = (1 - SCORES_SAY) * full.wrong + SCORES_SAY * alone.wrong
    single = _calibrated(modelled, Y)
    # Not all data needs the correction, so its size is part of the doubt about the count.
    extra = full.extra + np.outer(
        np.resize([1, 1, -1, -1], len(full.extra)), weights @ ((single - modelled) * (Y == 1))
    )

    # Corrupted and filled-in features say nothing of a row's labels, so there the usual chances hold.
    single = reliable * seen * single + (1 - reliable * seen) * _usual(single, Y, weights, axis=0)
    untold = 1 if alone.refuted else UNTOLD
    single = (1 - untold) * single + untold * _usual(single, Y, weights, axis=None)
    true = reliable * alone.true + (1 - reliable) * np.average(alone.true, 0, weights)
    wrong = (
        causes[:, [SOUND]] * np.where(turned, 0, single)
        + causes[:, [INVERTED]] * np.where(turned, 1 - single, 1)
        + (causes[:, [SCRAMBLED]] + causes[:, [SWAPPED]]) * np.abs(given - true)
    )
    wrong = np.where(np.isnan(given) | ~np.isnan(truth), 0, wrong.clip(0, 1))
    return replace(full, wrong=wrong, extra=extra, refuted=alone.refuted)


def _calibrated(chances: Floats, Y: Floats) -> Floats:
    """(n, c) The model takes some extra tags for the tail of its curve, and is too sure of which tag is missing."""
    log_odds, shift = logit(chances.clip(0, 1)), EXTRA_SHIFT * chances.sum(where=Y == 1) / max(chances.sum(), 1)
    return np.asarray(expit(np.where(Y == 1, log_odds + shift, np.minimum(log_odds, MISSING_SLOPE * log_odds))))


def _usual(chances: Floats, Y: Floats, weights: Floats, axis: int | None) -> Floats:
    """(n, c) the mean chance of the cells with the same given value: in the same label, or with no axis in all."""
    kinds = (weights[:, None] * (value == Y) for value in (0, 1))
    absent, present = ((cells * chances).sum(axis) / np.maximum(cells.sum(axis), 1) for cells in kinds)
    return np.where(Y == 1, present, absent)


def _prepared(X: pd.DataFrame | Matrix, Y: Floats) -> tuple[Matrix, Matrix, tuple[Ints, Ints], Matrix]:
    """Finite features (n, d), their names (d,), the rows and columns of wild values, and all filled-in cells (n, d)."""
    if isinstance(X, pd.DataFrame) and "roles" not in X.attrs:  # no one has chosen its columns: texts are worth reading
        X = X.rename(columns=str)
        mark(X, {name: WORDS if role == TEXT else role for name, role in roles_of(X).items()})
    preparation = Preparation()
    with warnings.catch_warnings(action="ignore", category=WildValuesWarning):  # their rows are reported
        features = preparation.fit_transform(X, Y)
    encoded = preparation.encode(X)
    cells = (preparation.wild_values_ or WildValues.of(encoded)).cells(encoded)
    return features, preparation.get_feature_names_out(), cells, filled_cells(encoded, cells)


def _similar_rows(X: Matrix, groups: Ints, urgency: Floats, tick: Callable[[], object]) -> Ints:
    """(n, SIMILAR_ROWS) each row's near rows of other groups, filled up with −1. The most urgent get the nearest."""
    k = min(SIMILAR_ROWS + np.bincount(groups).max() - 1, MOST_SEARCHED)
    near = near_in_sample(X, k, tick)[0]
    if len(groups) > SAMPLE_ROWS:
        urgent = np.argsort(-urgency, kind="stable")[:SAMPLE_ROWS]
        near[urgent] = near_among(X, urgent, np.arange(len(groups)), k, tick)[0]
    own = groups[near] == groups[:, None]
    return np.take_along_axis(np.where(own, -1, near), np.argsort(own, axis=1, kind="stable"), 1)[:, :SIMILAR_ROWS]


def _oddest_features(X: Matrix, similar: Ints) -> Ints:
    usual = sum(X[column] for column in np.where(similar < 0, np.arange(len(similar))[:, None], similar).T)
    return np.asarray(abs(X - usual / similar.shape[1]).argmax(axis=1)).ravel()


def _checked_decisions(decisions: ArrayLike | None, given: Floats) -> Floats:
    if decisions is None:
        return np.full(given.shape, np.nan)
    truth = dense(decisions)
    truth = truth[:, None] if truth.ndim == 1 else truth
    if truth.shape != given.shape or not (np.isin(truth, (0, 1)) | np.isnan(truth)).all():
        raise DataError(f"decisions must have the labels' shape {given.shape}, and hold 0, 1, or NaN if undecided.")
    return truth


def _label_names(Y: Matrix, names: Sequence[str] | None, n_labels: int) -> list[str]:
    if names is None:
        names = Y.columns if isinstance(Y, pd.DataFrame) else numbered("label", n_labels)
    if len(names) != n_labels:
        raise DataError(f"There are {n_labels} labels, but {len(names)} label names. Give one name a label.")
    return list(map(str, names))


def _row_names(names: pd.DataFrame | ArrayLike | None, n_rows: int) -> pd.DataFrame:
    names = np.arange(1, n_rows + 1) if names is None else names
    table = names if isinstance(names, pd.DataFrame) else pd.DataFrame({"row": np.ravel(names)})
    if len(table) != n_rows or "row" not in table:
        raise DataError(f'row_names must name each of the {n_rows} rows; as a DataFrame, in a column called "row".')
    return table.reset_index(drop=True)


@dataclass
class _Progress:
    """The number of steps is not known beforehand, so each call covers a part of what is left of its stage."""

    report: Progress | None
    done: float = 0.0
    end: float = 0.1

    def until(self, end: float) -> None:
        self.done, self.end = self.end, end
        self()

    def __call__(self) -> None:
        self.done += (self.end - self.done) / 100
        if self.report:
            self.report(self.done)
