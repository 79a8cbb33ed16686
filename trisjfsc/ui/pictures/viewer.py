"""Some rows' pictures and patches, through the queue: the server decodes no upload, and never loads torch."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.pictures.album import Album
from trisjfsc.data.pictures.decoding import pictures_in
from trisjfsc.data.pictures.maps import Patches, picture_column
from trisjfsc.data.spelling import as_text
from trisjfsc.figures.frames.pictures import picture_url
from trisjfsc.ui import cache
from trisjfsc.ui.progress import PendingError, polled
from trisjfsc.ui.work.queue import uses_encoder

POLL_SECONDS = 0.3


class Viewer:
    """For a script that asks again and again. Until the work is done, `urls` and `patches` raise PendingError."""

    def __init__(self, data: Dataset) -> None:
        self.column, self._album = picture_column(data.roles), data.album or Album()
        self._fingerprint, self._cells = data.fingerprint, data.frame[self.column]
        self._begun: tuple[Hashable, Callable[[], Any]] | None = None

    def names(self, rows: Sequence[int]) -> list[str]:
        return as_text(self._cells.iloc[rows]).tolist()

    def urls(self, rows: Sequence[int]) -> list[str]:
        return self._polled(_urls, rows)

    def patches(self, rows: Sequence[int]) -> Patches:
        return self._polled(_patches, rows)

    def _polled(self, work: Callable[[Album, pd.Series], Any], rows: Sequence[int]) -> Any:
        names, until = self.names(rows), time.monotonic() + POLL_SECONDS
        key = work.__name__, self._fingerprint, *names
        if (cached := cache.get(key)) is not None:
            return cached
        if self._begun and self._begun[0] != key:  # to give it up would end its worker, and the encoder in that
            with suppress(DataError):
                polled(*self._begun, until)
            self._begun = None
        self._begun = self._begun or (key, partial(work, self._album.only(names), pd.Series(names, name=self.column)))
        result, self._begun = polled(*self._begun, until), None
        return result


def has_pictures(data: Dataset) -> bool:
    return bool(data.album and picture_column(data.roles))


def answered(steps: Callable[[dict[str, Any]], None]) -> dict[str, Any]:
    """What ``steps`` have put into an answer so far. If they cannot go on, its "text" says why."""
    answer: dict[str, Any] = {"finished": True}
    try:
        steps(answer)
    except PendingError as pending:
        answer |= {"finished": False, "text": f"Looking at the pictures… {pending.place}"}
    except DataError as error:
        answer["text"] = f"There is no map. {error.text}"
    return answer


def _urls(album: Album, cells: pd.Series) -> list[str]:
    return list(map(picture_url, pictures_in(album, cells.tolist())))


@uses_encoder
def _patches(album: Album, cells: pd.Series) -> Patches:
    return replace(Patches.of(album, cells), pictures=[])
