"""Files as bytes: read and unpacked within the limits, and packed again as they were."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import IO, TypeAlias

from trisjfsc.data import limits
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.base import Input
from trisjfsc.data.formats.registry import FORMATS
from trisjfsc.data.formats.zips import ZIP_ERRORS, with_zip_members
from trisjfsc.data.source import Source

STREAMS: dict[bytes, ModuleType] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
ARCHIVE_ERRORS = (*ZIP_ERRORS, lzma.LZMAError, tarfile.TarError, zlib.error)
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


def repacked(file: Source, contents: Mapping[Source, bytes]) -> bytes:
    """A file as it was given, with the new contents of the unpacked files that it is or holds."""
    if not _is_packed(file):
        return contents.get(file, file.content)
    if codec := _stream_codec(file.content):
        inner = Source(_unpacked_name(file.name), codec.decompress(file.content))
        new = repacked(inner, contents)
        pack = partial(gzip.compress, mtime=0) if codec is gzip else codec.compress
        return file.content if new == inner.content else pack(new)

    def member(name: str, content: bytes) -> bytes:
        return content if NOT_DATA.search(name) else repacked(Source(member_name(name), content), contents)

    return (with_zip_members if file.content.startswith(b"PK") else _with_tar_members)(file.content, member)


def _is_packed(source: Source) -> bool:
    """Whether it is an archive. Some formats are zipped too, but are read whole."""
    content = source.content
    is_archive = content.startswith((*STREAMS, b"PK\x03\x04", b"PK\x05\x06")) or content[257:262] == b"ustar"
    return is_archive and not any(each.recognises(Input(source)) for each in FORMATS if not each.is_text)


def _stream_codec(content: bytes) -> ModuleType | None:
    """The module that packs a single file in this way, if any does."""
    return next((codec for start, codec in STREAMS.items() if content.startswith(start)), None)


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
    if not _is_packed(source):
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
    if codec := _stream_codec(source.content):
        yield allowance.read(_unpacked_name(source.name), codec.open(packed))
    elif source.content.startswith(b"PK"):
        with zipfile.ZipFile(packed) as archive:
            names = set(archive.namelist())
            if names & {"word/document.xml", "ppt/presentation.xml"} or b"opendocument.text" in source.content[:100]:
                raise DataError(f"{source.name} is a document, not a table. Give a CSV file or a workbook.")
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


def _with_tar_members(content: bytes, member: Callable[[str, bytes], bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as old, tarfile.open(fileobj=buffer, mode="w") as new:
        limits.check_bytes("The archive", sum(entry.size for entry in old))
        for entry in old:
            if entry.isfile() and (stream := old.extractfile(entry)):
                written = member(entry.name, stream.read())
                entry.size = len(written)
                new.addfile(entry, io.BytesIO(written))
            else:
                new.addfile(entry)
    return buffer.getvalue()


def _unpacked_name(name: str) -> str:
    return re.sub(r"\.(gz|gzip|bz2|xz)$", "", name, flags=re.IGNORECASE)


def member_name(path: str) -> str:
    """With its folder, which may be all that tells train/data.csv from test/data.csv."""
    return "/".join(PurePosixPath(path).parts[-2:])
