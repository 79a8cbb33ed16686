"""What the server's objects weigh, and how much it may hold.

`TRISJFSC_MEMORY_MB` bounds cached results, uploads and running work together. By default it is half of the machine's
memory, or of the container's limit if that is less.

- Cached results get 192 MB, or five times the largest of them. Text counts at its real size, and a shared array once.
  They give way to uploads and running work.
- Uploads count, but are never dropped while their visitor is there.
- When all visitors have gone, the cache is emptied and the workers end.
"""

import gc
import os
import sys
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil
import streamlit as st

MB = 2**20
LIMIT_VARIABLE = "TRISJFSC_MEMORY_MB"
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))  # v2, v1
OWN_PART_BYTES = 2_000  # smaller members are summed, as it hardly matters if they are shared
_CODE = (type, ModuleType, BuiltinFunctionType, FrameType)  # not counted
_TABLES = (pd.DataFrame, pd.Series, pd.Index)
_table_sizes: dict[int, int] = {}  # by id


def _limit() -> int:
    with suppress(FileNotFoundError):  # reading the secrets puts them in the environment; Streamlit does so too late
        st.secrets.get(LIMIT_VARIABLE)
    text = os.environ.get(LIMIT_VARIABLE) or "0"
    if not text.isdecimal():
        raise SystemExit(f"{LIMIT_VARIABLE} must be a whole number of megabytes, such as 1500, not {text!r}.")
    return int(text) * MB or _available_bytes() // 2


def _available_bytes() -> int:
    """The machine's memory, or the container's if that is less."""
    sizes = [psutil.virtual_memory().total]
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max"
            sizes.append(int(file.read_bytes()))
    return min(sizes)


LIMIT = _limit()


class Part(NamedTuple):
    owner: int  # the id of the object that holds the bytes
    size: int


def parts(value: object) -> set[Part]:
    """The bytes that a value holds, by their owner, so that what two values share can count once."""
    large, small, seen, waiting = set(), 0, set(), [value]
    while waiting:
        member = waiting.pop()
        if type(member) is float:  # the commonest by far, in a run's records
            small += member.__sizeof__()
            continue
        if id(member) in seen or isinstance(member, _CODE):
            continue
        seen.add(id(member))
        size, members = _own_size_and_members(member)
        waiting += members
        if size < OWN_PART_BYTES:
            small += size
        else:
            large.add(Part(id(member), size))
    return large | {Part(id(value), small)}


def total(parts: Iterable[Part]) -> int:
    return sum(part.size for part in parts)


def size_in_bytes(value: object) -> int:
    return total(parts(value))


def _own_size_and_members(value: object) -> tuple[int, list[object]]:
    if isinstance(value, _TABLES):
        return _table_size(value), []
    if isinstance(value, np.ndarray):
        if isinstance(value.base, np.ndarray | bytes):  # a view keeps its whole base alive
            return 0, [value.base]
        return value.nbytes + (sum(map(sys.getsizeof, value.flat)) if value.dtype == object else 0), []
    if isinstance(value, FunctionType):  # its globals belong to the program
        return 0, list(value.__closure__ or ())
    return sys.getsizeof(value), gc.get_referents(value)


def _table_size(table: pd.DataFrame | pd.Series | pd.Index) -> int:
    """Weighed once, since that is slow, and every task holds its data's table."""
    if id(table) not in _table_sizes:
        _table_sizes[id(table)] = int(np.sum(table.memory_usage(deep=True)))
        weakref.finalize(table, _table_sizes.pop, id(table), None)
    return _table_sizes[id(table)]


def in_words(size: float) -> str:
    return f"{size / 1024 / MB:.1f} GB" if size >= 1000 * MB else f"{size / MB:.0f} MB"
