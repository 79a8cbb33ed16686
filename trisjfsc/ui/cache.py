"""Results cached for all visitors, within a bound on memory.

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


def size_in_bytes(value: object) -> int:
    """Roughly the bytes that a result holds. Its members may refer to each other, and count once."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        member = waiting.pop()
        if id(member) in seen:
            continue
        seen.add(id(member))
        if isinstance(member, np.ndarray):
            total += member.nbytes
        elif isinstance(member, pd.DataFrame | pd.Series):
            total += 8 * member.size
        else:
            total += sys.getsizeof(member)
            waiting += _members(member)
    return total


def _members(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.values())
    return [] if callable(value) else list(getattr(value, "__dict__", {}).values())


_results: LRUCache[Hashable, Any] = LRUCache(MAX_BYTES, getsizeof=size_in_bytes)
_lock = threading.Lock()


def get(key: Hashable) -> Any:
    """The result cached under this key, or None."""
    with _lock:
        return _results.get(key)


def put(key: Hashable, value: Value) -> Value:
    """Cache a finished result, or measure one again that has grown. One above the bound is not cached."""
    with _lock, suppress(ValueError):
        _results[key] = value
    return value


def get_or_compute(key: Hashable, compute: Callable[[], Value]) -> Value:
    """The cached result, computed first if there is none."""
    value = get(key)
    return put(key, compute()) if value is None else value
