"""A model that scores rows as they stand in a file."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import clone

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.auto.calibration import Calibration, HeldOut
from trisjfsc.auto.estimator import NO_CHANCES
from trisjfsc.data import DataError, Dataset, Preparation, Schema
from trisjfsc.data.arrays import Floats, Ints, Matrix
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.progress import Progress, Step
from trisjfsc.data.schema.notes import unlearnable_labels
from trisjfsc.data.schema.roles import naming_column
from trisjfsc.data.spelling import counted, distinct_names, listing, quoted
from trisjfsc.metrics import Scores
from trisjfsc.model import TriSJFSC
from trisjfsc.prediction.blend import Blend
from trisjfsc.prediction.card import Card, Margins, Outcomes
from trisjfsc.prediction.folds import LEAST_GROUPS, card_groups, one_step, outcomes, plain_features
from trisjfsc.prediction.random_features import without_rows
from trisjfsc.tuning.pipelines import fit_with_groups
from trisjfsc.tuning.splits import enough_folds

PREDICTIONS_FILE = FileKind.opening_with("a table of predictions", r'row[^,]*,.* score"?[,\r\n]')


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted estimator with all that it needs to score rows as they stand in a file. `Model.fit` makes one.

    New rows' columns are matched by name: extra ones are ignored, and a missing one is named. An unseen category
    or a sentinel counts as missing, with a warning. Rows read with another unit or decimal mark are refused.

    Chances come from held-out scores, by a rising curve that all labels share and each shifts and stretches. Each
    label's cut maximises the expected macro F1 plus three times micro F1. A `TriSJFSC` keeps its threshold of 0.5,
    and gets its chances from the card's folds.

    Attributes:
        estimator: The fit. `fit` puts random features in place of a kernel's training rows.
        preparation: What turns rows into its features.
        label_names: The c labels, in the order of all outputs.
        id_column: It is copied into the table of predictions, where new rows have it.
        blend: What joins the estimator's scores on a table with text, or None.
        calibration: What turns scores into chances. None in a model file of version 1 or 2.
        cuts: (c,) the chance from which each label is predicted. Where it is None, the estimator's threshold decides.
        card: How well it predicts each label. None in those files too, and with fewer than ten groups of rows.
    """

    estimator: TriSJFSC | AutoTriSJFSC
    preparation: Preparation
    label_names: list[str]
    id_column: str | None = None
    blend: Blend | None = None
    calibration: Calibration | None = None
    cuts: Floats | None = None
    card: Card | None = None

    def __repr__(self) -> str:
        sizes = f"{counted(self.estimator.n_features_in_, 'feature')}, {counted(len(self.label_names), 'label')}"
        return f"<Model: {type(self.estimator).__name__} on {sizes}>"

    @classmethod
    def fit(
        cls,
        data: Dataset,
        estimator: TriSJFSC | AutoTriSJFSC | None = None,
        *,
        card: bool = True,
        progress: Progress | None = None,
    ) -> Self:
        """Prepare the labelled rows of the data, and fit a copy of the estimator to them.

        Args:
            data: What `load` gives. Rows without any known label are left out.
            estimator: By default `AutoTriSJFSC`.
            card: Whether to measure the model, which takes up to five more fits. A `TriSJFSC`'s chances need those.
            progress: Called with the share that is done.
        """
        estimator = AutoTriSJFSC() if estimator is None else estimator
        if warning := unlearnable_labels(data.Y, data.label_names):
            warnings.warn(warning, UnlearnableLabelWarning, stacklevel=2)
        labelled = ~np.isnan(data.Y).all(axis=1)
        data = data.take(labelled) if labelled.any() and not labelled.all() else data
        with one_step(progress, Step(0, f"Fitting to {counted(len(data.Y), 'row')}.")):
            model, X, held_out = cls._fitted(data, estimator)
            model = replace(model, estimator=without_rows(model.estimator))
        if not card or (groups := card_groups(X, data.groups, held_out)).max() + 1 < LEAST_GROUPS:
            return model
        folds = enough_folds(groups, np.random.default_rng(getattr(estimator, "random_state", 0)))
        found = outcomes(data, groups, folds, partial(cls._on_fold, estimator), progress)
        if held_out is None:
            return model._calibrated_on(found, len(data.Y))
        rows = held_out.weights > 0
        final = Margins(data.Y[rows], groups[rows], model._margins(held_out.scores[rows]))
        return replace(model, card=Card.of(model.label_names, np.asarray(model.cuts), found, len(data.Y), final))

    @classmethod
    def of(cls, data: Dataset, fitted: TriSJFSC | AutoTriSJFSC, preparation: Preparation) -> Self:
        """The model of an estimator that was fitted to the data's prepared rows.

        It has no blend and no card, and a kernel keeps its training rows until the model is saved.
        """
        model = cls(fitted, preparation, list(data.label_names), naming_column(data.roles))
        is_auto = isinstance(fitted, AutoTriSJFSC)
        return replace(model, calibration=fitted.calibration_, cuts=fitted.cuts_) if is_auto else model

    @classmethod
    def _fitted(cls, data: Dataset, estimator: TriSJFSC | AutoTriSJFSC) -> tuple[Self, Matrix, HeldOut | None]:
        """The model, the prepared rows, and their held-out scores if the fit has any."""
        preparation = Preparation()
        X = preparation.fit_transform(data.frame)
        fitted = fit_with_groups(clone(estimator), X, data.Y, data.groups)
        model = cls.of(data, fitted, preparation)
        if not isinstance(fitted, AutoTriSJFSC):
            return model, X, None
        if not preparation.encoding_.vocabularies:
            return model, X, fitted.held_out_
        blend, held_out = Blend.fit(preparation.encoding_, data.frame, X, fitted.held_out_, fitted.random_state)
        calibration, cuts = held_out.calibrated()
        return replace(model, blend=blend, calibration=calibration, cuts=cuts), X, held_out

    @classmethod
    def _on_fold(
        cls, estimator: TriSJFSC | AutoTriSJFSC, train: Dataset, new: Dataset
    ) -> tuple[Matrix, Matrix, Floats, Floats]:
        model, X, _ = cls._fitted(train, estimator)
        scores = model._scores(new.frame, prepared := model.preparation.transform(new.frame))
        margins = scores if model.calibration is None else model._margins(scores)
        plain = partial(plain_features, encoding=model.preparation.encoding_)
        return plain(X), plain(prepared), np.asarray(scores), np.asarray(margins)

    def _calibrated_on(self, found: Outcomes, n_rows: int) -> Self:
        """With chances and a card from the folds. TriSJFSC keeps its threshold, so these chances decide no tag."""
        calibration = Calibration.fit(found.Y, found.scores, np.ones(len(found.Y)))
        cuts = calibration.chances(np.full((1, len(self.label_names)), self.estimator.threshold))[0]
        model = replace(self, calibration=calibration, cuts=cuts)
        found = replace(found, margins=model._margins(found.scores))
        return replace(model, card=Card.of(self.label_names, cuts, found, n_rows))

    @property
    def schema(self) -> Schema | None:
        """How the training file was read: `load` reads a later file with labels by it. None in a file of version 1."""
        return self.preparation.schema_

    @property
    def reading(self) -> Schema | None:
        """The schema of the features alone. Read new files with ``read_frame(*files, like=model.reading)``."""
        return self.schema and self.schema.of_features()

    def with_cuts(self, cuts: Mapping[str, float]) -> Self:
        """The same model with other cuts: for some labels by name, the chance from which each is predicted."""
        if self.cuts is None:
            raise DataError(NO_CHANCES)
        for name, cut in cuts.items():
            if name not in self.label_names:
                raise DataError(f"There is no label {quoted(name)}. The labels are {listing(self.label_names)}.")
            if not 0 <= cut <= 1:
                raise DataError(f"The cut of {quoted(name)} is a chance from 0 to 1, not {cut}.")
        pairs = zip(self.label_names, self.cuts, strict=True)
        return replace(self, cuts=np.array([cuts.get(name, cut) for name, cut in pairs], dtype=float))

    def decision_function(self, rows: pd.DataFrame) -> Floats:
        """Scores (n, c) of rows whose columns are matched by name."""
        scores = self._scores(rows, self.preparation.transform(rows))
        if self.calibration is None or self.cuts is None:
            return scores
        return Scores.of(scores, self.calibration.scores_at(self.cuts))

    def predict_proba(self, rows: pd.DataFrame) -> Floats:
        """The chance (n, c) of each label, calibrated on rows that the fit had not seen."""
        return self._chances(self.decision_function(rows))

    def predict(self, rows: pd.DataFrame) -> Ints:
        """(n, c) 1 where a label's chance reaches its cut."""
        return self._tags(self.decision_function(rows))

    def predictions(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A table of the predicted labels, their scores and chances, each row's place here from 1, and its ID."""
        scores = self.decision_function(rows)
        blocks = {"": self._tags(scores), " score": np.asarray(scores)}
        if self.calibration is not None:
            blocks[" chance"] = self._chances(scores)
        ids = [self.id_column] if self.id_column is not None and self.id_column in rows else []
        names = [*(name + ending for ending in blocks for name in self.label_names), "row", *ids]
        columns = [
            *(column for block in blocks.values() for column in block.T),
            np.arange(1, len(rows) + 1),
            *(rows[name].to_numpy() for name in ids),
        ]
        named = list(zip(distinct_names(names), columns, strict=True))
        first = len(blocks) * len(self.label_names)
        return pd.DataFrame(dict(named[first:] + named[:first]))

    def _scores(self, rows: pd.DataFrame, X: Matrix) -> Floats:
        scores = self.estimator.label_scores(X)
        return self.blend.scores(scores, self.preparation.encoding_, rows, X) if self.blend else scores

    def _chances(self, scores: Floats) -> Floats:
        if self.calibration is None:
            raise DataError(NO_CHANCES)
        return self.calibration.chances(scores)

    def _tags(self, scores: Floats) -> Ints:
        if self.cuts is None:
            return (scores >= self.estimator.threshold).astype(int)
        return (self._chances(scores) >= self.cuts).astype(int)

    def _margins(self, scores: Floats) -> Floats:
        return logit(self._chances(scores)) - logit(self.cuts)
