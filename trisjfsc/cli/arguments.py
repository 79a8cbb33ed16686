"""Kinds of value, and options, that several commands take; and the table that several write."""

import argparse
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from trisjfsc.data.export import csv_bytes
from trisjfsc.data.outputs import FileKind, Inputs, check_output, write_atomically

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
    command.add_argument("--seed", type=whole(0), default=0, help=f"the seed {help}; 0 by default")


def add_table_output(command: argparse.ArgumentParser) -> None:
    command.add_argument(*OUTPUT_FLAGS, type=Path, help="a CSV file; by default, standard output")


def check_table_output(output: Path | None, kind: FileKind, inputs: Inputs) -> None:
    """To be called before the work, so that a refusal wastes none."""
    if output is not None:
        check_output(output, kind, inputs)


def write_table(output: Path | None, table: pd.DataFrame) -> None:
    if output is None:
        sys.stdout.buffer.write(csv_bytes(table))
    else:
        write_atomically(output, csv_bytes(table))
