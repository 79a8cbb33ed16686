"""The command that writes the report on a data set."""

import argparse
from pathlib import Path

from trisjfsc.cli.arguments import OUTPUT_FLAGS, add_seed
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data.origin import Origin
from trisjfsc.data.outputs import check_output
from trisjfsc.data.progress import progress_bar
from trisjfsc.figures.data_report.page import REPORT_FILE, make_report

SUMMARY = "write one HTML file to send: what goes with each label, how well it is predicted, and wrong tags"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    add = command.add_argument
    add(*OUTPUT_FLAGS, type=Path, default=Path("report.html"), help="the HTML file; by default %(default)s")
    add("--decisions", type=Path, metavar="FILE", help="a list of decisions from Suspect rows, to follow")
    add("--examples", action="store_true", help="show cells, texts and IDs of some rows")
    add("--outcomes", action="store_true", help="the labels record what happened: call tags surprising, not wrong")
    add("--count-leaks", action="store_true", help="count suspected leaks as drivers, and predict from them")
    add_seed(command, "of the shuffles and the folds")


def run(options: argparse.Namespace) -> None:
    check_output(options.output, REPORT_FILE, [*options.files, *filter(None, [options.decisions])])
    data = load_and_tell(options)
    chosen = {name: getattr(options, name) for name in ("decisions", "examples", "outcomes", "count_leaks", "seed")}
    with progress_bar() as progress:
        report = make_report(data, origin=Origin("", tuple(options.files), data.schema), progress=progress, **chosen)
    report.save(options.output)
    print(report, f"The report is in {options.output}.", sep="\n")
