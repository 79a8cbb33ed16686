"""The check that comes before any file is written: it replaces no input, and no file of another kind."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from trisjfsc.data.errors import DataError
from trisjfsc.data.export import write_atomically

Inputs: TypeAlias = Iterable[str | os.PathLike[str]]
OPENING_BYTES = 2**20  # holds the heading of the widest table


@dataclass(frozen=True)
class FileKind:
    """A kind of file that we write. It is told by content: a user's data can have any name."""

    title: str  # completes "it is not …"
    recognises: Callable[[Path], bool]

    @classmethod
    def opening_with(cls, title: str, pattern: str) -> Self:
        """The files whose text starts with a match of a regular expression."""

        def recognises(path: Path) -> bool:
            with path.open("rb") as file:
                return bool(re.match(pattern, file.read(OPENING_BYTES).decode("utf-8-sig", errors="replace")))

        return cls(title, recognises)

    @classmethod
    def table(cls, title: str, *first_columns: str) -> Self:
        """The CSV files whose heading starts with these columns."""
        return cls.opening_with(title, re.escape(",".join(first_columns)) + r"[,\r\n]")


def check_output(path: Path, kind: FileKind, inputs: Inputs = ()) -> None:
    """Raise DataError unless the file is new, empty, or an earlier one of its kind."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise DataError(f"{path} cannot be written. Name a file in a folder that exists.")
    if not path.exists():
        return
    if any(os.path.exists(file) and path.samefile(file) for file in inputs):
        raise DataError(f"{path} is also an input, and would be overwritten. Write to another place.")
    if path.stat().st_size and not kind.recognises(path):
        raise DataError(f"{path} is not {kind.title}, and would be overwritten. Move it, or write to another place.")


def check_folder(folder: Path, kinds: Mapping[str, FileKind], inputs: Inputs = ()) -> None:
    """`check_output` for each of the named files. The folder need not exist yet."""
    if folder.exists() and not folder.is_dir():
        raise DataError(f"{folder} is a file. Name a folder.")
    inputs = list(inputs)
    for name, kind in kinds.items() if folder.exists() else ():
        check_output(folder / name, kind, inputs)


def write_folder(folder: Path, files: Mapping[str, bytes], kinds: Mapping[str, FileKind]) -> None:
    """Write all the files or, if one would replace a file of another kind, none."""
    check_folder(folder, {name: kinds[name] for name in files})
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)
