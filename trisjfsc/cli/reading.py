"""The options that say how files are read, and reading them so."""

import argparse
import csv
import re
import shlex
import sys
from collections.abc import Sequence

from trisjfsc.cli.arguments import whole
from trisjfsc.data import DataError, Dataset, Note, Question, Remedy, load
from trisjfsc.data.errors import advised
from trisjfsc.data.long_tail import ENOUGH_ROWS, MANY_LABELS
from trisjfsc.data.progress import progress_bar
from trisjfsc.data.schema.edits import AS_ABSENT, AS_UNKNOWN, NONZERO, as_options
from trisjfsc.data.schema.roles import CHOSEN_ROLES
from trisjfsc.data.spelling import listing

FILES = (
    "ARFF (with its XML), CSV, TSV, xlsx, JSON, Parquet, NumPy, MATLAB, LIBSVM or fastText, plain or packed, and a "
    "zip file or a folder of pictures; in any order"
)
LABELS = (
    "6 for the first six columns, -6 for the last six, names as in a,b,c, "
    "the wording of a question, or the name of a column of tags or of a MATLAB variable"
)


def add_data(command: argparse.ArgumentParser) -> None:
    """The files of one data set, and how they are read."""
    command.add_argument("files", nargs="+", metavar="FILE", help=FILES)
    add_reading_options(command)


def add_reading_options(command: argparse.ArgumentParser) -> None:
    reading = command.add_argument_group("how the files are read")
    reading.add_argument("--labels", nargs="+", help=LABELS)
    reading.add_argument(
        "--roles",
        "--role",
        nargs="+",
        action="extend",
        metavar="COLUMN=ROLE",
        help=f"what a column is for, as in store=category; one of {', '.join(CHOSEN_ROLES)}",
    )
    reading.add_argument("--key", metavar="COLUMN", help="rows that share it are one item, and tables are joined on it")
    reading.add_argument(
        "--label-values",
        nargs="+",
        action="extend",
        metavar="VALUE=MEANING",
        help="1 is present, 0 absent and ? unknown, as in R=1,S=0,-1=?; or nonzero, for counts",
    )
    reading.add_argument("--skipped", choices=(AS_UNKNOWN, AS_ABSENT), help="the labels of a row that has none")
    reading.add_argument(
        "--shapes",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="look for raters, groups, tick boxes and questions over several columns",
    )
    reading.add_argument("--sheet", help="the sheet of a workbook; by default, the fullest")
    reading.add_argument(
        "--commonest",
        type=lambda text: sys.maxsize if text.lower() == "all" else whole(1)(text),
        metavar="N|all",
        help=f"use only so many labels. Of more than {MANY_LABELS}, audit, fit, report and select by default use those "
        f"with at least {ENOUGH_ROWS} rows",
    )


def load_data(options: argparse.Namespace, files: Sequence[str] = ()) -> Dataset:
    """The data set in these files; by default, in all that the command was given."""
    values = options.label_values
    meanings = {"1": 1, "0": 0, "?": None, "none": None, "unknown": None}
    if values and values != [NONZERO]:
        values = {value: meanings.get(word.lower(), word) for value, word in _pairs("--label-values", values).items()}
    with progress_bar() as progress:
        data = load(
            *(files or options.files),
            labels=_label_choice(options.labels),
            roles=_pairs("--roles", options.roles or []),
            key=options.key,
            label_values=NONZERO if values == [NONZERO] else values,
            sheet=options.sheet,
            skipped=options.skipped,
            shapes=options.shapes,
            progress=progress,
        )
    return data.with_commonest_labels(options.commonest) if options.commonest else data


def load_and_tell(options: argparse.Namespace) -> Dataset:
    """`load_data`, for work with the labels: without a long tail of them, and with the notes on standard error."""
    data = load_data(options) if options.commonest else load_data(options).with_commonest_labels()
    for note in data.notes:
        print(worded(note), file=sys.stderr)
    if data.tail and not options.commonest:
        print("To use more of them, give --commonest with a number, or all.", file=sys.stderr)
    return data


def worded(said: Note | DataError) -> str:
    """A note or a refusal, with its remedies as options."""
    text = said.worded(_as_option) if isinstance(said, DataError) else advised(said.text, said.remedies, _as_option)
    return f"Warning: {text}" if isinstance(said, Question) else text


def _as_option(remedy: Remedy) -> str:
    if (value := remedy.value) is None:
        return {
            "labels": "give --labels, with names as in a,b, or 6 for the first six columns or -6 for the last six",
            "roles": f"give --roles {shlex.quote(remedy.column or 'COLUMN')}=ROLE",
            "key": "give --key COLUMN",
            "label_values": "give --label-values VALUE=MEANING, where 1 is present, 0 absent and ? unknown",
            "sheet": f"give --sheet, with one of {listing(remedy.found, 12)}" if remedy.found else "leave out --sheet",
        }[remedy.argument]
    return f"leave out --no-{remedy.argument}" if value is True else f"give {as_options(remedy.argument, value)}"


def _pairs(option: str, words: list[str]) -> dict[str, str]:
    """From words such as a=x b=y, or a=x,b=y. A name may hold commas and equals signs itself."""
    pairs = {}
    for word in words:
        pieces = word.split(",") if all("=" in piece for piece in word.split(",")) else [word]
        for name, sign, value in (piece.rpartition("=") for piece in pieces):
            if not sign:
                raise DataError(f"{option} takes pairs with an equals sign, and {word!r} has none. See --help.")
            pairs[name.strip()] = value.strip()
    return pairs


def _label_choice(words: list[str] | None) -> int | list[str] | None:
    """Several words are names. One is a count, or names between commas, quoted as in CSV if need be."""
    if words is None or len(words) > 1:
        return words
    if re.fullmatch(r"[-+]?\d{1,9}", words[0]):
        return int(words[0])
    rows = csv.reader(words[0].splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name]
