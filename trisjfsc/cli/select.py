"""The command that tests features against decoys."""

import argparse
import sys
from pathlib import Path

from trisjfsc.cli.arguments import add_seed, add_table_output, check_table_output, whole, write_table
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data import DataError
from trisjfsc.data.outputs import check_output, write_atomically
from trisjfsc.data.progress import progress_bar
from trisjfsc.figures.drivers import drivers_html
from trisjfsc.figures.report import html_page, report_kind
from trisjfsc.figures.site import style_sheets
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.drivers import RATES_FILE, described
from trisjfsc.selection.evidence import FALSE_SHARE, TABLE_FILE, check_false_share
from trisjfsc.selection.observations import Observations

SUMMARY = "say what goes with each label, and which features are more than chance"
TITLE = "What goes with each label"
PAGE_FILE = report_kind("a page of drivers", TITLE)


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument(
        "--false-share",
        type=float,
        default=FALSE_SHARE,
        help=f"the share of false links to accept, above 0 and below 1; {FALSE_SHARE} by default",
    )
    add_seed(command, "of the shuffles")
    command.add_argument("--jobs", type=whole(1), help="processes; one by default")
    add_table_output(command)
    command.add_argument("--rates", type=Path, help="a CSV file for each driver's rates, counts and intervals")
    command.add_argument("--plots", type=Path, help="an HTML file for the drivers' plots")
    command.add_argument("--examples", action="store_true", help="add example rows for words to the plots")
    command.add_argument("--count-leaks", action="store_true", help="count suspected leaks as drivers")


def run(options: argparse.Namespace) -> None:
    share = options.false_share
    check_false_share(share)
    check_table_output(options.output, TABLE_FILE, options.files)
    check_table_output(options.rates, RATES_FILE, options.files)
    if options.plots:
        check_output(options.plots, PAGE_FILE, options.files)
    outputs = [path.resolve() for path in (options.output, options.rates, options.plots) if path]
    if len(set(outputs)) < len(outputs):
        raise DataError("Two outputs have the same name. Give each a file of its own.")
    data = load_and_tell(options)
    with progress_bar() as progress:
        test = DecoyTest(
            Observations.of_data(data, options.seed, ask_about_leaks=not options.count_leaks), options.seed
        )
        evidence = test.run(n_jobs=options.jobs, progress=progress)
    drivers = described(data, test, evidence, share)
    print(drivers, evidence.summary(share), sep="\n", file=sys.stdout if options.output else sys.stderr)
    write_table(options.output, evidence.table(share))
    if options.rates:
        write_table(options.rates, drivers.table())
    if options.plots:
        style = f"body {{ font-family: sans-serif; }} {style_sheets('drivers.css')}"
        page = html_page(TITLE, drivers_html(drivers, examples=options.examples), style)
        write_atomically(options.plots, page.encode(errors="replace"))
