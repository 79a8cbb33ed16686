"""Which columns look like labels, where a file does not say, or says it doubtfully."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools
from trisjfsc.data.errors import DataError, LabelChoiceNeeded, Remedy
from trisjfsc.data.schema.columns import as_count, is_yes_no, spellings, without_empty
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.proposal.families import Family, families, repeated_headers
from trisjfsc.data.schema.proposal.options import are_code_lists, listed_options
from trisjfsc.data.schema.proposal.raters import rater_columns
from trisjfsc.data.schema.proposal.verdicts import proposed_verdict
from trisjfsc.data.schema.roles import DATE_TEXT
from trisjfsc.data.schema.tag_cells import PLAIN, SEPARATORS, cell_contents, holds_several_answers
from trisjfsc.data.schema.tag_columns import are_tag_columns
from trisjfsc.data.spelling import by_text, counted, is_missing, listing, quoted, truth
from trisjfsc.data.table import Table

LABEL_NAME = re.compile(r"(label|class|target|tag|topic|lbl)(?-i:(?![a-z]))|[yl][\W_]?\d+$|y[\W_]", re.IGNORECASE)
SAYS_TAGS = re.compile(r"labels|tags", re.IGNORECASE)
_HINTS_AT_TAGS = re.compile(
    r"label|tag|class|categor|genre|topic|target|keyword|all that apply|^(cats|accept|annotations?|choices)$|^Answer\.",
    re.IGNORECASE,
)


def label_question(table: Table, others: Collection[str], shapes: bool) -> LabelChoiceNeeded:
    """The question to put to the user, with the likeliest answer. The ``others`` are known to be no labels."""
    columns = table.frame.columns.tolist()
    if len(columns) == 1:
        raise DataError(f"{table.name} has only one column, so it is no table of features and labels. Give both.")
    rest = replace(table, frame=table.frame.drop(columns=list(others), errors="ignore")) if others else table
    proposed, reason = _proposal(rest, columns, shapes and table.untyped)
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


def _proposal(table: Table, columns: list[str], shapes: bool) -> tuple[list[str] | str, str]:
    frame = without_empty(table.frame)
    side_by_side = _side_by_side(frame)
    binary = [name for name, column in frame.items() if name not in side_by_side and is_yes_no(column)]
    named = [name for name in binary if LABEL_NAME.match(name)]
    listing_tags = {*list_columns(frame), *(repeated_headers(table.frame) if shapes else ())}
    tag_columns = [name for name in frame if name in listing_tags]
    hinted = sorted(filter(_HINTS_AT_TAGS.search, tag_columns), key=lambda name: not SAYS_TAGS.fullmatch(name.strip()))
    if hinted and SAYS_TAGS.fullmatch(hinted[0]):
        return hinted[0], f"Column {quoted(hinted[0])} holds lists of tags."
    if 1 < len(named) < frame.shape[1]:
        return named, f"{len(named):,} yes/no columns are named like labels: {listing(named)}."
    if shapes and (raters := rater_columns(frame)):
        return raters, f"The columns {listing(raters)} hold the tags of one rater each."
    run = _best_run(frame.columns.tolist(), binary) if binary else []
    if run and (frame[run].nunique(dropna=False) < 2).all() and (others := [n for n in binary if n not in run]):
        run = _best_run(frame.columns.tolist(), others)  # constants, such as a count that is always 0
    family = _best_family(families(table), frame, run) if shapes else None
    run = family.columns if family else _spelled_alike(frame, run)
    n_varied = len(list(islice((name for name in run if frame[name].nunique(dropna=False) > 1), 3)))
    if side_by_side and n_varied < 3:
        return side_by_side, f"The columns {listing(side_by_side)} hold one tag a cell."
    if tag_columns and n_varied < 3 and (hinted or n_varied < 2 or _has_clear_lists(frame[tag_columns[-1]])):
        column = hinted[0] if hinted else max(tag_columns[::-1], key=lambda name: _has_clear_lists(frame[name]))
        return column, f"Column {quoted(column)} holds lists of tags."
    if family:
        question = f"the options of {quoted(family.wording)}" if family.wording else f"answered alike: {listing(run)}"
        read = f" The answers are read thus: {family.meanings}." if family.meanings.values else ""
        return run, f"{len(run):,} columns are {question}.{read}"
    single = [name for name in frame if _HINTS_AT_TAGS.search(name) and name not in binary]
    judged = [name for name in single if len(run) < 2 and proposed_verdict(frame, name)]
    if (judged or not n_varied) and (single := judged or [name for name in single if frame[name].nunique() > 1]):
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


def list_columns(frame: pd.DataFrame) -> list[str]:
    """Those that hold lists of tags."""
    return [name for name, column in frame.select_dtypes("category").items() if _holds_tags(name, column)]


def _holds_tags(name: str, column: pd.Series) -> bool:
    if is_yes_no(column):
        return False
    texts = [text for text in spellings(column, 2000) if not is_missing(text)]
    if SAYS_TAGS.fullmatch(name) or are_code_lists(texts):
        return True
    is_hinted = _HINTS_AT_TAGS.search(name)
    if len(texts) < 2 or (not is_hinted and all(looks_numeric(t) or DATE_TEXT.fullmatch(t) for t in texts[:200])):
        return False
    separator, contents, style = cell_contents(texts)
    if any(isinstance(content, dict) for content in contents):
        return True  # other objects are opened by now
    if style == PLAIN and (options := listed_options(dict.fromkeys(texts, 1), separator)).tags:
        separator, contents, _ = cell_contents(texts, options.separator, style, options.tags)
    tags = {tag for content in contents for tag in content or []}
    is_vector = all(map(looks_numeric, tags)) and any(re.search(r"\.\d*[1-9]", tag) for tag in tags)
    are_lists = style != PLAIN or (bool(separator) and any(len(content or ()) > 1 for content in contents))
    # The words of "Very likely" and "Not likely" combine too, but never stand alone.
    stand_alone = style != PLAIN or separator in SEPARATORS or 2 * len(tags.intersection(texts)) >= min(len(tags), 4)
    return are_lists and not is_vector and bool(is_hinted or (len(tags) < len(texts) and stand_alone))


def _has_clear_lists(column: pd.Series) -> bool:
    """Lists of several lengths, and not such as "Smith, Ann"."""
    return holds_several_answers(texts := spellings(column, 2000)) or are_code_lists(list(filter(None, texts)))


def _best_family(found: list[Family], frame: pd.DataFrame, run: list[str]) -> Family | None:
    """The question with most options, unless the ``run`` of yes/no columns is something else, and a better guess."""
    asked = [each for each in found if each.is_of_a_survey or each.wording in frame] or [
        each for each in found if len(run) < 2
    ]
    if (best := max(asked, key=lambda each: len(each.columns), default=None)) is None:
        return None
    n_asked = len({name for each in asked for name in each.columns}.intersection(run))
    is_strong = len(run) >= len(best.columns) or (len(run) > 3 and run[-1] == frame.columns[-1])
    is_plain = best.is_surely_a_question or best.wording in frame
    return None if is_strong and n_asked < 0.7 * len(run) and not (is_plain and n_asked > 2) else best


def _spelled_alike(frame: pd.DataFrame, run: list[str]) -> list[str]:
    """Without a first or last column that says yes in words where four others or more have digits, or the reverse."""
    if len(run) < 5 or not (frame.dtypes[run] == "category").all():
        return run
    has_words = [any(text.isalpha() and truth(text) is not None for text in spellings(frame[name])) for name in run]
    return next((rest for rest, odd in ((run[1:], 0), (run[:-1], -1)) if has_words.count(has_words[odd]) == 1), run)


def _best_run(columns: list[str], binary: list[str]) -> list[str]:
    """Adjacent yes/no columns: at the end, or else at the start, or else as many as there are."""
    if len(binary) == len(columns):  # then only the names can tell
        stems = [list(names) for _, names in groupby(columns, lambda name: re.sub(r"\d+$", "", name))]
        if len(stems) < 2 or len(stems[-1]) > 1:
            return stems[-1] if len(stems) > 1 else []
        return columns[len(stems[0]) :] if len(stems[0]) > len(columns) / 2 else []  # after numbered features
    runs = [list(names) for holds, names in groupby(columns, set(binary).__contains__) if holds]
    return max(
        runs[::-1],
        key=lambda run: (len(run) > 1, run[-1] == columns[-1], len(run) > 1 and run[0] == columns[0], len(run)),
    )


def _summary_column(frame: pd.DataFrame, run: list[str]) -> str | None:
    """A column at either end of the run that is set just where any of the others is, such as "failed"."""
    present = np.column_stack([_says_yes(frame[name]) for name in run])
    return next((run[end] for end in (0, -1) if sums_up(frame[run[end]], np.delete(present, end, axis=1))), None)


def _says_yes(column: pd.Series) -> Bools:
    return by_text(column, lambda text: truth(text) == 1, bool)
