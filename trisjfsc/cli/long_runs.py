"""What the commands that run on the engine share."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trisjfsc.cli.arguments import OUTPUT_FLAGS, whole
from trisjfsc.data import PAPER_SETS
from trisjfsc.evaluation.engine.store import CELLS, Store
from trisjfsc.evaluation.registry import RECONSTRUCTED

PARTIAL_SOURCES = f"{', '.join(RECONSTRUCTED)} are reconstructed from partial sources"
split_count = whole(1, 10_000)  # every job is listed before the first one runs


def add_paper_sets(command: argparse.ArgumentParser, help: str) -> None:
    command.add_argument(
        "--sets",
        nargs="+",
        action="extend",
        type=str.lower,
        choices=PAPER_SETS,
        metavar="SET",
        help=f"{help}: {', '.join(PAPER_SETS)}",
    )


def add_engine_options(command: argparse.ArgumentParser, folder: str) -> None:
    command.add_argument("--jobs", type=whole(1), help="jobs at a time; by default one a core, or all a cluster takes")
    command.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster; needs the extra cluster")
    command.add_argument(
        *OUTPUT_FLAGS, type=Path, default=Path(folder), help=f"the folder to fill or resume; {folder} by default"
    )


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    """Ctrl-C and SIGTERM end the workers, and say how to go on."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        print(f"trisjfsc: Stopped. {Store(folder / CELLS).how_to_resume}", file=sys.stderr)
        raise
    finally:
        signal.signal(signal.SIGTERM, earlier)
