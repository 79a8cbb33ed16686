"""The pictures that came with a table. They stay where they are until one is needed."""

import io
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from trisjfsc.data import limits
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.packing import ARCHIVE_ERRORS
from trisjfsc.data.source import Source

ENDING = re.compile(r"\.(jpe?g|jfif|png|webp|gif|bmp|tiff?|hei[cf]|avif)$", re.IGNORECASE)  # not all are decoded
HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX)")


class PictureError(DataError):
    """One picture cannot be used. The text is the cause, to follow its name."""


class Place(NamedTuple):
    holder: Path | Source  # the picture itself, or a zip file
    member: str | None  # in the zip file
    size: int


@dataclass(frozen=True, eq=False)
class Album:
    """Where each picture is, by its name. ``faults`` tell why other names lead to none."""

    places: Mapping[str, Place] = field(default_factory=dict, repr=False)
    faults: Mapping[str, str] = field(default_factory=dict, repr=False)

    @staticmethod
    def of(files: Iterable[Source]) -> "Album":
        return Album({file.name: Place(file, None, len(file.content)) for file in files})

    def __len__(self) -> int:
        return len(self.places)

    def check_limits(self, name: str) -> None:
        limits.check_pictures(name, len(self), sum(place.size for place in self.places.values()))

    def only(self, names: Sequence[str]) -> "Album":
        """These pictures in memory, to be sent to another process without the whole zip file. Raises PictureError."""
        with self.reading() as read:
            return Album.of(Source(name, read(name)) for name in names)

    def stored_patches(self, names: Sequence[str]) -> NDArray[np.float32] | None:
        """The vectors of these pictures' patches, if they need no encoder."""
        return None

    @contextmanager
    def reading(self, most_bytes: int = limits.MAX_PICTURE_BYTES) -> Iterator[Callable[[str], bytes]]:
        """A function from a name to its file's content. It raises PictureError."""
        with ExitStack() as stack:
            archive = cache(lambda holder: stack.enter_context(opened_archive(holder)))

            def read(name: str) -> bytes:
                if name not in self.places:
                    raise PictureError(self.faults.get(name, "missing"))
                holder, member, size = self.places[name]
                if size > most_bytes:
                    raise PictureError(f"past the limit of {most_bytes / 1e6:g} MB")
                try:
                    if member is None:
                        return holder.content if isinstance(holder, Source) else holder.read_bytes()
                    with archive(holder).open(member) as stream:
                        return stream.read(size + 1)
                except (KeyError, *ARCHIVE_ERRORS):
                    raise PictureError("damaged, locked or gone") from None

            yield read


def opened_archive(file: Path | Source) -> ZipFile:
    return ZipFile(io.BytesIO(file.content) if isinstance(file, Source) else file)


def is_picture(name: str) -> bool:
    return bool(ENDING.search(name)) and not HIDDEN.search(name)


def files_in(folder: Path, most_depth: int = 20) -> Iterator[tuple[str, Place]]:
    """The files in a folder and below it, nearest first. Hidden ones, and links that lead out of it, are not."""
    waiting = deque([(root := folder.resolve(), "")])
    while waiting:
        path, prefix = waiting.popleft()
        try:
            with os.scandir(path) as listed:
                entries = sorted(listed, key=lambda entry: entry.name)
            for entry in (entry for entry in entries if not HIDDEN.search(entry.name)):
                name, file = prefix + os.fsencode(entry.name).decode(errors="replace"), Path(entry.path)
                if entry.is_dir(follow_symlinks=False):
                    waiting.extend([(file, f"{name}/")] if prefix.count("/") < most_depth else [])
                elif entry.is_file() and (not entry.is_symlink() or file.resolve().is_relative_to(root)):
                    yield name, Place(file, None, entry.stat().st_size)
        except OSError:
            continue  # its pictures are then told as missing
