"""The command that compares any methods."""

import argparse
import sys
from typing import Any

from trisjfsc.cli import benchmark_words
from trisjfsc.cli.arguments import add_seed, whole
from trisjfsc.cli.long_runs import PARTIAL_SOURCES, add_engine_options, add_paper_sets, resumable, split_count
from trisjfsc.cli.reading import add_reading_options, load_data, worded
from trisjfsc.data import DataError, fetch
from trisjfsc.data.outputs import check_folder
from trisjfsc.evaluation.benchmark import benchmark
from trisjfsc.evaluation.contender import OWN_GRID
from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.registry import ALL_METHODS
from trisjfsc.evaluation.selections import MEASURES
from trisjfsc.figures.paper.files import PAPER_FILES
from trisjfsc.tuning.splits import SPLITS

SUMMARY = "compare your method with others, and write a paper's tables"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("files", nargs="*", metavar="FILE", help="files are one set if their names differ only as train and test do")
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    kinds = f"the kinds are {', '.join(NOISE_KINDS)}"
    add_paper_sets(command, "add these of the paper's sets")
    add(
        "--method",
        "--methods",
        **several,
        required=True,
        metavar="[TITLE=]METHOD",
        help="module:name or file.py:name of a function, class or estimator. Old=v1/rank.py:f New=v2/rank.py:f "
        f"compares two versions, each with the modules beside it. Ours are {', '.join(ALL_METHODS)}. "
        + PARTIAL_SOURCES,
    )
    add("--top", **several, type=whole(1), help="numbers of features to keep; without it, compare as predictors")
    add("--noise", **several, metavar="KIND:SHARES", help=f"shares of the training rows, as in label:0,0.2; {kinds}")
    add("--splits", type=split_count, default=10, help="how many splits; 10 by default")
    add("--split", choices=SPLITS, default="random", help="how the rows are divided; file takes the files' own parts")
    add_seed(command, "of the first split")
    add("--tune", action="store_true", help="search the grids of our methods, on training rows")
    add("--grid", **several, metavar="METHOD:ARGUMENT=VALUES", help="search these, as in RFS:gamma=0.1,1,10")
    add("--reference", metavar="METHOD", help="test the others against it; by default, the first")
    add("--figures", **several, choices=MEASURES, metavar="METRIC", help=f"draw these: {', '.join(MEASURES)}")
    add_reading_options(command)
    add_engine_options(command, "benchmark")


def run(options: argparse.Namespace) -> None:
    check_folder(options.output, PAPER_FILES, options.files)
    methods = benchmark_words.methods(options.method)
    if options.reference not in (None, *methods):
        raise DataError(f"--reference must be one of the methods: {', '.join(methods)}.")
    grids = (dict.fromkeys(methods, OWN_GRID) if options.tune else {}) | benchmark_words.grids(options.grid or [])
    noise = benchmark_words.noises(options.noise or [])
    sets = {key: fetch(key) for key in options.sets or []}
    for name, files in benchmark_words.files_by_set(options.files).items():
        sets[f"{name} (your file)" if name in sets else name] = data = load_data(options, files)
        print(
            f"{name}: {len(data.Y):,} rows, from {', '.join(files)}",
            *map(worded, data.notes),
            sep="\n  ",
            file=sys.stderr,
        )
    same = {name: getattr(options, name) for name in ("top", "splits", "split", "seed", "jobs", "scheduler")}
    with resumable(options.output):
        result = benchmark(methods, sets, noise=noise, grids=grids, folder=options.output, **same)
    reference = options.reference if options.reference in result.names else None  # it may have failed
    report = result.save(options.output, reference=reference, figures=options.figures)
    if result.runs.empty:
        raise DataError(f"Every method failed. {report} lists the errors.")
    print(f"Wrote {report}, and the tables and figures beside it.")
