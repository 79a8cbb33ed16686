"""Frozen dataclasses as JSON values and back, checked against their annotations."""

import math
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

_annotations = cache(get_type_hints)


def to_plain(value: Any) -> Any:
    """Fields that hold their default are left out. A class may have a ``to_plain`` and ``from_plain`` of its own."""
    if hasattr(value, "to_plain"):
        return value.to_plain()
    if is_dataclass(value):
        return {
            each.name: to_plain(held) for each in fields(value) if (held := getattr(value, each.name)) != each.default
        }
    return list(map(to_plain, value)) if isinstance(value, tuple) else value


def from_plain(kind: Any, value: Any) -> Any:
    """Raises TypeError, KeyError or ValueError if the value is not of this kind."""
    arguments = get_args(kind)
    if hasattr(kind, "from_plain"):
        return kind.from_plain(value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**{name: from_plain(_annotations(kind)[name], held) for name, held in value.items()})
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return tuple(from_plain(*pair) for pair in zip(kinds, value, strict=True))
    if get_origin(kind) is UnionType:
        for option in arguments:
            with suppress(TypeError):
                return from_plain(option, value)
    if kind is str and isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half of a letter
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is Any or (type(value) is kind and kind is not float):
        return value
    raise TypeError(f"{str(value)[:40]!r} is of the wrong type")
