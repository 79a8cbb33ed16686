"""A whole data set with noise in it, for work that has no held-out rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset, Preparation
from trisjfsc.data.arrays import Bools, Floats, Matrix
from trisjfsc.data.dataset import assemble, digest
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.words import affordable_words
from trisjfsc.data.schema.roles import FEATURE_ROLES, LABEL, NUMBER, TAGS
from trisjfsc.data.spelling import distinct_names
from trisjfsc.evaluation.noise import Noise, noisy_features, noisy_labels


@dataclass(frozen=True, eq=False)
class PreparedRows:
    """All rows of a data set, prepared and then noised."""

    X: Matrix
    Y: Floats
    preparation: Preparation

    @classmethod
    def of(cls, data: Dataset, noise: Noise, seed: int) -> Self:
        """Without feature noise words stay sparse, so that none need be left out."""
        on_features = noise.feature_part().share > 0
        preparation = Preparation(max_words=affordable_words(len(data.Y))) if on_features else Preparation()
        X = preparation.fit_transform(data.frame)
        if on_features:
            X = noisy_features(dense(X), noise, seed)[0]
        return cls(X, noisy_labels(data.Y, noise, seed)[0], preparation)


def feature_noised_rows(n_rows: int, noise: Noise, seed: int) -> Bools:
    """(n,) the rows whose features get the noise. They do not depend on the features."""
    return noisy_features(np.zeros((n_rows, 1)), noise, seed)[1]


def noised_dataset(data: Dataset, noise: Noise, seed: int) -> Dataset:
    """The data with noise, in its own units. Feature noise turns categories and words into their features."""
    if not feature_noised_rows(len(data.Y), noise, seed).any():
        return data.with_labels(noisy_labels(data.Y, noise, seed)[0])
    rows = PreparedRows.of(data, noise, seed)
    preparation = rows.preparation
    encoded = preparation.encoding_.encode(data.frame)  # a sample of a data set has other words than ``data.X``
    added = (rows.X - dense(preparation.transform(data.frame))) * preparation.span_
    if preparation.wild_values_ is not None:  # sentinels and wild values stay as they are
        added[preparation.wild_values_.cells(encoded)] = 0
    X = dense(encoded) + added
    aside = {name: role for name, role in data.roles.items() if role not in (*FEATURE_ROLES, LABEL, TAGS)}
    names = distinct_names([*aside, *preparation.encoding_.feature_names, *data.label_names])
    roles = [*aside.values(), *[NUMBER] * X.shape[1], *[LABEL] * rows.Y.shape[1]]
    parts = data.frame[list(aside)].reset_index(drop=True), pd.DataFrame(X), pd.DataFrame(rows.Y)
    return assemble(
        data.name,
        pd.concat(parts, axis="columns").set_axis(names, axis="columns"),
        rows.Y,
        names[-rows.Y.shape[1] :],
        dict(zip(names, roles, strict=True)),
        fingerprint=digest(data.fingerprint, X, rows.Y),
    )
