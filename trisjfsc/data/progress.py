"""How any long work tells how far it has come: it calls one function with the share that is done."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeAlias

from tqdm import tqdm

Progress: TypeAlias = Callable[[float], object]  # gets a share from 0 to 1, and may raise to stop the work


class Step(float):
    """A share that prints as words on the present step. Where the whole is not known, the share is 0."""

    text: str

    def __new__(cls, share: float, text: str = "") -> Self:
        step = super().__new__(cls, share)
        step.text = text
        return step

    def __str__(self) -> str:
        return self.text


def step_text(share: float | None) -> str:
    """The words that came with a share, if any did."""
    return share.text if isinstance(share, Step) else ""


@contextmanager
def progress_bar(shown: bool | None = None) -> Iterator[Progress]:
    """A bar on the standard error stream; by default, only if that is a terminal."""
    hidden = None if shown is None else not shown
    with tqdm(total=1, bar_format="{desc} {bar} {elapsed}", miniters=0, leave=False, disable=hidden) as bar:

        def show(share: float) -> None:
            bar.set_description_str(step_text(share) or f"{share:.0%}", refresh=False)
            bar.update(share - bar.n)

        yield show
