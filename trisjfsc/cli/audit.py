"""The command that audits the labels."""

import argparse
import sys
from pathlib import Path

from trisjfsc.cli.arguments import add_seed, add_table_output, chance, check_table_output, whole, write_table
from trisjfsc.cli.reading import add_data, load_and_tell
from trisjfsc.data.formats.packing import opened
from trisjfsc.data.progress import progress_bar
from trisjfsc.review.audit import audit_labels
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.decisions_file import read_decisions
from trisjfsc.review.identity import Identity
from trisjfsc.review.label_audit import AUDIT_FILE, RANKED_CELLS
from trisjfsc.review.pred_probs import read_probabilities

SUMMARY = "rank the tags that look missing or extra, worst first"


def add_arguments(command: argparse.ArgumentParser) -> None:
    add_data(command)
    add = command.add_argument
    add(
        "--pred-probs",
        type=Path,
        metavar="FILE",
        help="your own model's out-of-sample probabilities: a table with a column for each label, or a .npy array. "
        "Rows are joined by the data's ID column if the table has it, and otherwise by their order",
    )
    add("--decisions", type=Path, metavar="FILE", help="a list of decisions from Suspect rows, to learn from")
    add("--outcomes", action="store_true", help="the labels record what happened: call cells surprising, not wrong")
    add = command.add_mutually_exclusive_group().add_argument
    add("--top", type=whole(1), default=RANKED_CELLS, help="how many cells to list; by default %(default)s")
    add("--least-chance", type=chance, help="list the cells from this chance up, measured or not")
    add_seed(command, "of the folds")
    add_table_output(command)


def run(options: argparse.Namespace) -> None:
    inputs = [*options.files, *filter(None, [options.pred_probs, options.decisions])]
    check_table_output(options.output, AUDIT_FILE, inputs)
    data = load_and_tell(options)
    own = options.pred_probs and read_probabilities(opened([options.pred_probs])[0], data)
    listed = options.decisions and read_decisions(opened([options.decisions])[0], Identity(data))
    with progress_bar() as progress:
        audit = audit_labels(data, None, options.seed, pred_probs=own, outcomes=options.outcomes, progress=progress)
    audit = Decisions(listed.decided).taught_to(audit, data) if listed else audit
    print(audit.report(), file=sys.stderr)
    table = audit.ranking(options.top) if options.least_chance is None else audit.table(options.least_chance)
    write_table(options.output, table.round({"chance": 3}))
