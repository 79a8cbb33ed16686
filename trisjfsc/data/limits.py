"""The largest input that is read. Readers check these before they allocate."""

from trisjfsc.data.errors import DataError

MAX_BYTES = 200_000_000  # all files together, after unpacking
MAX_FILES = 100
MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000  # rows × columns, zeros included: 400 MB as dense numbers


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{name}: the data takes more than the limit of {MAX_BYTES / 1e6:g} MB, counted after unpacking. "
            "Give a sample of its rows."
        )


def check_shape(name: str, n_rows: int, n_columns: int) -> None:
    sizes = {
        "cells": (n_rows * n_columns, MAX_CELLS),
        "rows": (n_rows, MAX_ROWS),
        "columns": (n_columns, MAX_COLUMNS),
    }
    for unit, (size, limit) in sizes.items():
        if size > limit:
            raise DataError(
                f"{name}: a table of {n_rows:,} rows and {n_columns:,} columns is too large: that is {size:,} "
                f"{unit}, and the limit is {limit:,}. Give fewer rows or columns."
            )
