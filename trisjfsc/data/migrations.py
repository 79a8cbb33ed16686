"""What users stored with earlier releases, turned into today's forms. No other module knows those older forms."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from trisjfsc.data.dataset import Dataset, digest
from trisjfsc.data.errors import DataError
from trisjfsc.data.loading import load
from trisjfsc.data.schema.definition import NUMBERS, VALUES, Column, Nested, Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.proposal.roles import DAY_NUMBERS, ONLY_TEXT, SERIAL_NUMBERS, SEVERAL_ANSWERS
from trisjfsc.data.schema.proposal.types import CODES, FINAL_PERIODS, NA_IS_A_VALUE
from trisjfsc.data.schema.roles import CATEGORY, FEATURE_TAGS, IGNORED, NUMBER, WORDS

# Links. Those of release 0.1 hold the text that a control showed, and not the stable one that it stands for.

_METRICS = {
    "Average precision": "average_precision",
    "Hamming loss": "hamming_loss",
    "Ranking loss": "ranking_loss",
    "One-error": "one_error",
    "Coverage": "coverage",
    "Micro F1": "micro_f1",
    "Macro F1": "macro_f1",
}
_METHODS = {f"{name} (reconstructed)": name for name in ("JFSC", "HNOML", "RLC")}
_PARAMETERS = {
    "Shared sparsity μ₁": "mu1",
    "Specific sparsity μ₂": "mu2",
    "Trust in labels λ₁": "lambda1",
    "Neighbour agreement λ₂": "lambda2",
}

SHOWN_TEXTS: dict[str, dict[str, str]] = {
    "view": {
        "Weight pictures": "pictures",
        "Each label": "labels",
        "Enhanced labels": "enhanced",
        "Replay": "replay",
        "Stability": "stability",
        "Pinned run": "pinned",
        "Take it away": "download",
    },
    "show": {
        "Measures": "measures",
        "Labels": "labels",
        "Co-occurrence": "cooccurrence",
        "A feature by label": "feature",
        "Map of rows": "map",
        "Download": "download",
    },
    "comparison": {"One parameter": "one", "Two parameters": "two", "Features kept": "features", "Methods": "methods"},
    "check": {"Wrong labels": "labels", "Odd features": "features", "Use the model": "model"},
    "lesson": {
        "1. Outliers": "norms",
        "2. Shared or specific": "band",
        "3. Enhanced labels": "enhancement",
        "4. The lower bound": "bound",
        "5. Corrupted features": "features",
        "6. Compressing labels": "compression",
    },
    "model": {"AutoTriSJFSC": "auto", "TriS-JFSC at the sidebar's settings": "trisjfsc", "A saved model": "file"},
    "regressor": {
        "Ridge, one for each target": "each",
        "Random trees, 10 for each target": "trees",
        "Ridge, all targets at once": "joint",
    },
    "metric": _METRICS,
    "colour": _METRICS | {"Selected features": "selected", "Shared features": "shared", "Specific cells": "specific"},
    **dict.fromkeys(["curves", "methods", "selectors"], _METHODS),
    **dict.fromkeys(["across", "up"], _PARAMETERS),
}
_PAGERS = {"features_shown": ("Features ", 18), "labels_shown": ("Labels ", 20)}  # as in "Features 19–36 of 40"


def stable_text(key: str, text: str) -> str:
    """What a link's text is called today."""
    if key in _PAGERS and (first := text.removeprefix(_PAGERS[key][0]).partition("–"))[1] and first[0].isdecimal():
        return str(int(first[0][:9]) // _PAGERS[key][1])
    return SHOWN_TEXTS.get(key, {}).get(text, text)


def migrated_query(query: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Links of the first release name an upload's labels under a key of their own, and have no choices.

    Those without digests are from before the shapes of exports were known, and go on reading their files without.
    Parameters are chosen for one data set: in a link that names none, for the one that was the default then.
    """
    today = {key: [stable_text(key, text) for text in texts] for key, texts in query.items()}
    if today.keys() & {"mu1", "mu2", "lambda1", "lambda2", "pin"}:
        today.setdefault("data", ["demo"])
    if (labels := today.pop("labels", None)) and not today.get("choices"):
        today["choices"] = [f"1:{Edits.of(labels).to_json()}"]
    if any(today.get("file", ())) and not any([*today.get("digest", ()), *today.get("schema", ())]):
        version, _, text = next(iter(today.get("choices", ())), "").partition(":")
        with suppress(DataError):  # a damaged text is reported where it is read
            edits = Edits.from_json(text) if version == "1" else None if version else Edits()
            today |= {"choices": [f"2:{edits.changed(shapes=False).to_json()}"]} if edits else {}
    return today


def released_fingerprint(data: Dataset, unknown_as_absent: bool = False) -> str:
    """The fingerprint that data, as `load` gives it, had before there were schemas. A link's pin holds its start."""
    fingerprint = data.fingerprint  # generated data has kept its own
    if data.provenance is not None:
        reasons = (CODES, FINAL_PERIODS, NA_IS_A_VALUE, DAY_NUMBERS, ONLY_TEXT, SERIAL_NUMBERS, SEVERAL_ANSWERS)
        named = sorted(
            column.name
            for column in data.schema.columns
            if column.role == IGNORED or column.blank_is_value or any(each in column.reason for each in reasons)
        )
        if (edits := replace(data.schema.edits, labels=None, shapes=True)) != Edits():
            named.append(edits.to_json())
        first_row = data.frame.iloc[0].to_json()
        fingerprint = digest(*data.provenance.digests, data.Y, first_row, *data.label_names, *named)
    if unknown_as_absent and np.isnan(data.Y).any():
        return digest(fingerprint, "labels", np.nan_to_num(data.Y))
    return fingerprint


# Model files


def migrated_model(header: dict[str, Any]) -> dict[str, Any]:
    """The header of a model file in today's version. Raises KeyError, TypeError and the like if it is damaged."""
    if header["version"] >= 3:
        return header
    preparation = header["preparation"]
    schema = _schema_of_reading(preparation, header.get("choices", {})) if preparation.get("reading") else None
    return header | {
        "preparation": preparation | {"schema": schema and schema.to_json()},
        "linear": {"row_weights": "equal"} | header["linear"],  # version 1 had no other weights
    }


def _schema_of_reading(preparation: Mapping[str, Any], choices: Mapping[str, Any]) -> Schema:
    """Version 2 holds each feature column's type, decimal mark and unit, but not how the labels were written."""
    reading, categories = json.loads(preparation["reading"]), preparation["categories"]
    roles = dict.fromkeys(preparation.get("answers", ()), FEATURE_TAGS)
    roles |= dict.fromkeys(preparation.get("vocabularies", ()), WORDS)
    columns, vectors, objects = [], [], dict[str, dict[str, None]]()
    for name, (kind, mark, unit, is_ambiguous, *size) in reading["columns"].items():
        if kind == "vectors":
            vectors.append(Nested(name, size=size[0]))
        elif kind == "numbers":
            columns.append(Column(name, NUMBER, NUMBERS, mark, unit, is_ambiguous))
        else:
            values = tuple(filter(None, categories.get(name, ())))
            columns.append(Column(name, roles.get(name, CATEGORY), VALUES, values=values))
        # Every object was opened, so any dot in a name may stand between an object and its key.
        words = name.split(".")[:20]
        for dot, end in combinations(range(1, len(words) + 1), 2):
            objects.setdefault(".".join(words[:dot]), {})[".".join(words[dot:end])] = None
    nested = [Nested(name, tuple(keys)) for name, keys in objects.items() if name not in reading["columns"]]
    return Schema(tuple(columns), nested=(*nested, *vectors), key=reading["key"], edits=Edits.of(**choices))


# Lists of decisions


def as_released(data: Dataset) -> Dataset | None:
    """The same rows as the release read them, when what is proposed today had to be chosen. A list has no schema."""
    if not (data.provenance and data.provenance.files and data.choices.shapes):
        return None
    meanings = {value: meaning for value, meaning in data.label_format.meanings if value}
    edits = data.choices.changed(
        shapes=False, skipped=None, label_values=data.choices.arguments().get("label_values", meanings)
    )
    with suppress(DataError):
        then = load(*data.provenance.files, **edits.arguments(), embed=False)
        return then if np.array_equal(then.row_numbers, data.row_numbers) else None
    return None


def migrated_decision(record: Mapping[str, str]) -> dict[str, str]:
    """A line of a list of decisions in today's version. Version 1 has no schema, and no marks."""
    return {"schema": "", "mark": "", **record}
