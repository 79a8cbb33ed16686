"""A whole data set with noise in it, for work that has no held-out rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset, Preparation
from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.dataset import assemble, digest
from trisjfsc.data.features.scaling import dense
from trisjfsc.data.features.words import affordable_words
from trisjfsc.data.schema.roles import FEATURE_ROLES, LABEL, NUMBER, TAGS
from trisjfsc.data.spelling import distinct_names
from trisjfsc.evaluation.noise import Noise, noisy_features, noisy_labels


@dataclass(frozen=True, eq=False)
class NoisedRows:
    X: Floats  # prepared
    Y: Floats
    feature_noised: Bools
    label_noised: Bools
    preparation: Preparation
    wild: Bools  # (n, d) the cells that held sentinels or wild values, and now hold their feature's mean


def noised_rows(data: Dataset, noise: Noise, seed: int) -> NoisedRows:
    """Prepare all rows, then add the noise."""
    preparation = Preparation(max_words=affordable_words(len(data.Y)))
    X, feature_noised = noisy_features(dense(preparation.fit_transform(data.frame)), noise, seed)
    Y, label_noised = noisy_labels(data.Y, noise, seed)
    wild = np.zeros(X.shape, dtype=bool)
    if preparation.wild_values_ is not None:
        wild[preparation.wild_values_.cells(preparation.encoding_.encode(data.frame))] = True
    return NoisedRows(X, Y, feature_noised, label_noised, preparation, wild)


def noised_dataset(data: Dataset, noise: Noise, seed: int) -> Dataset:
    """The data with noise, in its own units. Feature noise turns categories and words into their features."""
    rows = noised_rows(data, noise, seed)
    if not rows.feature_noised.any():
        return data.with_labels(rows.Y)
    # A sample of a data set has other words than ``data.X``.
    preparation = rows.preparation
    added = (rows.X - dense(preparation.transform(data.frame))) * preparation.span_
    X = dense(preparation.encoding_.encode(data.frame)) + np.where(rows.wild, 0, added)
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
