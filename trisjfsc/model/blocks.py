"""Slices for working through a large matrix: within the cache, and with nothing of its size beside it."""

from functools import lru_cache

ROW_BLOCK_CELLS = 100_000  # stays in the processor's cache
COLUMN_BLOCK_CELLS = 4_000_000  # larger, because a few cells of each row are slow to gather
SMALL_PRODUCT = 900_000  # multiplications, up to which OpenBLAS does not copy its factors, and is twice as fast
LEAST_PRODUCT_ROWS = 128


def row_blocks(n_rows: int, n_columns: int) -> tuple[slice, ...]:
    """Consecutive slices of a matrix's rows."""
    return _slices(n_rows, ROW_BLOCK_CELLS // max(n_columns, 1))


def column_blocks(n_rows: int, n_columns: int) -> tuple[slice, ...]:
    """Consecutive slices of a matrix's columns."""
    return _slices(n_columns, COLUMN_BLOCK_CELLS // max(n_rows, 1))


def product_blocks(n_rows: int, n_features: int, n_labels: int) -> tuple[slice, ...]:
    """Consecutive slices of the rows of X, for its products with few labels. One slice, where more would not pay."""
    height = SMALL_PRODUCT // max(n_features * n_labels, 1)
    return _slices(n_rows, height if height >= LEAST_PRODUCT_ROWS else n_rows)


@lru_cache
def _slices(length: int, most: int) -> tuple[slice, ...]:
    step = max(most, 1)
    return tuple(slice(first, min(first + step, length)) for first in range(0, length, step))
