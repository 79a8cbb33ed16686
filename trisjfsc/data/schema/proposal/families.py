"""Columns that belong to one question: a box for each option, a header that repeats, or the same answers joined."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Bools
from trisjfsc.data.schema.columns import is_yes_no, spellings, without_empty
from trisjfsc.data.schema.definition import NAMES, Labels
from trisjfsc.data.schema.proposal.meanings import (
    MOST_ANSWERS,
    Meanings,
    is_named_in,
    is_yes,
    proposed_meanings,
    tick_of,
)
from trisjfsc.data.schema.proposal.options import listed_options
from trisjfsc.data.schema.tag_cells import PLAIN, SEPARATORS, cell_contents
from trisjfsc.data.schema.tag_columns import are_tag_columns
from trisjfsc.data.spelling import as_text, folded, is_missing
from trisjfsc.data.table import Table

# What stands between a question and its option, as in "Q - bus", "Q/bus", "Q [bus]", "Q (choice=bus)" and "q___1".
_STEM = re.compile(r".*(?: - |[/\[(=:?._|])\s*", re.DOTALL)
_NUMBERED_STEM = re.compile(r"[A-Za-z]{1,3}\d+(?=[a-z]?$|r\d+$)")  # as in Q7a and Q7r1
_OF_A_SURVEY = re.compile(r" - |[/\[?]|choice=|___|^[A-Za-z]{1,2}\d+[a-z]?[\W_]*$|^Answer\.")
SURELY_A_QUESTION = re.compile(r"[\[?]|choice=|___|^[QqVv]\d+[a-z]?[\W_]*$|^Answer\.|Selected Choice")
_AFTER_WORDING = re.compile(r"( - Selected Choice| ?\(choice)?[\s\-/\[(=:._|]*$")
_WRITE_IN = re.compile(r"other|text|specify|comment|sonstig|autre|otro", re.IGNORECASE)
_ORDER_SHOWN = re.compile(r"Display Order|_DO(_|$)")
_REPEAT = re.compile(r"(.+)(?: \(\d+\)|\.\d+)", re.DOTALL)  # as we number a repeated name, and as pandas does
SAMPLE_ROWS = 1000
LEAST_OVERLAP = 0.9  # of the rows that either has, for a tag and a column to say the same


class Family(NamedTuple):
    """Columns with a yes or a no for each option of one question."""

    stem: str  # with which their names start
    columns: list[str]
    meanings: Meanings

    @property
    def wording(self) -> str:
        return wording_of(self.stem)

    @property
    def is_surely_a_question(self) -> bool:
        return bool(SURELY_A_QUESTION.search(self.stem))

    @property
    def is_of_a_survey(self) -> bool:
        return bool(_OF_A_SURVEY.search(self.stem) or (self.meanings.values and (self.stem or self.meanings.is_sure)))


_found = WeakKeyDictionary[Table, list[Family]]()  # several steps of a proposal ask for them


def wording_of(stem: str) -> str:
    return _AFTER_WORDING.sub("", stem)


def stem_of(names: Sequence[str]) -> str:
    """The start that the names share, up to a sign that could part a question from its option."""
    if match := _STEM.match(_shared_start(names)):
        return match[0]
    numbered = {match[0] if (match := _NUMBERED_STEM.match(name)) else "" for name in names}
    return numbered.pop() if len(numbered) == 1 else ""


def option_names(names: Sequence[str]) -> list[str]:
    """The names without their question."""
    start = len(stem_of(names))
    end = re.search(r"(\.\w+|[)\]])?$", _shared_start([name[::-1] for name in names])[::-1])
    return [name[start:].removesuffix(end[0] if end and start else "") or name for name in names]


def families(table: Table) -> list[Family]:
    """In the order of the columns. Write-ins belong to none, and empty columns are passed over."""
    if table not in _found:
        _found[table] = _families(without_empty(table.frame))
    return _found[table]


def _families(frame: pd.DataFrame) -> list[Family]:
    places = {name: place for place, name in enumerate(frame.columns)}
    names = [str(name) for name, column in frame.items() if _may_be_an_option(str(name), column)]
    stems = [stem_of(pair) if places[pair[1]] - places[pair[0]] < 6 else "" for pair in pairwise(names)]
    runs = [names[:1]]
    for at, name in enumerate(names[1:]):
        if _goes_on(stems, at):
            runs[-1].append(name)
        else:
            runs.append([name])
    # Options that name no question go together if they are adjacent, and answered in words or codes.
    lone = {run[0] for run in runs if len(run) == 1 and not is_yes_no(frame[run[0]])}
    runs += [list(run) for is_lone, run in groupby(frame.columns, lone.__contains__) if is_lone]
    found = [
        Family(stem_of(run), run, meanings)
        for run in runs
        if len(run) > 1 and (meanings := proposed_meanings(frame[run])) is not None
    ]
    return sorted(found, key=lambda family: places[family.columns[0]])


def repeated_headers(frame: pd.DataFrame) -> dict[str, list[str]]:
    """By the first, the columns under one name that list a row's tags: each is filled only after the one before."""
    repeats = defaultdict[str, list[str]](list)
    for name in frame.columns:
        if (match := _REPEAT.fullmatch(name)) and match[1] in frame:
            repeats[match[1]].append(name)
    found = {}
    for first, others in repeats.items():
        columns = [first, *others]
        filled = (cells := np.column_stack([as_text(frame[name]) for name in columns])) != ""
        is_odd = filled[:, 1:] & (~filled[:, :-1] | (cells[:, 1:] == cells[:, :-1]))
        is_packed = is_odd.any(axis=1).mean() <= 0.05 or are_tag_columns(frame[columns], {})
        words = {text for name in columns for text in spellings(frame[name]) if re.search(r"[^\W\d]", text)}
        is_write_in = tick_of(frame[first]) and _WRITE_IN.search(first)
        if is_packed and len(words) > 1 and not is_write_in and proposed_meanings(frame[columns]) is None:
            found[first] = columns
    return found


def write_ins(frame: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """The columns in which a few rows spell out their "other" answer to this question, or that order its options."""
    wording = wording_of(stem_of(columns) if len(columns) > 1 else columns[0])
    rests = {name: name[len(wording) :] for name in frame if wording and name.startswith(wording)}
    after = frame.columns[frame.columns.get_loc(columns[-1]) + 1 :][:1]
    rests |= {name: f" {name}" for name in after if re.match(r"(if )?other\b", name, re.IGNORECASE)}
    return [
        name
        for name, rest in rests.items()
        if name not in columns
        and re.match(r"[\W_]", rest)
        and (_ORDER_SHOWN.search(rest) or (_WRITE_IN.search(rest) and 0 < (as_text(frame[name]) != "").mean() < 0.5))
    ]


def joined_column(frame: pd.DataFrame, columns: Sequence[str], present: Bools, among: Collection[str]) -> Labels | None:
    """A column that lists the options which are ``present`` (n, c) in these columns, with the tag for each."""
    rows = slice(None, None, -(-len(frame) // SAMPLE_ROWS))
    options, present = option_names(columns), present[rows]
    for name in frame[list(among)].select_dtypes("category"):
        if not _has_lists(spellings(frame[name], 300)):
            continue
        codes, texts = pd.factorize(as_text(frame[name].iloc[rows]))
        if len(set(zip(codes.tolist(), map(bytes, present), strict=True))) > 1.2 * len(texts) + 2:
            continue  # equal cells would go with equal labels
        for separator, style, lists in _cuttings(texts.tolist(), np.bincount(codes), options):
            if tags := _tags_of_labels([lists[code] for code in codes], present, options):
                return Labels((name,), NAMES, tags, style, separator)
    return None


def _shared_start(names: Sequence[str]) -> str:
    first, last = min(names), max(names)
    return next((first[:at] for at, letter in enumerate(first) if letter != last[at]), first)


def _may_be_an_option(name: str, column: pd.Series) -> bool:
    if len(values := frozenset(spellings(column, MOST_ANSWERS + 2))) > MOST_ANSWERS + 1:
        return False
    if is_yes_no(column):
        return True
    if tick := tick_of(column):
        may_be_written_in = _WRITE_IN.search(name[-30:]) and not (tick.isdigit() or is_yes(tick))
        return is_named_in(tick, name) or not may_be_written_in
    return _may_be_answers(values)


@lru_cache(1000)
def _may_be_answers(values: frozenset[str]) -> bool:
    """An option that nobody chose has only a no, which means something only beside a yes."""
    columns = (pd.DataFrame({"": pd.Categorical([*values, extra])}) for extra in ("", "1", "yes"))
    return any((meanings := proposed_meanings(each)) is not None and not meanings.are_ticks for each in columns)


def _goes_on(stems: list[str], at: int) -> bool:
    """Whether two neighbours are of one question, and do not merely share its group, as g/q1/a and g/q2/a do."""
    stem, others = stems[at], stems[max(at - 1, 0) : at] + stems[at + 1 : at + 2]
    sign = stem.rstrip()[-1:]
    rests = [other[len(stem) :] for other in others if other.startswith(stem) and other != stem]
    if not stem or (not SURELY_A_QUESTION.search(stem) and any(map(SURELY_A_QUESTION.search, rests))):
        return False
    n_longer = sum(sign in rest or bool(re.search(r"\d\W*_?$|\[", rest)) for rest in rests)
    is_path = sign == "/" and " " not in stem
    return n_longer < (1 if is_path else 2) and not any("[" in rest and "[" not in stem for rest in rests)


def _has_lists(texts: list[str]) -> bool:
    return len(texts) > 2 and bool(re.search(rf"[{SEPARATORS} /+#]", "\0".join(texts)))


def _cuttings(texts: list[str], counts: np.ndarray, options: list[str]) -> Iterator[tuple[str, str, list[list[str]]]]:
    """The tags of each cell: as any list is cut, and then as the options' own words, between spaces."""
    texts = ["" if is_missing(text) else text for text in texts]
    separator, contents, style = cell_contents(texts)
    if style == PLAIN:
        separator, known, _ = listed_options(dict(zip(texts, counts, strict=True)), separator)
        contents = cell_contents(texts, separator, style, known).contents
    yield separator, style, [list(content or ()) for content in contents]
    yield " ", PLAIN, [list(content or ()) for content in cell_contents(texts, " ", PLAIN, options).contents]


def _tags_of_labels(lists: list[list[str]], present: Bools, options: list[str]) -> tuple[str, ...]:
    """Empty unless nearly all that the lists hold is the labels again. A label that no row has keeps its name."""
    counts = Counter(tag for tags in lists for tag in tags)
    tags = [tag for tag, _ in counts.most_common(3 * len(options))]
    if max(map(len, lists)) < 2 or sum(counts[tag] for tag in tags) < 0.8 * counts.total():
        return ()
    has = np.array([[tag in row for tag in tags] for row in map(set, lists)], dtype=float)
    both = present.T @ has
    overlap = both / (present.sum(axis=0)[:, None] + has.sum(axis=0) - both)
    overlap += 0.5 * np.equal.outer(list(map(folded, options)), list(map(folded, tags))) * (overlap > 0.5)
    found = [
        tags[row.argmax()] if row.max() >= LEAST_OVERLAP else name for row, name in zip(overlap, options, strict=True)
    ]
    n_matched = sum(counts[tag] for tag in found)
    return (
        tuple(found) if len(set(found)) == len(found) and n_matched >= 0.8 * max(counts.total(), present.sum()) else ()
    )
