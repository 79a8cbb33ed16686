"""Which columns look like labels, where a file does not say, or says it doubtfully."""

import re
from dataclasses import replace
from itertools import groupby, takewhile

import numpy as np
import pandas as pd

from trisjfsc.data.errors import DataError, LabelChoiceNeeded
from trisjfsc.data.spelling import counted, is_missing, listing, quoted
from trisjfsc.data.table import Table
from trisjfsc.data.tables.labels import is_yes_no, label_matrix, spellings
from trisjfsc.data.tables.numerals import looks_numeric
from trisjfsc.data.tables.roles import DATE_TEXT
from trisjfsc.data.tables.tag_cells import split_tags

LABEL_NAME = re.compile(r"(label|class|target|tag|topic|lbl)(?-i:(?![a-z]))|[yl][\W_]?\d+$|y[\W_]", re.IGNORECASE)
SAYS_TAGS = re.compile(r"labels|tags", re.IGNORECASE)
_HINTS_AT_TAGS = re.compile(r"label|tag|class|categor|genre|topic|target|keyword", re.IGNORECASE)


def propose(table: Table) -> LabelChoiceNeeded:
    """The question to put to the user, with the likeliest answer."""
    columns = table.frame.columns.tolist()
    proposed, reason = _proposal(table)
    if isinstance(proposed, str):
        remedy = f"To accept that, give labels={proposed!r} (on the command line, --labels {proposed!r})."
    elif count := _as_count(proposed, columns):
        remedy = f"To accept that, give labels={count} (on the command line, --labels={count})."
    else:
        remedy = "Name them with labels=['a', 'b'] (on the command line, --labels a,b)."
    message = (
        f"{table.name} does not say which columns are labels. {reason} {remedy} The choice can be a count of the "
        "first columns, a negative count of the last, names, or a column of tags; or add Mulan's XML file."
    )
    return LabelChoiceNeeded(message, columns, proposed, reason)


def doubt_about_count(table: Table, count: int) -> LabelChoiceNeeded | None:
    """A question, if MEKA's -C seems to date from before the labels were moved to the other end."""
    columns = table.frame.columns.tolist()
    first, last = columns[: abs(count)], columns[-abs(count) :]
    named, other = (first, last) if count > 0 else (last, first)
    if 2 * abs(count) > len(columns) or not all(is_yes_no(table.frame[name]) for name in other):
        return None
    signs = {
        "the columns that it names are not all yes/no": not all(is_yes_no(table.frame[name]) for name in named),
        "the header shows that columns were moved or removed later": re.search(
            r"-C.*attribute\.(Reorder|Remove-)", table.relation
        ),
        "the columns at the other end are declared as {0,1}, and these are not": set(other) <= set(table.nominal)
        and not set(named) & set(table.nominal),
        "the columns at the other end are named like labels": all(map(LABEL_NAME.match, other))
        and not any(map(LABEL_NAME.match, named)),
    }
    if not (sign := next((sign for sign, holds in signs.items() if holds), None)):
        return None
    reason = (
        f"The header's -C {count} looks stale: {sign}. The labels may be the {'last' if count > 0 else 'first'} "
        f"{counted(abs(count), 'column')} ({listing(other, 3)})."
    )
    message = f"{table.name}: {reason} Add the XML file, or give labels={-count} (--labels={-count})."
    return LabelChoiceNeeded(message, columns, other, reason)


def _proposal(table: Table) -> tuple[list[str] | str, str]:
    frame = table.frame
    binary = [name for name, column in frame.items() if is_yes_no(column)]
    named = [name for name in binary if LABEL_NAME.match(name)]
    tag_columns = [name for name, column in frame.items() if _holds_tags(name, column)]
    hinted = sorted(filter(_HINTS_AT_TAGS.search, tag_columns), key=lambda name: not SAYS_TAGS.fullmatch(name.strip()))
    if 1 < len(named) < frame.shape[1] and not (hinted and SAYS_TAGS.fullmatch(hinted[0])):
        return named, f"{len(named):,} yes/no columns are named like labels: {listing(named)}."
    run = _best_run(table, binary)
    if (hinted and (len(run) < 3 or SAYS_TAGS.fullmatch(hinted[0]))) or (tag_columns and len(run) < 2):
        column = hinted[0] if hinted else tag_columns[-1]
        return column, f"Column {quoted(column)} holds lists of tags."
    if not run:
        return [], f"{'Every' if len(binary) == frame.shape[1] else 'No'} column holds only yes and no."
    summary = _summary_column(table, run)
    run = [name for name in run if name != summary]
    count = _as_count(run, frame.columns.tolist())
    which = f"The {'last' if count < 0 else 'first'} " if count else ""
    reason = f"{which}{counted(len(run), 'column')} hold{'s' * (len(run) == 1)} only yes and no: {listing(run)}."
    return run, reason + (f" {quoted(summary)} is left out, as it sums up the others." if summary else "")


def _holds_tags(name: str, column: pd.Series) -> bool:
    if column.dtype != "category" or is_yes_no(column):
        return False
    texts = [text for text in spellings(column)[:2000] if not is_missing(text)]
    if SAYS_TAGS.fullmatch(name):
        return True
    is_hinted = _HINTS_AT_TAGS.search(name)
    if not is_hinted and all(looks_numeric(text) or DATE_TEXT.fullmatch(text) for text in texts[:20]):
        return False
    separator, lists = split_tags(texts)
    return bool(separator) and bool(is_hinted or len({tag for tags in lists for tag in tags}) < len(texts))


def _best_run(table: Table, binary: list[str]) -> list[str]:
    """Adjacent yes/no columns: at the end, or else at the start, or else as many as there are."""
    columns, is_binary = table.frame.columns.tolist(), set(binary).__contains__
    if len(binary) == len(columns):  # then only the names can tell
        stem = re.sub(r"\d+$", "", columns[-1])
        run = list(takewhile(lambda name: re.sub(r"\d+$", "", name) == stem, columns[::-1]))[::-1]
        return run if 1 < len(run) < len(columns) else []
    runs = [list(names) for holds, names in groupby(columns, is_binary) if holds]
    said = [[name for name in run if not all(map(is_missing, spellings(table.frame[name])))] for run in runs]
    # Empty columns at the edge of a run are no part of it, unless the whole run is empty.
    runs = [
        run[run.index(retained[0]) : run.index(retained[-1]) + 1] if retained else run
        for run, retained in zip(runs, said, strict=True)
    ]
    return max(
        runs[::-1],
        key=lambda run: (
            len(run) > 1,
            run[-1] == columns[-1],
            len(run) > 1 and run[0] == columns[0],
            len(run),
        ),
        default=[],
    )


def _summary_column(table: Table, run: list[str]) -> str | None:
    """A column at either end of the run that is set just where any of the others is, such as "failed"."""
    if len(run) < 4:
        return None
    try:
        present = label_matrix(replace(table, frame=table.frame[run]), run)[0] == 1
    except DataError:
        return None
    for place in (0, -1):
        own, others = present[:, place], np.delete(present, place, axis=1)
        union = others.any(axis=1)
        is_like_one = others.sum(axis=0).max() > 0.8 * own.sum()
        if not is_like_one and 10 <= own.sum() < 0.7 * len(own) and (own & union).sum() > 0.9 * (own | union).sum():
            return run[place]
    return None


def _as_count(names: list[str], columns: list[str]) -> int:
    return -len(names) if names == columns[-len(names) :] else len(names) if names == columns[: len(names)] else 0
