"""The command that tests features against decoys."""

import argparse
import sys

from trisjfsc.cli.arguments import add_seed, add_table_output, check_table_output, whole, write_table
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data.progress import progress_bar
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.evidence import FALSE_SHARE, TABLE_FILE, check_false_share

SUMMARY = "say which features are more than chance, and for which labels"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument(
        "--false-share",
        type=float,
        default=FALSE_SHARE,
        help=f"the false discoveries to accept; {FALSE_SHARE} by default",
    )
    add_seed(command, "of the shuffles")
    command.add_argument("--jobs", type=whole(1), help="processes; one by default")
    add_table_output(command)


def run(options: argparse.Namespace) -> None:
    share = options.false_share
    check_false_share(share)
    check_table_output(options.output, TABLE_FILE, options.files)
    data = load_and_tell(options)
    with progress_bar() as progress:
        test = DecoyTest.of_data(data, options.seed)
        evidence = test.run(n_jobs=options.jobs, progress=progress)
    sentences = [evidence.sentence(label, share) for label in range(len(data.label_names))]
    print(evidence.summary(share), *sentences, sep="\n", file=sys.stdout if options.output else sys.stderr)
    write_table(options.output, evidence.table(share))
