"""What the benchmarks share: finding data, and printing tables."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from trisjfsc.data import Dataset, load

# Laid out as paper/ (the paper's seven sets) and wild/ (other public sets).
DATA = Path(os.environ.get("TRISJFSC_BENCHMARK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def dataset(name: str, labels: str | list[str] | None = None) -> Dataset:
    """Load the ARFF parts and XML, or else the one file, whose names start with ``name``."""
    files = sorted([*DATA.glob(f"*/{name}*.arff"), *DATA.glob(f"*/{name}*.xml")]) or [*DATA.glob(f"*/{name}")]
    if not files:
        raise SystemExit(f"No files of {name} under {DATA}. Set TRISJFSC_BENCHMARK_DATA to their folder.")
    return load(*files, labels=labels)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def run_sections(*sections: Callable[[], None]) -> None:
    """Run the sections that the command line names, or all of them, on one thread."""
    named = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser()
    parser.add_argument("sections", nargs="*", help=", ".join(named))
    chosen = parser.parse_args().sections or list(named)
    if not named.keys() >= set(chosen):
        parser.error(f"the sections are {', '.join(named)}")
    with threadpool_limits(1):
        for name in chosen:
            named[name]()
