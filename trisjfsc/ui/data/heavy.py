"""Work on a data set or its files: at once if they are small, and otherwise through the queue."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from trisjfsc.data import Dataset, Source
from trisjfsc.data.dataset import digest
from trisjfsc.ui import cache
from trisjfsc.ui.progress import computed

LIGHT_BYTES = 1_000_000
PACKING = 20  # how many times its size a binary file may well hold
LIGHT_CELLS = 500_000
Result = TypeVar("Result")


def from_files(key: Hashable, sources: Sequence[Source], work: Callable[[], Result]) -> Result:
    """``key`` says what is done with the files."""
    if sum(len(each.content) * (PACKING if b"\0" in each.content[:1000] else 1) for each in sources) <= LIGHT_BYTES:
        return work()
    files = tuple((each.name, digest(each.content)) for each in sources)
    return computed((key, files), "Reading.", work)


def from_data(key: Hashable, data: Dataset, title: str, work: Callable[..., Result], *arguments: Any) -> Result:
    """``work(*arguments)``, cached. ``key`` says what is done with the data."""
    key = key, data.fingerprint
    if len(data.Y) * (data.X.shape[1] + data.Y.shape[1]) <= LIGHT_CELLS:
        return cache.get_or_compute(key, lambda: work(*arguments))
    return computed(key, title, work, *arguments)
