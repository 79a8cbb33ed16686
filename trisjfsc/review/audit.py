"""The audit of a table's labels, by the model of label noise."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from trisjfsc.data import DataError, Dataset, Preparation
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.dataset import numbered
from trisjfsc.data.features.label_copies import common_labels
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.wild_values import WildValues, WildValuesWarning
from trisjfsc.data.progress import Progress
from trisjfsc.data.schema.marks import has_roles, mark, roles_of, typed_schema
from trisjfsc.data.schema.reading.groups import carried_groups
from trisjfsc.data.schema.roles import TEXT, WORD_ROLES, WORDS
from trisjfsc.data.spelling import as_text
from trisjfsc.data.steps import steps_told_to
from trisjfsc.label_noise.estimation import DistinctRows, estimate_noise
from trisjfsc.label_noise.model import LabelNoise
from trisjfsc.label_noise.outliers import FAR, inlier_scaling, outlier_scores
from trisjfsc.label_noise.ranking import rank_cells
from trisjfsc.label_noise.row_model import CAUSES, CLEAN
from trisjfsc.label_noise.scorers.views import character_view, view_scores
from trisjfsc.model.neighbors import SAMPLE_ROWS, nearest_neighbors, neighbors_in_sample
from trisjfsc.model.validation import label_matrix
from trisjfsc.review import label_audit
from trisjfsc.review.filled_values import blank_categories, evidence_seen, filled_cells
from trisjfsc.review.label_audit import LabelAudit, checked_decisions
from trisjfsc.review.pred_probs import checked_probabilities

SIMILAR_ROWS, MOST_SEARCHED = 5, 50


def audit_labels(
    X: Dataset | pd.DataFrame | Matrix | None = None,
    Y: Matrix = None,
    random_state: int | None = 0,
    *,
    groups: ArrayLike | None = None,
    decisions: ArrayLike | None = None,
    pred_probs: pd.DataFrame | ArrayLike | None = None,
    outcomes: bool = False,
    label_names: Sequence[str] | None = None,
    row_names: pd.DataFrame | ArrayLike | None = None,
    progress: Progress | None = None,
) -> LabelAudit:
    """Rank the cells of the labels by how likely they are to be wrong, and find rows that are wrong as a whole.

    Args:
        X: (n, d) features: an array, a sparse matrix, or a DataFrame of numbers, categories and words. Values may be
            missing. A `Dataset` also gives the defaults of `Y`, `groups` and the names, its raters' votes and its
            sentence embeddings. With `pred_probs`, it may be None.
        Y: (n, c) labels of 0, 1 and NaN (unknown). At least four rows must be labelled.
        random_state: Draws the folds, and the rows that are sampled from large data.
        groups: (n,) a key for each row. Rows of one key are left out together; so are copies and near copies.
        decisions: (n, c) the true value of each cell that someone checked, and NaN elsewhere; as `LabelAudit.after`.
        pred_probs: (n, c) each tag's probability by your own model, from fits that never saw the row, as from
            `cross_val_predict`. A DataFrame's columns are matched to the labels by name. They are weighed together
            with the audit's own scores; with `X=None` they stand alone.
        outcomes: Whether the labels record what happened, and are nobody's judgement. Their cells are then called
            surprising, not wrong.
        label_names: By default the columns of `Y`, if it is a DataFrame.
        row_names: (n,) names for the tables, or a DataFrame with a column "row" and any others. By default from 1.
        progress: Gets a rough share of the work that is done, about every second. It may raise to stop the work.

    Raises:
        DataError: If shapes or names do not match, or a probability is outside 0 to 1.
    """
    margins = None
    if isinstance(X, Dataset):
        Y, label_names = X.Y if Y is None else Y, X.label_names if label_names is None else label_names
        groups, margins = X.groups if groups is None else groups, _margins(X, Y)
        X, row_names = X.features, label_audit.row_names(X) if row_names is None else row_names
    if Y is None:
        raise DataError("There are no labels to audit. Give Y, or a Dataset in place of X.")
    if X is None and pred_probs is None:
        raise DataError("There is nothing to judge the labels by. Give features as X, or pred_probs.")
    X = X if X is None or sparse.issparse(X) or isinstance(X, pd.DataFrame) else np.asarray(X)
    sized: Matrix = Y if X is None else X
    given = label_matrix(Y, np.shape(sized)[0])[0]
    truth, names = checked_decisions(decisions, given), _label_names(Y, label_names, given.shape[1])
    is_named = label_names is not None or isinstance(Y, pd.DataFrame)
    own = [] if pred_probs is None else [checked_probabilities(pred_probs, given.shape, names if is_named else None)]
    identities = _row_names(row_names, len(given))
    rng, stages = np.random.default_rng(random_state), _Stages(progress)

    with steps_told_to(stages.step):
        table = _prepared(X, given) if X is not None else _Prepared.of_probabilities(own[0], names)
        stages.until(0.1)
        rows = DistinctRows.of(
            table.features, np.hstack([given, *own]), carried_groups(X) if groups is None else groups
        )
        stages.step()
        distinct, labels = inlier_scaling(table.features).apply(table.features)[rows.kept], given[rows.kept]
        oddness = np.zeros(len(labels)) if X is None else outlier_scores(distinct)
        stages.until(0.7)
        more = [each[rows.kept] for each in own]
        if X is None:
            noise = LabelNoise.fit(labels, [more.pop()], groups=rows.groups)
        else:
            noise = estimate_noise(distinct, labels, rows, oddness, rng, always_select=True).noise
        stages.until(0.85)
        if X is not None:
            views = [view[rows.kept] for view in table.views]
            more += view_scores(distinct, views, noise.rows.expected_labels(labels), noise.weights, rows.groups, rng)
        noise = noise.with_scores(more)
        stages.until(0.99)
        seen = 1.0 if own else evidence_seen(distinct, labels, table.filled[rows.kept])
        suspicion = rank_cells(noise, rng, seen, rows.places, margins)
        urgency = np.where(oddness >= FAR, np.inf, suspicion.accounts[0, rows.kept].max(axis=1))
        similar = _similar_rows(distinct, rows.groups, urgency)

    faults = np.where(noise.rows.causes[:, CLEAN] < 0.5, np.array(CAUSES)[noise.rows.faults], "")
    oddness, oddest = oddness[rows.places], _oddest_features(distinct, similar)[rows.places]
    oddness[table.wild[0]], oddest[table.wild[0]] = max(oddness.max(), FAR) + 1, table.wild[1]
    if progress:
        progress(1.0)
    return LabelAudit(
        suspicion=suspicion,
        decisions=truth,
        outcomes=outcomes,
        row_faults=faults[rows.places],
        feature_suspicion=oddness,
        odd_features=oddness >= FAR,
        oddest_feature=table.names[oddest],
        similar_rows=np.where(similar < 0, -1, rows.kept[similar])[rows.places],
        label_names=names,
        row_names=identities,
    )


def _margins(data: Dataset, Y: Matrix) -> Floats | None:
    """(n, c) by how many of the raters' votes each value of Y won; NaN where nobody voted."""
    if data.votes is None or np.shape(Y) != data.Y.shape:
        return None
    yes, no = data.votes.counts()
    return np.where(yes + no > 0, np.where(dense(Y) == 1, yes - no, no - yes), np.nan)


@dataclass(frozen=True, eq=False)
class _Prepared:
    features: Matrix  # (n, d) finite
    names: NDArray[np.object_]  # (d,)
    wild: tuple[Ints, Ints]  # the rows and columns of wild values
    filled: Matrix  # (n, d) all cells that were filled in
    views: list[Matrix]  # of the texts, each (n, …), to be scored apart

    @classmethod
    def of_probabilities(cls, probabilities: Floats, names: list[str]) -> Self:
        none = np.zeros(0, dtype=np.intp)
        return cls(
            probabilities, np.array(names, dtype=object), (none, none), sparse.csr_array(probabilities.shape), []
        )


def _prepared(X: pd.DataFrame | Matrix, Y: Floats) -> _Prepared:
    if isinstance(X, pd.DataFrame) and not has_roles(X):  # no one has chosen its columns: texts are worth reading
        X = X.rename(columns=str)
        mark(X, typed_schema(X, {name: WORDS if role == TEXT else role for name, role in roles_of(X).items()}))
    preparation = Preparation()
    with warnings.catch_warnings(action="ignore", category=WildValuesWarning):  # their rows are reported
        features = preparation.fit_transform(X, common_labels(Y))
    encoded, names, views = preparation.encode(X), preparation.get_feature_names_out(), []
    rows, columns = (preparation.wild_values_ or WildValues.of(encoded)).cells(encoded)
    filled = filled_cells(encoded, (rows, columns))
    if isinstance(X, pd.DataFrame):
        filled = filled + blank_categories(X, preparation.encoding_)
        texts = [as_text(X[name]) for name, role in roles_of(X).items() if role in WORD_ROLES]
        if texts:
            views += character_view(list(map(" ".join, zip(*texts, strict=True))))
        if (is_embedding := preparation.encoding_.is_embedding).any():
            views.append(np.nan_to_num(dense(encoded[:, is_embedding])))
        if texts and is_embedding.any() and not is_embedding.all():  # among the words, they would drown them
            kept, stays = np.flatnonzero(~is_embedding), ~is_embedding[columns]
            wild = rows[stays], np.searchsorted(kept, columns[stays])
            return _Prepared(features[:, kept], names[kept], wild, filled[:, kept], views)
    return _Prepared(features, names, (rows, columns), filled, views)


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
