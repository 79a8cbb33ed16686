"""Methods, data sets and noise as a caller names them, checked before any work is done."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import pandas as pd

from trisjfsc.data import PAPER_SETS, DataError, Dataset, fetch, from_arrays, load
from trisjfsc.data.features.scaling import dense
from trisjfsc.evaluation.contender import OWN_GRID, Contender
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import ALL_METHODS
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.model.validation import label_matrix


def contenders_of(methods: Any, grids: Any, *, selecting: bool) -> dict[str, Contender]:
    """See `trisjfsc.benchmark` for the forms of ``methods`` and ``grids``."""
    named = {name: _method(name, method) for name, method in _named(methods, "method").items()}
    grids = dict.fromkeys(named, OWN_GRID) if grids == OWN_GRID else grids or {}
    if not isinstance(grids, Mapping):
        raise DataError(f'Give the grids as {{"RFS": {{"gamma": [0.1, 1]}}}}, or as "{OWN_GRID}".')
    if strangers := [name for name in grids if name not in named]:
        raise DataError(f"There is a grid for {strangers[0]!r}, but the methods are {', '.join(named)}.")
    contenders = {}
    for name, method in named.items():
        contenders[name] = contender = Contender(method, grids.get(name))
        if not (selecting or hasattr(method, "predict")):
            raise DataError(f"{name} predicts nothing. Give top, the numbers of features to keep, to judge its choice.")
        try:
            if contender.grid:
                contender.build(0, contender.candidates(n_labels=1)[0])
        except (TypeError, ValueError) as error:
            raise DataError(f"The grid of {name} must give a list of values for its arguments. {error}") from None
    return contenders


def classifier_of(classifier: Any) -> Contender:
    """What is fitted to the kept features, in any of the forms of a method that predicts."""
    method = _method("The classifier", classifier)
    if not hasattr(method, "predict"):
        raise DataError("The classifier predicts nothing. Give an estimator, such as trisjfsc.MLkNN().")
    return Contender(method)


def sets_of(data: Any) -> dict[str, Dataset]:
    """See `trisjfsc.benchmark` for the forms of ``data``."""
    is_pair = isinstance(data, tuple | list) and len(data) == 2 and hasattr(data[0], "shape")
    return {
        name: _dataset(name, each) for name, each in _named({"data": data} if is_pair else data, "data set").items()
    }


def noises_of(noise: Noise | Iterable[Noise] | Mapping[str, Any] | None) -> list[Noise]:
    """The distinct noises of a list, or of a mapping from each kind to its shares."""
    if isinstance(noise, Mapping):
        pairs = [(kind, share) for kind, shares in noise.items() for share in _listed(shares)]
        noise = [Noise(kind, float(share)) if isinstance(share, Real) else share for kind, share in pairs]
    given = (noise is not None and _listed(noise)) or [CLEAN]
    if not all(isinstance(each, Noise) for each in given):
        raise DataError('Give the noise as {"label": [0, 0.1, 0.2]}, or as a list of trisjfsc.Noise.')
    # Stored jobs are JSON, which takes none of NumPy's narrower numbers.
    return list(dict.fromkeys(Noise(each.kind, float(each.share), float(each.size)).canonical() for each in given))


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]


def _named(entries: Any, what: str) -> dict[str, Any]:
    if isinstance(entries, Mapping):
        pairs = [(str(name), entry) for name, entry in entries.items()]
    else:
        listed = entries if isinstance(entries, list | tuple) else [entries]
        pairs = [(_name(entry), entry) for entry in listed]
    if not pairs:
        raise DataError(f"Give at least one {what}.")
    names = [name for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"Two {what}s are called {repeated[0]}. Give a dict with a name for each.")
    return dict(pairs)


def _name(entry: Any) -> str:
    if isinstance(entry, str | os.PathLike | Dataset):
        return entry.name if isinstance(entry, Dataset) else str(entry)
    return getattr(entry, "__name__", type(entry).__name__)


def _method(name: str, method: Any) -> Any:
    if isinstance(method, str):
        if method not in ALL_METHODS:
            raise DataError(f"There is no method {method!r}. Ours are: {', '.join(ALL_METHODS)}.")
        return ALL_METHODS[method].build(seed=None)
    if isinstance(method, type):
        try:
            return method()
        except TypeError as error:
            raise DataError(f"{name} is a class that needs arguments ({error}). Give an instance of it.") from None
    if not (hasattr(method, "fit") or callable(method)):
        raise DataError(f"{name} is neither an estimator nor a function.")
    return method


def _dataset(name: str, data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, str | os.PathLike):
        return fetch(str(data).lower()) if str(data).lower() in PAPER_SETS else load(data)
    if not (isinstance(data, tuple | list) and len(data) == 2):
        raise DataError(f"{name} is not a data set. Give what trisjfsc.load returns, or a pair (X, Y).")
    X, Y = data
    try:
        features = dense(X)
    except ValueError as error:
        raise DataError(
            f"The features of {name} must be numbers ({error}). Read a table with categories by trisjfsc.load."
        ) from None
    labels, _ = label_matrix(Y, len(features))
    feature_names, label_names = (
        list(map(str, each.columns)) if isinstance(each, pd.DataFrame) else None for each in data
    )
    return from_arrays(features, labels, name=name, feature_names=feature_names, label_names=label_names)
