"""What the benchmarks share: finding data, and printing tables."""

import argparse
import multiprocessing
import os
import resource
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from trisjfsc.data import Dataset, load

# Laid out as paper/ (the paper's seven sets), wild/ (other public sets), forms/ and exports/ (tables as people save
# them), real-noise/ (labels with real mistakes) and pictures/. expected.json says what some of the files hold.
DATA = Path(os.environ.get("TRISJFSC_BENCHMARK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
if (DATA / "paper").is_dir():  # so that the paper's sets are not downloaded again
    os.environ.setdefault("TRISJFSC_DATA", str(DATA / "paper"))
LABEL_COLUMNS = {"cooking-train.jsonl": "cats", "survey.csv": "tags"}


def dataset(name: str, labels: str | int | list[str] | None = None) -> Dataset:
    """Load the ARFF parts and XML, or else the one file, whose names start with ``name``."""
    files = sorted([*DATA.glob(f"*/{name}*.arff"), *DATA.glob(f"*/{name}*.xml")]) or [*DATA.glob(f"*/{name}")]
    if not files:
        raise SystemExit(f"No files of {name} under {DATA}. Set TRISJFSC_BENCHMARK_DATA to their folder.")
    return load(*files, labels=labels or LABEL_COLUMNS.get(name))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of some runs: other programs only ever add to it."""
    return min(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def traced(work: Callable[[], object]) -> tuple[float, float]:
    """The work's processor seconds, and the peak of what it allocates in MB."""
    tracemalloc.start()
    start = time.process_time()
    work()
    spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return spent, peak / 1e6


def in_own_process(work: Callable[..., Any], *arguments: object) -> tuple[Any, float, float]:
    """The work's result, its processor seconds on one thread, and the peak resident MB of its process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measured, work, *arguments).result()


def _measured(work: Callable[..., Any], *arguments: object) -> tuple[Any, float, float]:
    start = time.process_time()
    with threadpool_limits(1):
        result = work(*arguments)
    return result, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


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
