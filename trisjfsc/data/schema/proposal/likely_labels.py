"""Which columns look like labels, where a file does not say, or says it doubtfully."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools
from trisjfsc.data.errors import DataError, LabelChoiceNeeded, Remedy
from trisjfsc.data.schema.columns import as_count, is_yes_no, spellings
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.roles import DATE_TEXT
from trisjfsc.data.schema.tag_cells import PLAIN, cell_contents
from trisjfsc.data.schema.tag_columns import are_tag_columns
from trisjfsc.data.spelling import as_text, counted, is_missing, listing, quoted, truth
from trisjfsc.data.table import Table

LABEL_NAME = re.compile(r"(label|class|target|tag|topic|lbl)(?-i:(?![a-z]))|[yl][\W_]?\d+$|y[\W_]", re.IGNORECASE)
SAYS_TAGS = re.compile(r"labels|tags", re.IGNORECASE)
_HINTS_AT_TAGS = re.compile(
    r"label|tag|class|categor|genre|topic|target|keyword|^(cats|accept|annotations?|choices)$", re.IGNORECASE
)


def label_question(table: Table, others: Collection[str] = ()) -> LabelChoiceNeeded:
    """The question to put to the user, with the likeliest answer. The ``others`` are known to be no labels."""
    columns = table.frame.columns.tolist()
    if len(columns) == 1:
        raise DataError(f"{table.name} has only one column, so it is no table of features and labels. Give both.")
    proposed, reason = _proposal(replace(table, frame=table.frame.drop(columns=list(others), errors="ignore")), columns)
    if table.parts[0].format == "arff":
        reason = f"An XML file usually names them: add it, if one came with the data. {reason}"
    return _asking(f"{table.name} does not say which columns are labels. {reason}", table, proposed, reason)


def _asking(message: str, table: Table, proposed: list[str] | str, reason: str) -> LabelChoiceNeeded:
    columns = table.frame.columns.tolist()
    # A count is of the file's columns, before any object in them is opened.
    is_countable = isinstance(proposed, list) and all(
        "." not in name or name in table.parts[0].columns for name in columns
    )
    remedies = [Remedy("Choose the labels", "labels", found=tuple(columns))]
    if proposed:
        remedies.insert(0, Remedy("Accept that", "labels", (is_countable and as_count(proposed, columns)) or proposed))
    return LabelChoiceNeeded(message, columns, proposed, reason, remedies)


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
    return _asking(f"{table.name}: {reason} An XML file would settle it.", table, other, reason)


def holds_label_objects(name: str, column: pd.Series) -> bool:
    """Whether a column of objects is better taken whole, as labels, than as a column for each key."""
    contents = cell_contents([text for text in spellings(column)[:200] if not is_missing(text)])[1]
    values = {value for content in contents if isinstance(content, dict) for value in content.values()}
    answers = {truth(value) for value in values if value}
    are_alike = len({frozenset(content or ()) for content in contents}) == 1
    has_answers = answers == {0, 1} and any(len(content or ()) > 1 for content in contents)
    return (
        bool(_HINTS_AT_TAGS.search(name))
        or has_answers
        or (not are_alike and all(map(looks_numeric, values)) and bool(values))
    )


def sums_up(column: pd.Series, present: Bools) -> bool:
    """Whether a yes/no column is set just where any of three or more labels is, and is not one of them again."""
    own, union = _says_yes(column), present.any(axis=1)
    is_like_one = present.shape[1] < 3 or present.sum(axis=0).max() > 0.8 * own.sum()
    return not is_like_one and 10 <= own.sum() < 0.7 * len(own) and (own & union).sum() > 0.9 * (own | union).sum()


def _proposal(table: Table, columns: list[str]) -> tuple[list[str] | str, str]:
    frame = table.frame
    side_by_side = _side_by_side(frame)
    binary = [name for name, column in frame.items() if name not in side_by_side and is_yes_no(column)]
    named = [name for name in binary if LABEL_NAME.match(name)]
    tag_columns = [name for name, column in frame.items() if _holds_tags(name, column)]
    hinted = sorted(filter(_HINTS_AT_TAGS.search, tag_columns), key=lambda name: not SAYS_TAGS.fullmatch(name.strip()))
    if 1 < len(named) < frame.shape[1] and not (hinted and SAYS_TAGS.fullmatch(hinted[0])):
        return named, f"{len(named):,} yes/no columns are named like labels: {listing(named)}."
    run = _best_run(table, binary) if binary else []
    if side_by_side and len(run) < 3 and not (hinted and SAYS_TAGS.fullmatch(hinted[0])):
        return side_by_side, f"The columns {listing(side_by_side)} hold one tag a cell."
    if (hinted and (len(run) < 3 or SAYS_TAGS.fullmatch(hinted[0]))) or (tag_columns and len(run) < 2):
        column = hinted[0] if hinted else tag_columns[-1]
        return column, f"Column {quoted(column)} holds lists of tags."
    if not run and (single := [name for name in frame if _HINTS_AT_TAGS.search(name) and name not in binary]):
        return single[-1], f"Column {quoted(single[-1])} is named like a column of tags."
    if not run:
        return [], f"{'Every' if len(binary) == frame.shape[1] else 'No'} column holds only yes and no."
    summary = _summary_column(frame, run)
    run = [name for name in run if name != summary]
    count = as_count(run, columns)
    which = f"The {'last' if count < 0 else 'first'} " if count else ""
    hold = "holds" if len(run) == 1 else "hold"
    reason = f"{which}{counted(len(run), 'column')} {hold} only yes and no: {listing(run)}."
    return run, reason + (f" {quoted(summary)} is left out, as it sums up the others." if summary else "")


def _side_by_side(frame: pd.DataFrame) -> list[str]:
    """Columns that are named like tags and hold one a cell: those that differ only in a number, or else all."""
    hinted = list(filter(_HINTS_AT_TAGS.search, frame.columns))
    by_stem = defaultdict[str, list[str]](list)
    for name in hinted:
        by_stem[re.sub(r"[\W\d_]", "", name.lower())].append(name)
    return next((names for names in [*by_stem.values(), hinted] if are_tag_columns(frame[names], {})), [])


def _holds_tags(name: str, column: pd.Series) -> bool:
    if column.dtype != "category" or is_yes_no(column):
        return False
    texts = [text for text in spellings(column)[:2000] if not is_missing(text)]
    if SAYS_TAGS.fullmatch(name):
        return True
    is_hinted = _HINTS_AT_TAGS.search(name)
    if not is_hinted and all(looks_numeric(text) or DATE_TEXT.fullmatch(text) for text in texts[:200]):
        return False
    separator, contents, style = cell_contents(texts)
    if any(isinstance(content, dict) for content in contents):
        return True  # other objects are opened by now
    tags = {tag for content in contents for tag in content or []}
    is_vector = all(map(looks_numeric, tags)) and any(re.search(r"\.\d*[1-9]", tag) for tag in tags)
    return bool(separator or style != PLAIN) and not is_vector and bool(is_hinted or len(tags) < len(texts))


def _best_run(table: Table, binary: list[str]) -> list[str]:
    """Adjacent yes/no columns: at the end, or else at the start, or else as many as there are."""
    columns, is_binary = table.frame.columns.tolist(), set(binary).__contains__
    if len(binary) == len(columns):  # then only the names can tell
        stems = [list(names) for _, names in groupby(columns, lambda name: re.sub(r"\d+$", "", name))]
        if len(stems) < 2 or len(stems[-1]) > 1:
            return stems[-1] if len(stems) > 1 else []
        return columns[len(stems[0]) :] if len(stems[0]) > len(columns) / 2 else []  # after numbered features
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


def _summary_column(frame: pd.DataFrame, run: list[str]) -> str | None:
    """A column at either end of the run that is set just where any of the others is, such as "failed"."""
    present = np.column_stack([_says_yes(frame[name]) for name in run])
    return next((run[end] for end in (0, -1) if sums_up(frame[run[end]], np.delete(present, end, axis=1))), None)


def _says_yes(column: pd.Series) -> Bools:
    codes, texts = pd.factorize(as_text(column))
    return np.array([truth(text) == 1 for text in texts])[codes]
