"""Files as bytes: read, and unpacked within the limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import IO, TypeAlias

from trisjfsc.data import limits
from trisjfsc.data.errors import DataError
from trisjfsc.data.source import FORMATS, Source

STREAMS: dict[bytes, ModuleType] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
ARCHIVE_ERRORS = (
    *(EOFError, OSError, RuntimeError, ValueError),
    *(lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error),
)
NOT_DATA = re.compile(
    r"(^|/)(\.[^./]|__MACOSX|~\$)|(^|/)(read_?me|thumbs\.db|desktop\.ini)[^/]*$"
    r"|(^|/)(licen[cs]e|copying|citation)(\.\w+|[^/.]*(\.\d+)*(\.txt)?)$"  # but citations.csv is data
    r"|\.(md|pdf|docx?|html?|png|jpe?g|bib|names|py|m|r|ipynb)$",
    re.IGNORECASE,
)
MAX_NESTING = 3


File: TypeAlias = str | os.PathLike[str] | Source


def opened(files: Iterable[File]) -> list[Source]:
    """The files in memory, as they were given."""
    allowance, sources = _Allowance(), []
    for file in files:
        sources.append(source := _opened(file, allowance))
        allowance.count(source.name, len(source.content))
    return sources


def unpacked(files: Iterable[Source]) -> list[Source]:
    """The plain files among, and inside, the given ones."""
    allowance = _Allowance()
    sources = [plain for file in files for plain in _unpack(file, allowance)]
    if not sources:
        raise DataError("There is no data file to read. Give one, or an archive that holds one.")
    return sources


def is_workbook(content: bytes) -> bool:
    return "xl/workbook.xml" in _zip_names(content)


def is_numpy(content: bytes) -> bool:
    names = _zip_names(content)
    return content.startswith(b"\x93NUMPY") or (bool(names) and all(name.endswith(".npy") for name in names))


def is_packed(content: bytes) -> bool:
    """Whether it is an archive. Workbooks and NumPy files are zipped too, but are read whole."""
    is_archive = content.startswith((*STREAMS, b"PK\x03\x04", b"PK\x05\x06")) or content[257:262] == b"ustar"
    return is_archive and not (is_workbook(content) or is_numpy(content))


def stream_codec(content: bytes) -> ModuleType | None:
    """The module that packs a single file in this way, if any does."""
    return next((codec for start, codec in STREAMS.items() if content.startswith(start)), None)


def _zip_names(content: bytes) -> list[str]:
    with suppress(*ARCHIVE_ERRORS):
        return zipfile.ZipFile(io.BytesIO(content)).namelist() if content.startswith(b"PK") else []
    return []


class _Allowance:
    """Counts the plain files and their bytes, and reads no further than the limits."""

    def __init__(self) -> None:
        self.n_bytes = self.n_files = 0

    def read(self, name: str, stream: IO[bytes], declared_size: int = 0) -> Source:
        limits.check_bytes(name, self.n_bytes + declared_size)
        content = io.BytesIO()
        while block := stream.read(1 << 20):
            limits.check_bytes(name, self.n_bytes + content.tell() + len(block))
            content.write(block)
        return Source(name, content.getvalue())

    def count(self, name: str, size: int) -> None:
        self.n_bytes += size
        self.n_files += 1
        limits.check_bytes(name, self.n_bytes)
        if self.n_files > limits.MAX_FILES:
            raise DataError(f"{name}: there are more than {limits.MAX_FILES} files. Give one data set alone.")


def _opened(file: File, allowance: _Allowance) -> Source:
    if isinstance(file, Source):
        return file
    if not isinstance(file, str | os.PathLike):
        raise DataError(f"A {type(file).__name__} cannot be read. Give paths, Sources or DataFrames, one an argument.")
    path = Path(os.path.expanduser(file))  # that of Path raises on a name such as ~draft.csv
    name = os.fsencode(path.name).decode(errors="replace")  # bytes that are no UTF-8 could be written into no report
    try:
        with path.open("rb") as stream:
            return allowance.read(name, stream, path.stat().st_size)
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}. Give the path of a data file.") from None


def _unpack(source: Source, allowance: _Allowance, depth: int = 0) -> Iterator[Source]:
    content = source.content
    if not is_packed(content):
        allowance.count(source.name, len(content))
        yield source
        return
    if depth == MAX_NESTING:
        raise DataError(f"{source.name} is an archive deep inside other archives. Unpack it first.")
    allowance.count(source.name, 0)
    try:
        for member in _members(source, allowance):
            yield from _unpack(member, allowance, depth + 1)
    except DataError:
        raise
    except ARCHIVE_ERRORS as error:
        if source.name.lower().endswith((".xlsx", ".xlsm", ".npz")) or b"[Content_Types].xml" in content[:200]:
            what = "NumPy file" if source.name.lower().endswith(".npz") else "workbook"
            raise DataError(
                f"{source.name} is a {what} that is cut short or damaged. Copy or download it again."
            ) from error
        raise DataError(
            f"{source.name} cannot be unpacked: it is cut short, damaged or locked with a password. "
            "Unpack it yourself, or pack it again."
        ) from error


def _members(source: Source, allowance: _Allowance) -> Iterator[Source]:
    packed = io.BytesIO(source.content)
    if codec := stream_codec(source.content):
        yield allowance.read(unpacked_name(source.name), codec.open(packed))
    elif source.content.startswith(b"PK"):
        with zipfile.ZipFile(packed) as archive:
            names = set(archive.namelist())
            if names & {"word/document.xml", "ppt/presentation.xml"} or b"opendocument.text" in source.content[:100]:
                raise DataError(f"{source.name} is a document, not a table. Give a row for each example, as {FORMATS}.")
            if names & {"[Content_Types].xml", "mimetype"}:
                raise DataError(f"{source.name} is an office file, but not xlsx. Save it as xlsx or CSV.")
            for entry in archive.infolist():
                if not entry.is_dir() and not NOT_DATA.search(entry.filename):
                    yield allowance.read(member_name(entry.filename), archive.open(entry), entry.file_size)
    else:
        with tarfile.open(fileobj=packed, mode="r:") as bundle:
            for item in bundle:
                if item.isfile() and not NOT_DATA.search(item.name) and (stream := bundle.extractfile(item)):
                    yield allowance.read(member_name(item.name), stream, item.size)


def unpacked_name(name: str) -> str:
    return re.sub(r"\.(gz|gzip|bz2|xz)$", "", name, flags=re.IGNORECASE)


def member_name(path: str) -> str:
    """With its folder, which may be all that tells train/data.csv from test/data.csv."""
    return "/".join(PurePosixPath(path).parts[-2:])
