"""A model that scores rows as they stand in a file."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data import Dataset, Preparation, Schema
from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.schema.notes import unlearnable_labels
from trisjfsc.data.schema.roles import naming_column
from trisjfsc.data.spelling import counted, distinct_names
from trisjfsc.model import TriSJFSC
from trisjfsc.prediction.random_features import without_rows
from trisjfsc.tuning.pipelines import fit_with_groups

PREDICTIONS_FILE = FileKind.opening_with("a table of predictions", r'row[^,]*,.* score"?[,\r\n]')


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted estimator with all that it needs to score rows as they stand in a file."""

    estimator: TriSJFSC | AutoTriSJFSC
    preparation: Preparation
    label_names: list[str]
    id_column: str | None = None  # copied into the table of predictions, where new rows have it

    def __repr__(self) -> str:
        sizes = f"{counted(self.estimator.n_features_in_, 'feature')}, {counted(len(self.label_names), 'label')}"
        return f"<Model: {type(self.estimator).__name__} on {sizes}>"

    @classmethod
    def fit(cls, data: Dataset, estimator: TriSJFSC | AutoTriSJFSC) -> Self:
        """Prepare all rows of the data, and fit a copy of the estimator to them."""
        if warning := unlearnable_labels(data.Y, data.label_names):
            warnings.warn(warning, UnlearnableLabelWarning, stacklevel=2)
        preparation = Preparation()
        fitted = fit_with_groups(clone(estimator), preparation.fit_transform(data.frame), data.Y, data.groups)
        return cls.of(data, fitted, preparation)

    @classmethod
    def of(cls, data: Dataset, fitted: TriSJFSC | AutoTriSJFSC, preparation: Preparation) -> Self:
        """The model of an estimator that was fitted to the data's prepared rows."""
        return cls(without_rows(fitted), preparation, list(data.label_names), naming_column(data.roles))

    @property
    def schema(self) -> Schema | None:
        """How the training file was read. None in a model file of version 1."""
        return self.preparation.schema_

    @property
    def reading(self) -> Schema | None:
        """The schema of the features alone. Read new files with ``read_frame(*files, like=model.reading)``."""
        return self.schema and self.schema.of_features()

    def decision_function(self, rows: pd.DataFrame) -> Floats:
        """Scores (n, c) of rows whose columns are matched by name."""
        return self.estimator.label_scores(self.preparation.transform(rows))

    def predict(self, rows: pd.DataFrame) -> Ints:
        return (self.decision_function(rows) >= self.estimator.threshold).astype(int)

    def predictions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A table of each row's number and ID, its predicted labels, and their scores."""
        scores = self.decision_function(rows)
        ids = [self.id_column] if self.id_column is not None and self.id_column in rows else []
        names = [*self.label_names, *(f"{name} score" for name in self.label_names), "row", *ids]
        columns = [
            *(scores >= self.estimator.threshold).astype(int).T,
            *scores.T,
            np.arange(1, len(rows) + 1),
            *(rows[name].to_numpy() for name in ids),
        ]
        named = list(zip(distinct_names(names), columns, strict=True))
        first = 2 * len(self.label_names)
        return pd.DataFrame(dict(named[first:] + named[:first]))
