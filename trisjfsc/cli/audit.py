"""The command that audits the labels."""

import argparse
import sys

from trisjfsc.cli.arguments import add_seed, add_table_output, chance, check_table_output, write_table
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data.progress import progress_bar
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.label_audit import AUDIT_FILE

SUMMARY = "list the tags that look missing or extra, worst first"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    command.add_argument("--least-chance", type=chance, help="list cells from this chance up, flagged or not")
    add_seed(command, "of the folds")
    add_table_output(command)


def run(options: argparse.Namespace) -> None:
    check_table_output(options.output, AUDIT_FILE, options.files)
    data = load_and_tell(options)
    with progress_bar() as progress:
        audit = audit_labels(data, random_state=options.seed, progress=progress)
    print(audit.report(), file=sys.stderr)
    write_table(options.output, audit.table(options.least_chance).round({"chance": 3}))
