"""Which column of a table names pictures, and which picture each cell names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from trisjfsc.data.errors import Note
from trisjfsc.data.pictures.album import ENDING, Album, files_in, is_picture
from trisjfsc.data.schema.columns import column_finder, is_yes_no, spellings
from trisjfsc.data.schema.definition import Schema
from trisjfsc.data.schema.edits import Edits
from trisjfsc.data.schema.roles import ID_NAME, PICTURE
from trisjfsc.data.spelling import counted, folded, listing
from trisjfsc.data.table import Table

SAYS_PICTURE = re.compile(r"image|img|picture|photo|file|path|bild", re.IGNORECASE)
MOST_COLUMNS = 200  # that are looked at
DEPTH_BESIDE, MOST_BESIDE = 3, 300_000  # folders and files that are searched around a table


def illustrated(
    table: Table, album: Album, folders: Collection[Path], edits: Edits, schema: Schema | None
) -> tuple[Table, Album]:
    """The table with its column of pictures marked, and the pictures: those given, or else those in its ``folders``."""
    find = column_finder(table)
    if schema is not None:
        wanted = [column.name for column in schema.columns if column.role == PICTURE]
        if len(wanted) == 1 and not find(wanted[0]) and (own := _picture_column(table, album, schema.by_name)):
            table = replace(table, frame=table.frame.rename(columns={own: wanted[0]}))
            find = column_finder(table)
        chosen = list(filter(None, map(find, wanted)))
        return table, album or _album_beside(table, folders, chosen, table.frame.columns)
    roles = table.roles | {name: role for spelled, role in edits.roles if (name := find(spelled))}
    others = {*roles, *filter(None, map(find, edits.label_names))}
    chosen = [name for name, role in roles.items() if role == PICTURE]
    album = album or _album_beside(table, folders, chosen, others)
    if not chosen and (column := _picture_column(table, album, others)):
        table = replace(table, roles=table.roles | {column: PICTURE})
    return table, album


def matched(album: Album, cells: Iterable[str]) -> Album:
    """The album under the names in these cells. A cell that could mean several pictures gets none."""
    by_stem = defaultdict[str, list[str]](list)
    for name in album.places:
        by_stem[_stem(name)].append(name)
    found, faults = dict[str, str](), dict[str, str]()
    for cell in cells:
        fits = {cell: ()} if cell in album.places else {name: _fit(cell, name) for name in by_stem.get(_stem(cell), ())}
        best = max(fits.values(), default=None)
        if len(names := [name for name in fits if fits[name] == best]) == 1:
            found[cell] = names[0]
        elif names:
            faults[cell] = "named like several files"
    # If dogs/1.jpg is missing, cats/1.jpg must not stand in for it.
    claims = defaultdict[str, set[str]](set)
    for cell, name in found.items():
        claims[name].update(_parts(cell)[-2:-1])
    folders = {folder for name in album.places for folder in _parts(name)[-2:-1]}
    for cell, name in list(found.items()):
        own, theirs = _parts(cell)[-2:-1], _parts(name)[-2:-1]
        if own and own != theirs and (len(claims[name]) > 1 or own[0] in folders):
            del found[cell]
    return Album({cell: album.places[name] for cell, name in found.items()}, faults)


def _picture_column(table: Table, album: Album, others: Collection[str]) -> str | None:
    """The column that names these pictures, if one does that is not among the ``others``."""
    stems, fits = {_stem(name) for name in album.places}, {}
    for name, cells in _candidates(table, others) if album else ():
        named = [cell for cell in cells if _stem(cell) in stems]
        has_endings = any(map(ENDING.search, named))
        # Without endings, a few numbers or words may match by chance.
        if has_endings or len(named) >= max(min(len(cells), len(album)) / 2, len(table.frame) / 10, 3):
            fits[name] = has_endings, len(named) >= len(album) / 2, bool(SAYS_PICTURE.search(name)), len(named)
    return max(fits, key=fits.__getitem__, default=None)


def _album_beside(table: Table, folders: Collection[Path], chosen: Collection[str], others: Collection[str]) -> Album:
    """The pictures around a table's file that it names. Unless a column is chosen, most of its names must be found."""
    columns = islice(table.frame.columns, MOST_COLUMNS) if folders and not chosen else ()
    likely = [name for name in columns if name not in others and _looks_like_pictures(table, name)]
    stems = {name: set(map(_stem, spellings(table.frame[name]))) for name in [*chosen, *likely]}
    files = (file for folder in folders if stems for file in islice(files_in(folder, DEPTH_BESIDE), MOST_BESIDE))
    pictures = {name: place for name, place in files if is_picture(name)}
    there, named = set(map(_stem, pictures)), set[str]()
    for name, own in stems.items():
        if name in chosen or len(own & there) >= max(len(own) / 2, len(table.frame) / 10):
            named |= own
    return Album({name: place for name, place in pictures.items() if _stem(name) in named})


def unused_pictures(album: Album, used: Album) -> list[Note]:
    places = {id(place) for place in used.places.values()}
    names = [name for name, place in album.places.items() if id(place) not in places]
    return [Note(f"No row names {counted(len(names), 'picture')}: {listing(names)}.")] if names else []


def _candidates(table: Table, others: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """Columns of texts or whole numbers, with their distinct cells."""
    for name, column in islice(table.frame.items(), MOST_COLUMNS):
        if name not in others and (column.dtype == "category" or not (column % 1).any()) and not is_yes_no(column):
            yield name, spellings(column)


def _looks_like_pictures(table: Table, name: str) -> bool:
    """Whether a column has pictures' endings, or is named so in a table that has nothing else to learn from."""
    if (column := table.frame[name]).dtype == "category" and any(map(ENDING.search, column.cat.categories[:100])):
        return True
    if not (SAYS_PICTURE.search(name) or ID_NAME.search(name)):
        return False
    others = (column for other, column in table.frame.items() if other != name)
    return all(is_yes_no(each) or (table.frame.shape[1] == 2 and each.dtype == "category") for each in others)


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", folded(name)) if part not in ("", ".")] or [""]


def _stem(name: str) -> str:
    """Without folder and ending; and without leading zeros, which a spreadsheet drops."""
    stem = ENDING.sub("", _parts(name)[-1])
    return stem.lstrip("0") or "0" if stem.isdecimal() else stem


def _fit(cell: str, name: str) -> tuple[int, ...]:
    """Greater for the file that a cell is likelier to mean: by its folders, and then by its spelling."""
    (*own, file), (*theirs, other) = _parts(cell), _parts(name)
    pairs = enumerate(zip(reversed(own), reversed(theirs), strict=False))
    n_shared = next((count for count, (one, two) in pairs if one != two), min(len(own), len(theirs)))
    return n_shared, ENDING.sub("", file) == ENDING.sub("", other), file == other, n_shared == len(theirs)
