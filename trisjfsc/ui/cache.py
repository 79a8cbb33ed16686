"""Results cached for all visitors, within a bound on memory.

A key holds the data's fingerprint and every setting that matters, so only a visitor who has the same data
can reach a result. Values are shared between threads: never change one.
"""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from trisjfsc.ui import memory

USUAL_BYTES = 192 * memory.MB
LARGE_RESULTS = 5  # the cache may grow to this many of its largest result: a trial, problem and run must fit together
Value = TypeVar("Value")


class Cache:
    """Drops the results that were used longest ago. An array that several of them share counts once."""

    def __init__(self, usual_bytes: int = USUAL_BYTES, limit: int = memory.LIMIT) -> None:
        self.usual_bytes, self._limit = usual_bytes, limit
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[Any, set[memory.Part], int]] = OrderedDict()  # value, parts, bytes
        self._holders: Counter[memory.Part] = Counter()  # how many entries hold each part
        self._growing: set[Hashable] = set()
        self._computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()  # a lock for each key in work
        self._uploads: WeakKeyDictionary[object, set[memory.Part]] = WeakKeyDictionary()
        self._working_bytes = self.cached_bytes = 0

    def get(self, key: Hashable) -> Any:
        """The result cached under this key, or None."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value) -> Value:
        """Cache a finished result. One above the limit is not kept."""
        parts = memory.parts(value)
        with self._lock:
            self._drop(key)
            self._entries[key] = value, parts, memory.total(parts)
            self.cached_bytes += memory.total(part for part in parts if part not in self._holders)
            self._holders.update(parts)
            self._trim()
        return value

    def get_or_compute(self, key: Hashable, compute: Callable[[], Value], *, grows: bool = False) -> Value:
        """The cached result, computed first if there is none. Visitors who ask at once wait for one computation.

        ``grows``: the result gains members as it is used, so `settle` weighs it again.
        """
        if (value := self.get(key)) is None:
            with self._lock:
                turn = self._computing.setdefault(key, threading.RLock())
            with turn:
                if (value := self.get(key)) is None:
                    value = self.put(key, compute())
        if grows:
            self._growing.add(key)
        return value

    def count_upload(self, holder: object) -> None:
        """Count what a visitor's session holds against the limit, for as long as it lives."""
        parts = memory.parts(holder)
        with self._lock:
            self._uploads[holder] = parts

    @property
    def upload_bytes(self) -> int:
        with self._lock:
            return memory.total(self._upload_parts())

    def settle(self, working_bytes: int) -> None:
        """Weigh again what may have grown, and make room for the running work."""
        while self._growing:
            if (value := self.get(key := self._growing.pop())) is not None:
                self.put(key, value)
        with self._lock:
            self._working_bytes = working_bytes
            self._trim()

    def clear(self) -> None:
        with self._lock:
            for key in list(self._entries):
                self._drop(key)

    def _upload_parts(self) -> set[memory.Part]:
        return set().union(*self._uploads.values())

    def _trim(self) -> None:
        uploads = memory.total(part for part in self._upload_parts() if part not in self._holders)
        room = self._limit - uploads - self._working_bytes
        if self.cached_bytes > self.usual_bytes:
            largest = max(size for *_, size in self._entries.values())
            room = min(room, max(self.usual_bytes, LARGE_RESULTS * largest))
        while self._entries and self.cached_bytes > room:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: Hashable) -> None:
        _, parts, _ = self._entries.pop(key, (None, (), 0))
        for part in parts:
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self.cached_bytes -= part.size


shared = Cache()
get, put, get_or_compute = shared.get, shared.put, shared.get_or_compute
