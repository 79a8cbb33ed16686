"""The decoy test as a scikit-learn selector."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from trisjfsc.data import Preparation
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.progress import Progress
from trisjfsc.model.validation import check_number, label_matrix
from trisjfsc.selection.decoys import SHUFFLES, DecoyTest
from trisjfsc.selection.evidence import FALSE_SHARE, check_false_share
from trisjfsc.selection.observations import Observations


class DecoySelector(SelectorMixin, BaseEstimator):
    """Keeps the features that tell more about the labels than shuffled copies of them do.

    | Verdict | Meaning |
    |---|---|
    | linked | It adds to what the other features tell of a label: as a slope, a curve, a season or half a pair. |
    | related | It tells something on its own, but others can take its place. It is kept too. |
    | chance | It was tested, and is no better than chance. |
    | too few to tell | It, or every label, has fewer than 30 independent cases. |

    A suspected leak is linked, and `table` marks it. A q-value is the least false share that keeps an item, so
    ``false_share`` can be changed after the fit.

    Args:
        false_share: The share of false discoveries to accept, above 0 and below 1. It is estimated, not guaranteed.
        random_state: The seed of the shuffles.
        n_shuffles: The number of shuffled tables whose columns are tested as the real ones are.
        n_jobs: The processes that joblib uses. The results do not depend on it.

    Attributes:
        q_values_: (d,) the least ``false_share`` that keeps each column.
        link_q_values_: (d, c) the least that links each column to each label.
        groups_: (d,) equal numbers mark columns that stand in for each other: the features of one category, or those
            that correlate at 0.7 or more with the strongest of them.
        evidence_: The `Evidence`, by feature. A frame's column of categories, dates or words gives several features,
            and has the q-values of its best. ``evidence_.sentence(label, share)`` words one label's links.
    """

    def __init__(
        self,
        false_share: float = FALSE_SHARE,
        random_state: int | np.random.RandomState | None = 0,
        *,
        n_shuffles: int = SHUFFLES,
        n_jobs: int | None = None,
    ) -> None:
        self.false_share, self.random_state = false_share, random_state
        self.n_shuffles, self.n_jobs = n_shuffles, n_jobs

    def fit(
        self,
        X: ArrayLike,
        y: Matrix,
        *,
        groups: ArrayLike | None = None,
        label_names: Sequence[str] | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Run the decoy test.

        Args:
            X: (n, d) dense or sparse, in which NaN is missing; or a frame, which may hold categories, dates and words.
            y: (n, c) labels of 0, 1 and NaN (unknown), or (n,) classes. More than two classes are a label each.
                At least ten rows must be labelled.
            groups: (n,) a key that the rows of one customer, patient or document share.
            label_names: For the tables. By default the columns of y, if it is a frame.
            progress: Gets the share of the shuffles that is done, after each.
        """
        check_false_share(self.false_share)
        check_number(self.n_shuffles, "n_shuffles", whole=True)
        test, columns = self._test(X, y, groups, label_names)
        self.evidence_ = evidence = test.run(self.n_shuffles, self.n_jobs, progress)
        places = pd.Index(columns).get_indexer(evidence.columns)
        self.q_values_ = _least(evidence.feature_q, places, len(columns))
        self.link_q_values_ = _least(evidence.link_q, places, len(columns))
        self.groups_ = np.arange(len(columns))
        best_last = np.argsort(-evidence.feature_q, kind="stable")
        self.groups_[places[best_last]] = places[evidence.groups[best_last]]
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """The kept columns (n, kept) of X (n, d), as they were given. A frame stays a frame."""
        check_is_fitted(self)
        if not isinstance(X, pd.DataFrame):
            return super().transform(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return X.loc[:, self.get_support()]

    @property
    def link_support_(self) -> Bools:
        """(d, c) which column is linked to which label: a row for each of ``feature_names_in_``."""
        return self.link_q_values_ <= self._share

    def table(self) -> pd.DataFrame:
        """One row a feature, strongest first: its verdict, q-value, the labels it raises and lowers, and its group."""
        share = self._share
        return self.evidence_.table(share)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.classifier_tags = ClassifierTags(multi_label=True)
        return tags

    @property
    def _share(self) -> float:
        """The q-values hold for every share, so it may be set again after the fit."""
        check_is_fitted(self)
        check_false_share(self.false_share)
        return self.false_share

    def _get_support_mask(self) -> Bools:
        return self._share >= self.q_values_

    def _test(
        self, X: Matrix, y: Matrix, groups: ArrayLike | None, label_names: Sequence[str] | None
    ) -> tuple[DecoyTest, list[str]]:
        """The test, and the names of X's columns."""
        is_frame = isinstance(X, pd.DataFrame)
        checked = validate_data(
            self, X, skip_check_array=is_frame, accept_sparse="csr", dtype=float, ensure_all_finite="allow-nan"
        )
        labels, classes = label_matrix(y, checked.shape[0])
        if label_names is None and len(classes) > 2 and np.asarray(y).ndim == 1:
            label_names = list(map(str, classes))
        elif label_names is None:
            label_names = list(map(str, getattr(y, "columns", [f"y{j}" for j in range(labels.shape[1])])))
        if len(label_names) != labels.shape[1]:
            raise ValueError(f"label_names has {len(label_names)} names, but there are {labels.shape[1]} labels.")
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        preparation = Preparation()
        features = preparation.fit_transform(checked)  # not with the labels: a column that decides one is a finding
        table = checked.set_axis(checked.columns.astype(str), axis="columns") if is_frame else checked
        rows = Observations.of(features, labels, preparation, label_names, groups).with_table(table)
        columns = list(map(str, X.columns)) if is_frame else [f"x{i}" for i in range(checked.shape[1])]
        return DecoyTest(rows, int(seed)), columns


def _least(q: Floats, places: ArrayLike, n_columns: int) -> Floats:
    """Each column's least q-value, over the features that come from it; 1 if none does."""
    least = np.ones((n_columns, *q.shape[1:]))
    np.minimum.at(least, np.asarray(places), q)
    return least
