"""Writing results safely: a check before the work, and a folder that is filled wholly or not at all."""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self, TypeAlias

from filelock import FileLock

from trisjfsc.data.errors import DataError

Inputs: TypeAlias = Iterable[str | os.PathLike[str]]
OPENING_BYTES = 2**20  # holds the heading of the widest table
RUNS = "runs.csv"  # in a folder of results, the file from which the others follow
LOCK = ".trisjfsc.lock"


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
    """Raise DataError unless the file can be written, and is new, empty, or an earlier one of its kind."""
    if not path.parent.is_dir():
        raise DataError(f"{path} cannot be written. Name a file in a folder that exists.")
    check_folder(path.parent, {path.name: kind}, inputs)


def check_folder(folder: Path, kinds: Mapping[str, FileKind], inputs: Inputs = ()) -> None:
    """`check_output` for each of the named files. The folder need not exist yet."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise DataError(f"{nearest} is a file. Name a folder.")
    # Only trying tells: mode bits say nothing of a read-only disk, nor of Windows' access lists.
    probe = nearest / f".{secrets.token_hex(4)}"
    _try_to_open(probe, "xb", f"The folder {nearest.absolute()}")
    probe.unlink()
    inputs = list(inputs)
    for name, kind in kinds.items():
        if (folder / name).exists():
            _check_replaceable(folder / name, kind, inputs)


def write_atomically(path: Path, content: bytes) -> None:
    """Write the whole file or none of it, even if the process is killed."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):  # on a read-only disk, it would hide the first error
            draft.unlink()


def write_folder(folder: Path, files: Mapping[str, bytes], kinds: Mapping[str, FileKind]) -> None:
    """Write all the files of a run or, on any error, none. The folder never holds files of two runs.

    Those files of another run that get no successor move to a folder ``earlier-N``. So do all of them, if the process
    is killed halfway.
    """
    check_folder(folder, {})
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK), _new_folder(folder, ".drafts") as drafts, _new_folder(folder, "earlier") as earlier:
        check_folder(folder, {name: kinds[name] for name in files})
        old = [name for name, kind in kinds.items() if (folder / name).is_file() and kind.recognises(folder / name)]
        if RUNS in old and (folder / RUNS).read_bytes() == files[RUNS]:  # the same runs, saved with other figures
            old = [name for name in old if name in files]
        try:
            for name, content in files.items():
                write_atomically(drafts / name, content)
            leaving = [(folder / name, earlier / name) for name in old]
            _move_all([*leaving, *((drafts / name, folder / name) for name in files)])
        except OSError as error:
            raise OSError(error.errno, f"{error.strerror}, so nothing was saved", str(folder)) from error
        finally:
            for name in files:
                (drafts / name).unlink(missing_ok=True)
        for name in files:
            (earlier / name).unlink(missing_ok=True)


def _check_replaceable(path: Path, kind: FileKind, inputs: Inputs) -> None:
    if not path.is_file():
        raise DataError(f"{path} cannot be written. Name a file in a folder that exists.")
    if any(os.path.exists(file) and path.samefile(file) for file in inputs):
        raise DataError(f"{path} is also an input, and would be overwritten. Write to another place.")
    _try_to_open(path, "r+b", str(path))  # on Windows, a file that a spreadsheet has open cannot be replaced
    if path.stat().st_size and not kind.recognises(path):
        raise DataError(f"{path} is not {kind.title}, and would be overwritten. Move it, or write to another place.")


def _try_to_open(path: Path, mode: str, shown: str) -> None:
    try:
        path.open(mode).close()
    except OSError as error:
        raise DataError(f"{shown} cannot be written to ({error.strerror}). Write to another place.") from None


@contextmanager
def _new_folder(parent: Path, stem: str) -> Iterator[Path]:
    """It is removed afterwards, if it is empty."""
    folder = next(path for number in count(1) if not (path := parent / f"{stem}-{number}").exists())
    folder.mkdir()
    try:
        yield folder
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """Rename each file, or on an error put all of them back."""
    with ExitStack() as undo:
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
