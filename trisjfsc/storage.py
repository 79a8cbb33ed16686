"""Models that score new files, and their file format, which docs/model-files.md describes."""

import io
import json
import os
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Self
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from sklearn.base import clone

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.auto.refit import Predictor
from trisjfsc.data import Choices, DataError, Dataset, Preparation
from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.errors import UnlearnableLabelWarning
from trisjfsc.data.export import write_atomically
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.reading import Reading
from trisjfsc.data.scaling import dense
from trisjfsc.data.schema.notes import unlearnable_labels
from trisjfsc.data.schema.roles import ID
from trisjfsc.data.spelling import counted, distinct_names
from trisjfsc.data.wild_values import WildValues
from trisjfsc.model import TriSJFSC
from trisjfsc.tuning.pipelines import fit_with_groups

FORMAT, VERSION = "trisjfsc model", 2
SUFFIX = ".trisjfsc"
MAX_BYTES = 500_000_000  # unpacked
_HEADER = "model.json"
_DAMAGE = (
    *(AttributeError, BadZipFile, EOFError, IndexError, KeyError, MemoryError, OSError, OverflowError),
    *(RuntimeError, TypeError, ValueError, zlib.error),
)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted estimator with all that it needs to score rows as they stand in a file."""

    estimator: TriSJFSC | AutoTriSJFSC
    preparation: Preparation
    label_names: list[str]
    id_column: str | None = None  # copied into the table of predictions, where new rows have it
    choices: Choices = field(default_factory=Choices)  # the arguments with which the training file was read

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
        id_column = next((name for name, role in data.roles.items() if role == ID), None)
        return cls(fitted, preparation, list(data.label_names), id_column, data.choices)

    @property
    def reading(self) -> Reading | None:
        """How the training file was read. Read new files with ``read_frame(*files, like=model.reading)``."""
        return self.preparation.reading_

    @property
    def n_stored_rows(self) -> int:
        """How many training rows the model holds, and so its file."""
        if isinstance(self.estimator, TriSJFSC) or self.estimator.predictor_.landmarks is None:
            return 0
        return int(self.estimator.predictor_.landmarks.shape[0])

    def decision_function(self, rows: pd.DataFrame) -> Floats:
        """Scores (n, c) of rows whose columns are matched by name."""
        return self.estimator.decision_function(self.preparation.transform(rows))

    def predict(self, rows: pd.DataFrame) -> Ints:
        return self.estimator.predict(self.preparation.transform(rows))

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


def stored_rows_notice(model: Model) -> str:
    """What to know before sharing the model's file."""
    if not model.n_stored_rows:
        return "The file holds weights, and the names of columns, categories and words, but no training rows."
    return (
        f"This is a kernel model: its file contains the features of {model.n_stored_rows:,} training rows. "
        "Share it only where you would share the data."
    )


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model file. If that fails part-way, a file that was there stays as it was."""
    write_atomically(Path(path), model_bytes(model))


def load_model(file: str | os.PathLike[str] | BinaryIO) -> Model:
    """Read a model file. Raises DataError if it is damaged, or newer than this release."""
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return load_model(opened)
    name = Path(path).name if isinstance(path := getattr(file, "name", None), str) else "The model file"
    try:
        with ZipFile(file) as archive:
            return _read(archive, name)
    except DataError:
        raise
    except _DAMAGE as error:
        raise DataError(
            f"{name} is damaged, or is not a trisjfsc model. Copy it again, or make a new one with trisjfsc fit."
        ) from error


def _is_model(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return json.loads(archive.read(_HEADER))["format"] == FORMAT
    except _DAMAGE:
        return False


MODEL_FILE = FileKind("a trisjfsc model", _is_model)
PREDICTIONS_FILE = FileKind.opening_with("a table of predictions", r'row[^,]*,.* score"?[,\r\n]')


def model_bytes(model: Model) -> bytes:
    """The content of the model's file."""
    estimator = model.estimator
    if type(estimator) not in (TriSJFSC, AutoTriSJFSC):
        raise TypeError(f"Only TriSJFSC and AutoTriSJFSC can be saved, not {type(estimator).__name__}.")
    linear = estimator.linear_model_ if isinstance(estimator, AutoTriSJFSC) else estimator
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "labels": model.label_names,
        "id_column": model.id_column,
        "choices": model.choices.arguments(),
        "preparation": model.preparation.to_dict(),
        "linear": linear.get_params(),
        "wild": estimator.wild_values_ is not None,
    }
    arrays = {
        "W": linear.shared_coef_,
        "M": linear.specific_coef_,
        "b": linear.intercept_,
        "min": estimator.feature_min_,
        "range": estimator.feature_range_,
        "wild": None if estimator.wild_values_ is None else estimator.wild_values_.to_array(),
    }
    if isinstance(estimator, AutoTriSJFSC):
        refit = estimator.predictor_
        header["auto"] = {"parameters": estimator.get_params(), "choices": estimator.choices_}
        arrays |= {"coef": refit.coef, "intercept": refit.intercept, "landmarks": refit.landmarks}
    buffer = io.BytesIO()
    stored: dict[str, Any] = {name: dense(a).astype("<f8") for name, a in arrays.items() if a is not None}
    np.savez_compressed(buffer, **stored)
    with ZipFile(buffer, "a") as archive:
        archive.writestr(_HEADER, json.dumps(header, default=np.generic.item))
    return buffer.getvalue()


def _read(archive: ZipFile, name: str) -> Model:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise DataError(f"{name} unpacks to more than {MAX_BYTES // 10**6} MB, which is the limit for a model.")
    header = json.loads(archive.read(_HEADER))
    if header["format"] != FORMAT or header["version"] < 1:
        raise ValueError("another format")
    if header["version"] > VERSION:
        raise DataError(
            f"{name} has format version {header['version']}, which is newer than this release's, {VERSION}. "
            "Upgrade trisjfsc to open it."
        )
    preparation, labels = Preparation.from_dict(header["preparation"]), list(map(str, header["labels"]))
    id_column = None if header["id_column"] is None else str(header["id_column"])
    estimator = _estimator(archive, header, len(preparation.low_), len(labels))
    return Model(estimator, preparation, labels, id_column, Choices.of(**header.get("choices", {})))


def _estimator(archive: ZipFile, header: Mapping[str, Any], d: int, c: int) -> TriSJFSC | AutoTriSJFSC:
    linear = TriSJFSC(**header["linear"])
    linear.shared_coef_, linear.specific_coef_ = _array(archive, "W", d, c), _array(archive, "M", d, c)
    linear.coef_, linear.intercept_ = linear.shared_coef_ + linear.specific_coef_, _array(archive, "b", c)
    estimator = _auto(archive, header["auto"], linear) if "auto" in header else linear
    for fitted in (linear, estimator):
        fitted.n_features_in_, fitted.classes_ = d, np.arange(max(c, 2))  # a single label has two classes
        fitted.feature_min_ = fitted.feature_range_ = fitted.wild_values_ = None
    if estimator.scale:
        estimator.feature_min_, estimator.feature_range_ = (_array(archive, name, d) for name in ("min", "range"))
        if not (estimator.feature_range_ > 0).all():
            raise ValueError("an empty range")
        if header.get("wild"):
            estimator.wild_values_ = WildValues.from_array(_array(archive, "wild", 5, d))
    return estimator


def _auto(archive: ZipFile, header: Mapping[str, Any], linear: TriSJFSC) -> AutoTriSJFSC:
    (d, c), choices = linear.coef_.shape, dict(header["choices"])
    landmarks = _array(archive, "landmarks", -1, d) if choices["refit"] == "kernel" else None
    coef = _array(archive, "coef", d if landmarks is None else len(landmarks), c)
    gamma, threshold = float(choices["gamma"]), float(choices["threshold"])
    if not (0 <= gamma < np.inf and 0 <= threshold <= 1):
        raise ValueError("impossible choices")
    auto = AutoTriSJFSC(**header["parameters"])
    auto.predictor_ = Predictor(coef, _array(archive, "intercept", c), landmarks, gamma)
    auto.linear_model_, auto.choices_, auto.threshold_ = linear, choices, threshold
    return auto


def _array(archive: ZipFile, name: str, *shape: int) -> Floats:
    """A stored array of finite numbers with this shape, in which −1 is any length."""
    array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    fits = all(wanted in (-1, found) for wanted, found in zip(shape, array.shape, strict=True))
    if not (fits and array.dtype == "<f8" and np.isfinite(array).all()):
        raise ValueError(f"{name} does not fit")
    return array
