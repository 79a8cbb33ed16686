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
    """Roughly the bytes that a result holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return 8 * value.size
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(weight, list(value.values())))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(weight, value))
    return sys.getsizeof(value) if callable(value) or not hasattr(value, "__dict__") else weight(vars(value))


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
