"""Telling pictures from tables among the files that were given, and the table of a folder a tag."""

import csv
import hashlib
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from trisjfsc.data import limits
from trisjfsc.data.errors import DataError
from trisjfsc.data.formats.declared import marked_name
from trisjfsc.data.formats.packing import NOT_DATA, File, member_name, opened
from trisjfsc.data.formats.zips import ZIP_ERRORS
from trisjfsc.data.pictures.album import Album, PictureError, Place, files_in, is_picture, opened_archive
from trisjfsc.data.schema.roles import LABEL, PICTURE
from trisjfsc.data.source import Source
from trisjfsc.data.spelling import distinct_names, folded, guarded
from trisjfsc.data.table import UNMARKED, part_kind

COLUMN = "picture"  # of a table that is made for pictures without one
_TABLE = re.compile(
    r"(\.([ct]sv|txt|data?|xls[xm]?|(nd)?jsonl?|parquet|arff|xml|np[yz]|mat|(lib)?svm|gz|bz2|xz|zip)|(^|/)[^./]+)$",
    re.IGNORECASE,
)
_UTF8_NAMES = 0x800  # a zip entry's flag


@dataclass(frozen=True, eq=False)
class Separated:
    """The given files, with the pictures taken out of them."""

    tables: list[File]
    album: Album
    name: str = ""  # of the first file with pictures


def separated(files: Iterable[File], has_table: bool = False) -> Separated:
    """A folder's own tables count only if no other is given. A corrected table takes the place of a zip file's."""
    plain, inner, places, first = list[File](), list[tuple[str, Place]](), dict[str, Place](), ""
    for file in files:
        holder = Path(os.path.expanduser(file)) if isinstance(file, str | os.PathLike) else file
        found = list(islice(_contents(holder), 10 * limits.MAX_PICTURES))
        if not (pictures := {name: place for name, place in found if is_picture(name)}):
            plain.append(file)
            continue
        prefix = f"{PurePosixPath(holder.name).stem}/" if places.keys() & pictures.keys() else ""
        places |= {prefix + name: place for name, place in pictures.items()}
        inner += [(name, place) for name, place in found if _TABLE.search(name) and not NOT_DATA.search(name)]
        first = first or holder.name or "the folder"
        limits.check_pictures(first, len(places), 0)
    (album := Album(places)).check_limits(first)
    given = {_stem(file.name if isinstance(file, Source) else str(file)) for file in plain}
    wanted = {
        name: place
        for name, place in inner
        if _stem(name) not in given and not ((plain or has_table) and place.member is None)
    }
    return Separated([*plain, *_tables(wanted, len(album))], album, first)


def table_of_folders(album: Album, name: str) -> Source:
    """A row for each distinct picture, whose tags are the folders that hold it. Outside them, its tags are unknown."""
    folders = _tag_folders(list(album.places))
    spellings = {folded(folder): folder for folder in reversed(folders.values()) if folder}
    if len(spellings) < 2:
        raise DataError(
            f"{name} is a picture, not a table, or holds only pictures. Add a table that names them and gives their "
            "tags, or put them in one folder a tag."
        )
    tags, rows = sorted(spellings), dict[object, tuple[str, set[str]]]()
    limits.check_shape(name, len(album), len(tags))
    for picture, content in _identities(album):
        rows.setdefault(content, (picture, set()))[1].update({folded(folders[picture])} - {""})
    *labels, column = distinct_names([*(spellings[tag] for tag in tags), COLUMN])
    header = [marked_name(column, PICTURE), *(marked_name(label, LABEL) for label in labels)]
    cells = ([picture, *(str(int(tag in own)) if own else "?" for tag in tags)] for picture, own in rows.values())
    csv.writer(text := io.StringIO()).writerows(map(guarded, row) for row in [header, *cells])
    return Source(f"{PurePosixPath(name).stem}.csv", text.getvalue().encode("utf-8-sig"))


def _contents(file: object) -> Iterator[tuple[str, Place]]:
    """What a folder or a zip file holds, or a picture itself. Whatever is wrong with a file is told when it is read."""
    if not isinstance(file, Path | Source):
        return
    with suppress(*ZIP_ERRORS):
        if isinstance(file, Path) and file.is_dir():
            yield from files_in(file)
        elif is_picture(file.name):
            yield file.name, Place(file, None, len(file.content) if isinstance(file, Source) else file.stat().st_size)
        elif isinstance(file, Source) or file.is_file():  # a pipe can be read only once
            with opened_archive(file) as archive:
                if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # as in a workbook with a logo
                    for entry in archive.infolist():
                        name = entry.filename if entry.flag_bits & _UTF8_NAMES else _as_utf8(entry.filename)
                        yield name.replace("\\", "/"), Place(file, entry.filename, entry.file_size)


def _as_utf8(name: str) -> str:
    """macOS writes names in UTF-8, and does not say so."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name


def _tables(places: dict[str, Place], n_pictures: int) -> list[Source]:
    """A text file that is far too short to list the pictures is somebody's notes."""
    limits.check_bytes(next(iter(places), ""), sum(place.size for place in places.values()))
    sources = []
    with Album(places).reading(limits.MAX_BYTES) as read:
        for name, place in places.items():
            try:
                content = read(name)
            except PictureError as error:
                raise DataError(f"{name} cannot be unpacked: it is {error.text}. Pack it again.") from None
            if not name.lower().endswith(".txt") or content.count(b"\n") + 1 >= n_pictures / 2:
                sources.append(Source(member_name(place.member or name), content))
    return opened(sources)


def _stem(path: str) -> str:
    return re.sub(r"-corrected.*|\..*", "", re.split(r"[/\\]", path)[-1])


def _tag_folders(names: list[str]) -> dict[str, str]:
    """Each picture's first folder below those that all share, and below train, test and the like."""
    paths = [name.split("/")[:-1] for name in names]
    while all(paths):
        tops = {path[0] for path in paths}
        are_parts = all(part_kind(top) != UNMARKED for top in tops)
        if len(tops) > 1 and not are_parts:
            break
        paths = [path[1:] for path in paths]
    return {name: path[0] if path else "" for name, path in zip(names, paths, strict=True)}


def _identities(album: Album) -> Iterator[tuple[str, object]]:
    """Equal for files with one content. Only those that share their size are read."""
    sizes = Counter(place.size for place in album.places.values())
    with album.reading() as read:
        for name, place in sorted(album.places.items()):
            identity: object = name
            if place.size and sizes[place.size] > 1:
                with suppress(PictureError):
                    identity = hashlib.sha256(read(name)).digest()
            yield name, identity
