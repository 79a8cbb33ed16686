"""A command's table, written to a CSV file or to standard output."""

import argparse
import sys
from pathlib import Path

import pandas as pd

from trisjfsc.cli.arguments import OUTPUT_FLAGS
from trisjfsc.data.export import csv_bytes, write_atomically
from trisjfsc.data.outputs import FileKind, Inputs, check_output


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
