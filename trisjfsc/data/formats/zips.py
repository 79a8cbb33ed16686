"""Zip files, as archives, workbooks and NumPy's .npz all are."""

import copy
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress

from trisjfsc.data.limits import check_bytes

ZIP_ERRORS = (EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile)


def zip_names(content: bytes) -> list[str]:
    """The members' names; none if it is no zip file."""
    with suppress(*ZIP_ERRORS):
        return zipfile.ZipFile(io.BytesIO(content)).namelist() if content.startswith(b"PK") else []
    return []


def opened_zip(name: str, content: bytes) -> zipfile.ZipFile:
    """Refuses one that would unpack past the limit."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_bytes(name, sum(entry.file_size for entry in archive.infolist()))
    return archive


def with_zip_members(content: bytes, member: Callable[[str, bytes], bytes]) -> bytes:
    """The archive with each member passed through a function of its name and content."""
    buffer = io.BytesIO()
    with opened_zip("The archive", content) as old, zipfile.ZipFile(buffer, "w") as new:
        new.comment = old.comment
        for entry in old.infolist():
            new.writestr(copy.copy(entry), member(entry.filename, old.read(entry)))
    return buffer.getvalue()
