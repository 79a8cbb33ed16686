"""The file of a model: a zip archive of JSON and of NumPy `.npy` arrays of 64-bit floats.

It holds no pickle and no training row, nor Ŷ, suspicions or the solver's history. One that is damaged, newer, or
unpacks to more than 500 MB is refused.

## Version 3

| In `model.json` | Holds |
|---|---|
| `format`, `version` | `"trisjfsc model"` and `3` |
| `labels`, `id_column` | The labels' names; the ID column's name, or null |
| `preparation` | See below |
| `wild` | Whether the array `wild` is there |
| `linear` | The arguments of the `TriSJFSC` |
| `auto` | Only for `AutoTriSJFSC`: its `parameters`, and its `choices`, among them `refit` and `gamma` |
| `blend` | Only with text: the estimator's `share`, and the `views`, each with its `column`, `kind` and `terms` |
| `card` | Only if it was measured: each label's `verdicts`, `n_rows`, `n_held_out` and `n_groups` |

`preparation` has `columns`, with their `categories`, `answers`, `vocabularies` (`words`, `idf`) and `encoders` (`kind`,
`name`, `revision`, `sha256`, `width`); each feature's `fill`, `low` and `span`; `wild`, laid out as the array; the
training file's `schema`, as JSON text; `label_copies`; and `from_array`.

| Array | Shape | Holds |
|---|---|---|
| `W`, `M`, `b` | d × c, d × c, c | The TriS-JFSC fit |
| `min`, `range` | d | The estimator's own scaling, unless `scale` is false |
| `wild` | 8 × d | The estimator's own rule for wild values; see below |
| `coef`, `intercept` | p × c or d × c, c | The refit of `AutoTriSJFSC` |
| `bounds` | 2 × d | For a kernel refit: the least and greatest value of each feature, with 0 between them |
| `chances` | (1 + 2k) × c | The cuts; k knots of the scores; the log-odds at each |
| `auto_chances` | (1 + 2k) × c | The same for `AutoTriSJFSC` alone |
| `view_0`, `idf_0`, … | terms × c, terms | Each view's weights and IDF; embeddings have only weights |
| `blend_intercept` | c | What the blend adds |
| `card_cuts`, `card_totals` | c, 4 × c | The `own_cuts` and `totals` of the `Card` |
| `card_counts`, `card_final` | 4 × 100 × c, 5 × 99 × c | Its `counts` and `final_counts` |

The rows of `wild` are the lower and upper limit for any value, the same for sentinels, the mean that replaces
sentinels, the two knees past which values are tamed, and the bulk's range.

## To score a row

Encode it, tame it, fill its missing cells and sentinels, and take x = ((row − low) / span − min) / range, with the
array `wild` applied between the two scalings. TriS-JFSC's scores are x(W + M) + b. Those of `AutoTriSJFSC` are φ·coef +
intercept, where φ is x itself or, for a kernel refit, the p features of `prediction/random_features.py`. A blend
multiplies the scores by `share`, and adds `blend_intercept` and each view's TF-IDF row times its weights. The log-odds
are interpolated between the knots.

## Versions 1 and 2

They score as they always did. They have no chances and no card: one `threshold`, among the `choices`, cuts all of
`AutoTriSJFSC`'s scores. A kernel refit has `landmarks` (m × d) in place of `bounds`, and φ is exp(−gamma·‖x − l‖₁) over
the landmarks l. Those are training rows. Saving such a model again writes random features, which moves its scores a
little.

Version 2 has only the first five rows of `wild`, and every wild value becomes the mean. In place of `schema` it has the
`choices` of `load` and each feature column's `reading`. These become a schema without labels, which serves `read_frame`
but not `load`. Version 1 has neither, nor `wild`, and its `preparation` holds only `columns`, `categories`, `fill`,
`low` and `span`.
"""

import io
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.auto.calibration import Calibration
from trisjfsc.data import DataError, Preparation
from trisjfsc.data.arrays import Floats
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.features.grams import SPLITTERS, Grams
from trisjfsc.data.features.wild_values import WildValues
from trisjfsc.data.migrations import migrated_model
from trisjfsc.data.outputs import FileKind, write_atomically
from trisjfsc.data.schema.plain_data import from_plain
from trisjfsc.label_noise.scorers.designs import KernelPredictor, Predictor
from trisjfsc.model import TriSJFSC
from trisjfsc.prediction.blend import EMBEDDINGS, Blend, View
from trisjfsc.prediction.card import CUTS, VERDICTS, Card
from trisjfsc.prediction.model import Model
from trisjfsc.prediction.random_features import RandomFeatures, without_rows

FORMAT, VERSION = "trisjfsc model", 3
SUFFIX = ".trisjfsc"
MAX_BYTES = 500_000_000  # unpacked
_HEADER = "model.json"
_CARD_SIZES = ("n_rows", "n_held_out", "n_groups")
_DAMAGE = (
    *(AttributeError, BadZipFile, EOFError, IndexError, KeyError, MemoryError, OSError, OverflowError),
    *(RuntimeError, TypeError, ValueError, zlib.error),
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


def model_bytes(model: Model) -> bytes:
    """The content of the model's file."""
    estimator = without_rows(model.estimator)
    if type(estimator) not in (TriSJFSC, AutoTriSJFSC):
        raise TypeError(f"Only TriSJFSC and AutoTriSJFSC can be saved, not {type(estimator).__name__}.")
    linear = estimator.linear_model_ if isinstance(estimator, AutoTriSJFSC) else estimator
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "labels": model.label_names,
        "id_column": model.id_column,
        "preparation": model.preparation.to_dict(),
        "linear": linear.get_params(),
        "wild": estimator.wild_values_ is not None,
    }
    arrays: dict[str, Any] = {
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
        arrays |= {"coef": refit.coef, "intercept": refit.intercept, "bounds": getattr(refit, "bounds", None)}
        arrays["auto_chances"] = _chances_array(estimator.calibration_, estimator.cuts_)
    arrays["chances"] = _chances_array(model.calibration, model.cuts)
    if blend := model.blend:
        views = [{"column": v.column, "kind": v.kind, "terms": v.grams and v.grams.terms} for v in blend.views]
        header["blend"], arrays["blend_intercept"] = {"share": blend.share, "views": views}, blend.intercept
        for number, view in enumerate(blend.views):
            arrays |= {f"view_{number}": view.coef, f"idf_{number}": view.grams and view.grams.idf}
    if card := model.card:
        header["card"] = {name: getattr(card, name) for name in ("verdicts", *_CARD_SIZES)}
        arrays |= {"card_cuts": card.own_cuts, "card_totals": card.totals, "card_counts": card.counts}
        arrays["card_final"] = card.final_counts
    buffer = io.BytesIO()
    stored: dict[str, Any] = {name: np.asarray(a, "<f8") for name, a in arrays.items() if a is not None}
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
    header = migrated_model(header)
    preparation, labels = Preparation.from_dict(header["preparation"]), list(map(str, header["labels"]))
    id_column = None if header["id_column"] is None else str(header["id_column"])
    estimator = _estimator(archive, header, len(preparation.low_), len(labels))
    blend = _blend(archive, header["blend"], preparation.encoding_, len(labels)) if "blend" in header else None
    calibration, cuts = _chances(archive, "chances", len(labels))
    if calibration is None and ("blend" in header or "card" in header):
        raise ValueError("the chances are lacking")
    card = _card(archive, header["card"], labels) if "card" in header else None
    return Model(estimator, preparation, labels, id_column, blend, calibration, cuts, card)


def _chances_array(calibration: Calibration | None, cuts: Floats | None) -> Floats | None:
    return None if calibration is None else np.vstack([np.asarray(cuts), calibration.knots, calibration.log_odds])


def _chances(archive: ZipFile, name: str, c: int) -> tuple[Calibration | None, Any]:
    """The calibration and the cuts, if the file has them."""
    if f"{name}.npy" not in archive.namelist():
        return None, None
    array = _array(archive, name, -1, c)
    if len(array) < 5 or not ((array[0] >= 0) & (array[0] <= 1)).all():
        raise ValueError("impossible cuts")
    return Calibration(*np.split(array[1:], 2)), array[0]


def _blend(archive: ZipFile, header: Mapping[str, Any], encoding: Encoding, c: int) -> Blend:
    views = []
    for number, view in enumerate(header["views"]):
        grams, width = None, int(encoding.is_embedding.sum())
        if view["kind"] != EMBEDDINGS:
            terms = list(map(str, view["terms"]))
            if view["kind"] not in SPLITTERS or view["column"] not in encoding.columns or len(set(terms)) < len(terms):
                raise ValueError("an impossible view")
            grams, width = Grams(view["kind"], terms, _array(archive, f"idf_{number}", len(terms))), len(terms)
        views.append(View(str(view["column"]), grams, _array(archive, f"view_{number}", width, c)))
    return Blend(from_plain(float, header["share"]), views, _array(archive, "blend_intercept", c))


def _card(archive: ZipFile, header: Mapping[str, Any], labels: list[str]) -> Card:
    verdicts, c = list(header["verdicts"]), len(labels)
    if len(verdicts) != c or not set(verdicts) <= set(VERDICTS):
        raise ValueError("impossible verdicts")
    n_rows, n_held_out, n_groups = (int(header[name]) for name in _CARD_SIZES)
    cuts, totals = _array(archive, "card_cuts", c), _array(archive, "card_totals", 4, c)
    counts, final = _array(archive, "card_counts", 4, len(CUTS) + 1, c), _array(archive, "card_final", 5, len(CUTS), c)
    return Card(labels, verdicts, n_rows, n_held_out, n_groups, cuts, totals, counts, final)


def _estimator(archive: ZipFile, header: Mapping[str, Any], d: int, c: int) -> TriSJFSC | AutoTriSJFSC:
    linear = TriSJFSC(**header["linear"])
    linear.shared_coef_, linear.specific_coef_ = _array(archive, "W", d, c), _array(archive, "M", d, c)
    linear.coef_, linear.intercept_ = (linear.shared_coef_ + linear.specific_coef_).T, _array(archive, "b", c)
    estimator = _auto(archive, header["auto"], linear) if "auto" in header else linear
    for fitted in (linear, estimator):
        fitted.n_features_in_, fitted.classes_ = d, np.arange(max(c, 2))  # a single label has two classes
        fitted.feature_min_ = fitted.feature_range_ = fitted.wild_values_ = None
    if estimator.scale:
        estimator.feature_min_, estimator.feature_range_ = (_array(archive, name, d) for name in ("min", "range"))
        if not (estimator.feature_range_ > 0).all():
            raise ValueError("an empty range")
        if header.get("wild"):
            estimator.wild_values_ = WildValues.from_array(_array(archive, "wild", -1, d))
    return estimator


def _auto(archive: ZipFile, header: Mapping[str, Any], linear: TriSJFSC) -> AutoTriSJFSC:
    (d, c), choices = linear.shared_coef_.shape, dict(header["choices"])
    auto, gamma = AutoTriSJFSC(**header["parameters"]), float(choices["gamma"])
    if not 0 <= gamma < np.inf:
        raise ValueError("an impossible kernel")
    auto.calibration_, auto.cuts_ = _chances(archive, "auto_chances", c)
    if auto.calibration_ is None:
        auto.threshold_ = from_plain(float, choices["threshold"])
    else:
        auto.threshold_ = auto.calibration_.scores_at(auto.cuts_)
    intercept = _array(archive, "intercept", c)
    if choices["refit"] != "kernel":
        auto.predictor_ = Predictor(_array(archive, "coef", d, c), intercept)
    elif "landmarks.npy" in archive.namelist():  # versions 1 and 2
        landmarks = _array(archive, "landmarks", -1, d)
        auto.predictor_ = KernelPredictor(_array(archive, "coef", len(landmarks), c), intercept, landmarks, gamma)
    else:
        coef = _array(archive, "coef", -1, c).astype(np.float32)
        auto.predictor_ = RandomFeatures(coef, intercept, gamma, _array(archive, "bounds", 2, d))
    auto.linear_model_, auto.choices_ = linear, choices
    return auto


def _array(archive: ZipFile, name: str, *shape: int) -> Floats:
    """A stored array of finite numbers with this shape, in which −1 is any length."""
    array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    fits = all(wanted in (-1, found) for wanted, found in zip(shape, array.shape, strict=True))
    if not (fits and array.dtype == "<f8" and np.isfinite(array).all()):
        raise ValueError(f"{name} does not fit")
    return array
