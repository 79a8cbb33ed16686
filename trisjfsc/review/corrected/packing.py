"""Puts changed files back into the archives that they came from."""

import copy
import gzip
import io
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from functools import partial

from trisjfsc.data.formats.sources import NOT_DATA, is_packed, member_name, stream_codec, unpacked_name
from trisjfsc.data.limits import check_bytes
from trisjfsc.data.source import Source


def repacked(file: Source, contents: Mapping[Source, bytes]) -> bytes:
    """A file as it was given, with the new contents of the unpacked files that it is or holds."""
    if not is_packed(file.content):
        return contents.get(file, file.content)
    if codec := stream_codec(file.content):
        inner = Source(unpacked_name(file.name), codec.decompress(file.content))
        new = repacked(inner, contents)
        pack = partial(gzip.compress, mtime=0) if codec is gzip else codec.compress
        return file.content if new == inner.content else pack(new)

    def member(name: str, content: bytes) -> bytes:
        return content if NOT_DATA.search(name) else repacked(Source(member_name(name), content), contents)

    return (with_zip_members if file.content.startswith(b"PK") else _with_tar_members)(file.content, member)


def with_zip_members(content: bytes, member: Callable[[str, bytes], bytes]) -> bytes:
    """The archive with each member passed through a function of its name and content."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        check_bytes("The archive", sum(entry.file_size for entry in old.infolist()))
        new.comment = old.comment
        for entry in old.infolist():
            new.writestr(copy.copy(entry), member(entry.filename, old.read(entry)))
    return buffer.getvalue()


def _with_tar_members(content: bytes, member: Callable[[str, bytes], bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as old, tarfile.open(fileobj=buffer, mode="w") as new:
        check_bytes("The archive", sum(entry.size for entry in old))
        for entry in old:
            if entry.isfile() and (stream := old.extractfile(entry)):
                written = member(entry.name, stream.read())
                entry.size = len(written)
                new.addfile(entry, io.BytesIO(written))
            else:
                new.addfile(entry)
    return buffer.getvalue()
