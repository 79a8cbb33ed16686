"""How far the reading has come, for whoever waits. The readers need no argument for it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from trisjfsc.data.progress import Progress, Step

EVERY = 5_000
ROWS_READ = "{} rows so far."
Item = TypeVar("Item")
_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def steps_told_to(progress: Progress | None) -> Iterator[None]:
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


def tell(step: str, share: float = 0.0) -> None:
    if listener := _listener.get():
        listener(Step(share, step))


def counting(items: Iterable[Item], step: str) -> Iterator[Item]:
    """The items. Now and then the step is told, with their count in place of its braces."""
    for count, item in enumerate(items, start=1):
        if not count % EVERY:
            tell(step.format(f"{count:,}"))
        yield item
