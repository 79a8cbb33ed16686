"""One split of a data set, prepared and noised: the input of every run."""

import warnings
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from sklearn.base import BaseEstimator

from trisjfsc.data import Dataset, Preparation
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.words import affordable_words
from trisjfsc.data.schema.notes import unlearnable_labels
from trisjfsc.data.spelling import counted
from trisjfsc.data.twins import split_groups
from trisjfsc.evaluation.headline import headline_metric
from trisjfsc.evaluation.noise import Noise, noisy_features, noisy_labels
from trisjfsc.metrics import evaluate
from trisjfsc.tuning.pipelines import fit_with_groups, scores_and_predictions, takes_unknown_labels
from trisjfsc.tuning.splits import grouped_split, split_rows

Subset = Literal["validation", "test", "all"]
HALVES: tuple[Subset, ...] = ("validation", "test")
CLEAN = Noise()


@dataclass(frozen=True, eq=False, repr=False)
class Trial:
    """Training rows with their noise, and clean held-out rows, both scaled as learned on the former.

    Attributes:
        X_train: (n, d) the training features, with the noise.
        Y_train: (n, c) their labels, with the noise.
        Y_given: (n, c) the training labels before the noise.
        X_test: (m, d) the held-out features.
        Y_test: (m, c) their labels.
        train_rows: (n,) the training rows' places in the data set.
        test_rows: (m,) those of the held-out rows.
        feature_noised: (n,) whether a training row's features got noise.
        label_noised: (n,) whether its labels were changed.
        headline: The key of the metric that sums up a fit on this data set.
        groups: A number for each row of the data set, which twins and rows of one key share; None if all are alone.
    """

    X_train: Floats
    Y_train: Floats
    Y_given: Floats
    X_test: Floats
    Y_test: Floats
    train_rows: Ints
    test_rows: Ints
    feature_noised: Bools
    label_noised: Bools
    feature_names: list[str]
    label_names: list[str]
    preparation: Preparation
    seed: int
    headline: str
    groups: Ints | None = None

    def __repr__(self) -> str:
        rows = (
            f"{len(self.Y_train):,} training rows, {(self.feature_noised | self.label_noised).sum():,} of them noised"
        )
        columns = f"{counted(len(self.feature_names), 'feature')}, {counted(len(self.label_names), 'label')}"
        return f"<Trial: {rows}, {len(self.Y_test):,} held out; {columns}; seed {self.seed}>"

    @property
    def train_groups(self) -> Ints | None:
        """(n,) the ``groups`` of the training rows, for `tune` and for `AutoTriSJFSC`."""
        return None if self.groups is None else self.groups[self.train_rows]

    @property
    def warning(self) -> str:
        """A sentence that names the labels with no positive among the training rows, or ""."""
        return unlearnable_labels(self.Y_given, self.label_names)

    def with_noise(self, noise: Noise) -> Self:
        """This clean trial, with noise in its training rows."""
        X, feature_noised = noisy_features(self.X_train, noise, self.seed)
        Y, label_noised = noisy_labels(self.Y_given, noise, self.seed)
        return replace(self, X_train=X, Y_train=Y, feature_noised=feature_noised, label_noised=label_noised)

    def held_out(self, part: Subset = "all") -> tuple[Floats, Floats]:
        """Features and labels of the held-out rows, or of one half of them.

        Whoever moves sliders by eye is tuning, so pages show the validation half and keep the test half back.
        """
        rows = slice(None) if part == "all" else self.half(part)
        return self.X_test[rows], self.Y_test[rows]

    def half(self, part: Subset) -> Ints:
        """The places, among the held-out rows, of the validation or the test half."""
        if part not in HALVES:
            raise ValueError(f"part must be one of {', '.join(HALVES)} or all, not {part!r}.")
        groups = self.test_rows if self.groups is None else self.groups[self.test_rows]
        validation, test = grouped_split(groups, self.seed, train_share=0.5)
        return validation if part == "validation" else test

    def fit(self, estimator: BaseEstimator) -> BaseEstimator:
        """The estimator, fitted to the training rows. Unknown labels count as absent if it cannot leave them out."""
        Y = self.Y_train if takes_unknown_labels(estimator) else np.nan_to_num(self.Y_train)
        return fit_with_groups(estimator, self.X_train, Y, self.train_groups)

    def score(self, fitted: BaseEstimator, part: Subset = "all") -> dict[str, float]:
        """Every metric on held-out rows, of a method, pipeline or scikit-learn classifier fitted to ``X_train``."""
        X, Y = self.held_out(part)
        return evaluate(Y, *scores_and_predictions(fitted, X))


def make_trial(data: Dataset, noise: Noise = CLEAN, seed: int = 0, split: str = "random") -> Trial:
    """Split, prepare on the training rows, then add the noise. Fit the result with ``scale=False``.

    Args:
        data: The data set. Two thirds of its rows are for training; twins and rows of one group stay on one side.
        noise: What is done to the training rows. The held-out rows stay clean.
        seed: Draws the split and the noise.
        split: "random", "stratified" by label, or "file": the first file trains, and the later ones are held out.
    """
    groups = split_groups(data.X, data.groups)
    trial = prepared_trial(data, *split_rows(data, seed, split, groups), groups, seed)
    if trial.warning:
        warnings.warn(trial.warning, UnlearnableLabelWarning, stacklevel=2)
    return trial.with_noise(noise)


def prepared_trial(data: Dataset, train: Ints, test: Ints, groups: Ints, seed: int) -> Trial:
    """The clean trial with these training and held-out rows."""
    preparation = Preparation(max_words=affordable_words(len(data.Y)))
    X_train = dense(preparation.fit_transform(data.frame.iloc[train]))
    untouched = np.zeros(len(train), dtype=bool)
    return Trial(
        X_train=X_train,
        Y_train=data.Y[train],
        Y_given=data.Y[train],
        X_test=dense(preparation.transform(data.frame.iloc[test])),
        Y_test=data.Y[test],
        train_rows=train,
        test_rows=test,
        feature_noised=untouched,
        label_noised=untouched,
        feature_names=list(preparation.get_feature_names_out()),
        label_names=list(data.label_names),
        preparation=preparation,
        seed=seed,
        headline=headline_metric(data.Y),
        groups=groups if groups.max() + 1 < len(groups) else None,
    )
