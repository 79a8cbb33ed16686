"""The largest input that is read. Readers check these before they allocate."""

import math

from trisjfsc.data.errors import DataError

MAX_BYTES = 200_000_000  # all files together, after unpacking
MAX_FILES = 100
MAX_ROWS = 1_000_000
MAX_LINES = 10_000_000  # of a text table, with empty lines, comments and those inside cells
MAX_CELL_LETTERS = 10_000_000  # in a text table
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000  # rows × columns, zeros included: 400 MB as dense numbers
MAX_PICTURES = 100_000
MAX_PIXELS = 80_000_000  # of one picture
MAX_PICTURE_BYTES = 100_000_000
MAX_ALBUM_BYTES = 20_000_000_000  # all pictures together, after unpacking; only a few are in memory at a time
SPARE_ROWS = 200  # titles, totals and footnotes, which a quick count cannot tell from data
MAX_MAGNITUDE = 1e150  # of a value, so that its square is finite


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{name}: the data takes more than the limit of {MAX_BYTES / 1e6:g} MB, counted after unpacking. "
            "Give a sample of its rows."
        )


def check_pictures(name: str, count: int, size: int) -> None:
    if count > MAX_PICTURES:
        raise DataError(f"{name} holds more than the limit of {MAX_PICTURES:,} pictures. Give a part of them.")
    if size > MAX_ALBUM_BYTES:
        raise DataError(
            f"{name}: the pictures take more than the limit of {MAX_ALBUM_BYTES / 1e9:g} GB, counted after "
            "unpacking. Give fewer, or smaller ones."
        )


def check_shape(name: str, n_rows: int, n_columns: int) -> None:
    """Readers that stream call this as they go, so the sizes may be those reached so far."""
    if n_rows * n_columns > MAX_CELLS:
        size = f"{n_rows:,} rows × {n_columns:,} columns = {n_rows * n_columns:,} cells"
        limit = f"{MAX_CELLS:,} cells, zeros included"
    elif n_rows > MAX_ROWS:
        size, limit = f"{n_rows:,} rows", f"{MAX_ROWS:,} rows"
    elif n_columns > MAX_COLUMNS:
        size, limit = f"{n_columns:,} columns", f"{MAX_COLUMNS:,} columns"
    else:
        return
    raise DataError(f"{name} is too large: it reaches {size}, and the limit is {limit}. Give a part of it.")


def check_array(name: str, shape: tuple[int, ...]) -> None:
    """Only its cells count, as it may be transposed."""
    if math.prod(shape) > MAX_CELLS:
        check_shape(name, shape[0], math.prod(shape[1:]))


def check_rough_shape(name: str, n_rows: int, n_columns: int) -> None:
    """For rows that are counted before they are read, with their header and any titles."""
    if n_rows - SPARE_ROWS > min(MAX_ROWS, MAX_CELLS / max(n_columns, 1)):
        check_shape(name, n_rows - 1, n_columns)
