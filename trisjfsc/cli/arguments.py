"""Kinds of value, and options, that several commands take."""

import argparse
import math
import re
from collections.abc import Callable

OUTPUT_FLAGS = "-o", "--output"


def whole(least: int, most: float = math.inf) -> Callable[[str], int]:
    def checked(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            limits = f"from {least} to {most:,}" if most < math.inf else f"of at least {least}"
            raise argparse.ArgumentTypeError(f"must be a whole number {limits}, not {text!r}")
        return int(text)

    return checked


def chance(text: str) -> float:
    if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", text):
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 1, not {text!r}")
    return float(text)


def add_seed(command: argparse.ArgumentParser, help: str) -> None:
    command.add_argument("--seed", type=whole(0), default=0, help=help)
