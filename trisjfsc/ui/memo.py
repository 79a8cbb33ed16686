"""Results kept for all visitors, within a bound on memory.

A key holds the data's fingerprint and every setting that matters, so only a visitor who has the same data
can reach a result. Values are shared between threads: never change one.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

MAX_BYTES = 768 * 2**20
Value = TypeVar("Value")


def weight(value: object) -> int:
    """Roughly the bytes that a result holds. Its parts may refer to each other, and count once."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray):
            total += part.nbytes
        elif isinstance(part, pd.DataFrame | pd.Series):
            total += 8 * part.size
        else:
            total += sys.getsizeof(part)
            waiting += _parts(part)
    return total


def _parts(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.values())
    return [] if callable(value) else list(getattr(value, "__dict__", {}).values())


_results: LRUCache[Hashable, Any] = LRUCache(MAX_BYTES, getsizeof=weight)
_lock = threading.Lock()


def recall(key: Hashable) -> Any:
    """The result kept under this key, or None."""
    with _lock:
        return _results.get(key)


def keep(key: Hashable, value: Value) -> Value:
    """Keep a finished result, or weigh one again that has grown. One above the bound is not kept."""
    with _lock, suppress(ValueError):
        _results[key] = value
    return value


def remember(key: Hashable, compute: Callable[[], Value]) -> Value:
    """The kept result, computed first if there is none."""
    value = recall(key)
    return keep(key, compute()) if value is None else value
