"""The audit of a table's labels, by the model of label noise."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.dataset import numbered
from trisjfsc.data.features.label_copies import common_labels
from trisjfsc.data.features.wild_values import WildValues, WildValuesWarning
from trisjfsc.data.progress import Progress
from trisjfsc.data.schema.marks import has_roles, mark, roles_of, typed_schema
from trisjfsc.data.schema.roles import TEXT, WORDS
from trisjfsc.data.steps import steps_told_to
from trisjfsc.label_noise.estimation import DistinctRows, estimate_noise
from trisjfsc.label_noise.model import CellNoise
from trisjfsc.label_noise.outliers import FAR, inlier_scaling, outlier_scores
from trisjfsc.label_noise.row_model import CAUSES, CLEAN
from trisjfsc.metrics import as_columns
from trisjfsc.model.neighbors import SAMPLE_ROWS, nearest_neighbors, neighbors_in_sample
from trisjfsc.model.validation import label_matrix
from trisjfsc.review import label_audit
from trisjfsc.review.filled_values import evidence_seen, filled_cells
from trisjfsc.review.label_audit import LabelAudit

SIMILAR_ROWS, MOST_SEARCHED = 5, 50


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
    groups : (n,) a key for each row. Rows of one key are left out together; so are twins, key or no key.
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
    rng, stages = np.random.default_rng(random_state), _Stages(progress)

    with steps_told_to(stages.step):
        features, feature_names, wild, filled = _prepared(X, given)
        stages.until(0.1)
        rows = DistinctRows.of(features, np.hstack([given, truth]), groups)
        stages.step()
        distinct = inlier_scaling(features).apply(features)[rows.kept]
        labels, suspicion = np.where(np.isnan(truth), given, truth)[rows.kept], outlier_scores(distinct)
        stages.until(0.8)
        noise = estimate_noise(distinct, labels, rows, suspicion, rng, always_select=True).noise
        stages.until(0.99)
        seen = evidence_seen(distinct, labels, filled[rows.kept])
        cells = noise.cells(rng, given[rows.kept], truth[rows.kept], seen, rows.places)
        similar = _similar_rows(distinct, rows.groups, np.maximum(cells.wrong[rows.kept].max(axis=1), suspicion >= FAR))

    flagged = cells.wrong > 0.5
    faults = np.where(noise.rows.causes[:, CLEAN] < 0.5, np.array(CAUSES)[noise.rows.faults], "")
    suspicion, oddest = suspicion[rows.places], _oddest_features(distinct, similar)[rows.places]
    suspicion[wild[0]], oddest[wild[0]] = max(suspicion.max(), FAR) + 1, wild[1]
    if progress:
        progress(1.0)
    return LabelAudit(
        given=given,
        chance_wrong=cells.wrong,
        flagged=flagged,
        rates=_label_rates(given, truth, cells, names),
        can_judge=cells.scores_hold,
        row_faults=faults[rows.places],
        feature_suspicion=suspicion,
        odd_features=suspicion >= FAR,
        oddest_feature=feature_names[oddest],
        similar_rows=np.where(similar < 0, -1, rows.kept[similar])[rows.places],
        label_names=names,
        row_names=identities,
    )


def _prepared(X: pd.DataFrame | Matrix, Y: Floats) -> tuple[Matrix, Matrix, tuple[Ints, Ints], Matrix]:
    """Finite features (n, d), their names (d,), the rows and columns of wild values, and all filled-in cells (n, d)."""
    if isinstance(X, pd.DataFrame) and not has_roles(X):  # no one has chosen its columns: texts are worth reading
        X = X.rename(columns=str)
        mark(X, typed_schema(X, {name: WORDS if role == TEXT else role for name, role in roles_of(X).items()}))
    preparation = Preparation()
    with warnings.catch_warnings(action="ignore", category=WildValuesWarning):  # their rows are reported
        features = preparation.fit_transform(X, common_labels(Y))
    encoded = preparation.encode(X)
    cells = (preparation.wild_values_ or WildValues.of(encoded)).cells(encoded)
    return features, preparation.get_feature_names_out(), cells, filled_cells(encoded, cells)


def _similar_rows(X: Matrix, groups: Ints, urgency: Floats) -> Ints:
    """(n, SIMILAR_ROWS) each row's near rows of other groups, filled up with −1. The most urgent get the nearest."""
    k = min(SIMILAR_ROWS + np.bincount(groups).max() - 1, MOST_SEARCHED)
    near = neighbors_in_sample(X, k)[0]
    if len(groups) > SAMPLE_ROWS:
        urgent = np.argsort(-urgency, kind="stable")[:SAMPLE_ROWS]
        near[urgent] = nearest_neighbors(X, k, X[urgent], urgent)[0]
    own = groups[near] == groups[:, None]
    return np.take_along_axis(np.where(own, -1, near), np.argsort(own, axis=1, kind="stable"), 1)[:, :SIMILAR_ROWS]


def _oddest_features(X: Matrix, similar: Ints) -> Ints:
    usual = sum(X[column] for column in np.where(similar < 0, np.arange(len(similar))[:, None], similar).T)
    return np.asarray(abs(X - usual / similar.shape[1]).argmax(axis=1)).ravel()


def _checked_decisions(decisions: ArrayLike | None, given: Floats) -> Floats:
    if decisions is None:
        return np.full(given.shape, np.nan)
    truth = as_columns(decisions)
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
class _Stages:
    """The number of steps is not known beforehand, so each covers a part of what is left of its stage."""

    report: Progress | None
    done: float = 0.0
    end: float = 0.05

    def until(self, end: float) -> None:
        self.done, self.end = self.end, end
        self.step()

    def step(self, _: float = 0) -> None:
        self.done += (self.end - self.done) / 100
        if self.report:
            self.report(self.done)


def _label_rates(Y: Floats, decisions: Floats, cells: CellNoise, names: list[str]) -> pd.DataFrame:
    """The numbers of `LabelAudit.rates`, from the given labels and the decided cells, each (n, c)."""
    present, absent = Y == 1, Y == 0
    counts = dict(zip(("missing", "extra"), cells.counts, strict=True))
    missing, extra = (
        counts["missing"] + (absent & (decisions == 1)).sum(axis=0),
        counts["extra"] + (present & (decisions == 0)).sum(axis=0),
    )
    table: dict[str, Floats] = {}
    rates = {
        "missing": missing / np.maximum(present.sum(axis=0) - extra[0] + missing, 1),
        "extra": extra / np.maximum(absent.sum(axis=0) - missing[0] + extra, 1),
    }
    for kind in counts:
        for name, values in ((kind, rates[kind]), (f"{kind}_tags", counts[kind])):
            table |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
    shown = {name: np.where(cells.can_tell, values, np.nan) for name, values in table.items()}
    return pd.DataFrame(
        {"tags": present.sum(axis=0), "can_tell": cells.can_tell, **shown, "flagged": (cells.wrong > 0.5).sum(axis=0)},
        pd.Index(names, name="label"),
    )
