"""Checks of the methods' settings, and the powers that their grids are made of."""

from math import inf
from numbers import Integral, Real


def powers(base: float, lowest: int, highest: int) -> tuple[float, ...]:
    """base**lowest, …, base**highest."""
    return tuple(float(base) ** exponent for exponent in range(lowest, highest + 1))


def require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not (isinstance(value, Real) and 0 < value < inf):
            raise ValueError(f"{name} must be a number above 0, not {value!r}.")


def require_non_negative(**settings: float) -> None:
    for name, value in settings.items():
        if not (isinstance(value, Real) and 0 <= value < inf):
            raise ValueError(f"{name} must be a number of at least 0, not {value!r}.")


def require_count(**settings: int) -> None:
    for name, value in settings.items():
        if not (isinstance(value, Integral) and value >= 1):
            raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
