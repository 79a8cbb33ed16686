"""A benchmark's methods, noise, grids and data sets, from the words of a command line."""

import ast
import re
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from trisjfsc.cli.user_code import Importer
from trisjfsc.data import DataError
from trisjfsc.data.table import UNMARKED, part_kind
from trisjfsc.evaluation.measurement import described_error
from trisjfsc.evaluation.noise import Noise


def methods(words: Sequence[str]) -> dict[str, Any]:
    """Each from ``module:name``, ``file.py:name`` or the name of one of ours, with ``title=`` in front if wanted."""
    importer = Importer()
    found = dict(_method(word, importer) for word in dict.fromkeys(words))
    if len(found) < len(set(words)):
        raise DataError("Two methods have one name. Give each its own, as in Mine=module:name.")
    return found


def noises(words: Sequence[str]) -> list[Noise]:
    """From words such as ``label:0,0.1,20%``."""
    found = []
    for word in words:
        kind, _, shares = word.partition(":")
        try:
            numbers = [float(each[:-1]) / 100 if each.endswith("%") else float(each) for each in shares.split(",")]
            found += [Noise(kind, share) for share in numbers]
        except ValueError as error:
            raise DataError(f"{word!r} is not a noise such as label:0,0.1,0.2 ({error})") from None
    return found


def grids(words: Sequence[str]) -> dict[str, dict[str, list[Any]]]:
    """From words such as ``RFS:gamma=0.1,1``."""
    found: dict[str, dict[str, list[Any]]] = {}
    for word in words:
        if not (match := re.fullmatch(r"(.+):(\w+)=(.+)", word)):
            raise DataError(f"{word!r} is not a grid such as RFS:gamma=0.1,1,10.")
        found.setdefault(match[1], {})[match[2]] = [_value(text.strip()) for text in match[3].split(",")]
    return found


def files_by_set(files: Sequence[str]) -> dict[str, list[str]]:
    """Files are one data set if their paths differ only in their endings, or in words such as train and test."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for file in files:
        path = Path(file)
        stem = re.sub(r"(\.[A-Za-z]\w*){1,2}$", "", path.name)
        names = [
            re.sub(r"[^\W_]+", _unless_a_part, name).strip("-_. ") for name in (*path.resolve().parent.parts, stem)
        ]
        groups.setdefault(tuple(filter(None, names)), []).append(file)
    # Label names in XML often have a name of their own, and make no data set.
    alone = [key for key, group in groups.items() if all(file.lower().endswith(".xml") for file in group)]
    if len(groups) - len(alone) == 1:
        groups = {next(key for key in groups if key not in alone): list(files)}
    names = [key[-1] if key else "data" for key in groups]
    return {
        name if names.count(name) == 1 else group[0]: group for name, group in zip(names, groups.values(), strict=True)
    }


def _method(text: str, importer: Importer) -> tuple[str, Any]:
    title, _, source = text.rpartition("=")
    where, colon, name = source.rpartition(":")
    if not colon:
        return title or source, source
    try:
        return title or name, reduce(getattr, name.split("."), importer.module(where))
    except (Exception, SystemExit) as error:
        raise DataError(f"{source} could not be imported. {described_error(error)}") from None


def _unless_a_part(word: re.Match[str]) -> str:
    return word[0] if part_kind(word[0]) == UNMARKED else ""


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (SyntaxError, TypeError, ValueError):
        return text
