"""The command that repeats the paper's experiments."""

import argparse
import sys
from dataclasses import replace

from trisjfsc.cli.long_runs import PARTIAL_SOURCES, add_engine_options, add_paper_sets, resumable, split_count
from trisjfsc.cli.reading import add_reading_options, load_data
from trisjfsc.data import PAPER_SETS, DataError
from trisjfsc.data.outputs import check_folder, write_folder
from trisjfsc.evaluation.engine.runner import running
from trisjfsc.evaluation.paper.protocol import QUICK, STUDIES, Protocol, paper_set
from trisjfsc.evaluation.paper.studies import reproduce
from trisjfsc.evaluation.registry import METHODS, MODEL
from trisjfsc.figures.reproduction import REPRODUCTION_FILES, reproduction_files

SUMMARY = "make the paper's tables and figures again: report.html, a CSV file for each, and every fit in runs.csv"


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("files", nargs="*", metavar="FILE", help="your own data, in place of the paper's sets")
    add_reading_options(command)
    add_paper_sets(command, "run only these sets")
    add = command.add_argument
    listed = f"{', '.join(METHODS)}. {PARTIAL_SOURCES}"
    add("--methods", nargs="+", choices=METHODS, metavar="METHOD", help=f"run only these: {listed}")
    add("--studies", nargs="+", choices=STUDIES, metavar="STUDY", help=f"run only these: {', '.join(STUDIES)}")
    add("--splits", type=split_count, help="how many random splits; 10 by default")
    add("--quick", action="store_true", help="only Emotions, with two splits and three noise levels")
    add("--full-grids", action="store_true", help="search the paper's whole grids, and not a part of each")
    add("--tune-each-split", action="store_true", help="search anew on each split of a large set too")
    add("--tune-each-noise", action="store_true", help="search anew at each noise level, and not only on clean rows")
    add_engine_options(command, "reproduction")


def run(options: argparse.Namespace) -> None:
    check_folder(options.output, REPRODUCTION_FILES, options.files)
    protocol = replace(
        QUICK if options.quick else Protocol(),
        **{key: getattr(options, key) for key in ("full_grids", "tune_each_split", "tune_each_noise")},
    ).narrowed(options.methods, options.studies, options.splits)
    keys = options.sets or ([] if options.files else ["emotions"] if options.quick else PAPER_SETS)
    sets = {key: paper_set(key) for key in keys}
    if options.files:
        own = load_data(options)
        sets[f"{own.name} (your file)"] = own
    if not any(case for study in protocol.studies for case in protocol.cases(study, sets)):
        raise DataError(
            f"These choices leave nothing to run. The studies test-choice and sensitivity are of {MODEL}, and the "
            f"paper's solver runs on sets of up to {protocol.paper_solver_rows:,} rows."
        )
    contenders = {name: protocol.contender(name) for name in protocol.methods}
    engine = running(sets, contenders, folder=options.output, jobs=options.jobs, scheduler=options.scheduler)
    with resumable(options.output), engine as runner:
        reproduction = reproduce(protocol, runner)
    write_folder(options.output, reproduction_files(reproduction), REPRODUCTION_FILES)
    report = options.output / "report.html"
    if reproduction.runs.empty:
        raise DataError(f"Every method failed. {report} lists the errors.")
    for dataset, method, reason in reproduction.failures.itertuples(index=False):
        print(f"Warning: {method} failed on {dataset}. {reason}", file=sys.stderr)
    print(f"Wrote {report}, and the tables beside it.")
