"""Whether several raters labelled each item, and which rows they skipped."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, product

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Ints
from trisjfsc.data.errors import DataError, Note, Question, Remedy
from trisjfsc.data.schema.columns import spellings
from trisjfsc.data.schema.definition import BY_BLOCK, BY_COLUMN, BY_ENTRY, BY_FILE, BY_ROW, NAMES, Labels
from trisjfsc.data.schema.keys import item_numbers
from trisjfsc.data.schema.numerals import looks_numeric
from trisjfsc.data.schema.proposal.bookkeeping import is_bookkeeping, names_rows, words_a_cell
from trisjfsc.data.schema.proposal.verdicts import proposed_verdict
from trisjfsc.data.schema.reading.ballots import entries_in, labels_key, void_rows
from trisjfsc.data.schema.roles import DATE_TEXT, ID_NAME, IGNORED, NUMBERED_RATER, RATER, RATER_NAME, RATER_WORD, Role
from trisjfsc.data.schema.tag_columns import NO_TAG
from trisjfsc.data.spelling import as_text, counted, listing, plain, quoted
from trisjfsc.data.table import UNMARKED, Table, part_kind

# These name raters too, but as often customers or authors.
_PERSON = re.compile(r"user|reviewer|reader|expert|participant|session|student|volunteer|e-?mail|^(by|who)$", re.I)
_VERDICT = re.compile(r"(^|\W)answer$|(assignment|annotation|response)[\W_]?status$", re.IGNORECASE)
_WAS_SKIPPED = re.compile(r"(^|\W)(was_|is_)?(cancell?ed|skipped)$", re.IGNORECASE)
_VOID = {"ignore", "reject", "rejected", "skip", "skipped", "discarded"}
_OF_THE_RATER = re.compile(r"confiden|comment|note|remark|seconds|duration|difficult|unsure|unclear", re.IGNORECASE)
_MAJORITY = "A label is their majority, and a tie is unknown."
MOST_COLUMNS = 200  # that are looked at
MOST_SLIPS = 0.05  # of the repeated items, those in which a feature may differ or a rater come twice


@dataclass(frozen=True, eq=False)
class Raters:
    labels: Labels
    key: str | None
    roles: dict[str, Role] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def proposed_raters(table: Table, labels: Labels, key: str | None, given: Mapping[str, str]) -> Raters:
    """``given`` are the roles that the user or the file gave. A column with another role than RATER names no rater."""
    chosen = next((name for name, role in given.items() if role == RATER), None)
    if labels.votes == BY_BLOCK:
        return Raters(labels, key, notes=[Note(f"Each rater has a column for each label. {_MAJORITY}")])
    if labels.votes == BY_COLUMN:
        return _by_column(table, labels, key)
    if chosen is None and (found := _by_entry(table, labels, key)):
        return found
    may_be_judged = labels.form == NAMES and len(labels.columns) == 1 and not labels.verdict
    if may_be_judged and (verdict := proposed_verdict(table.frame, labels.columns[0], given)):
        return _with_verdicts(table, replace(labels, verdict=verdict[0]), key or verdict[1], given)
    is_declined = chosen is None and any(RATER_NAME.search(name) for name in given)
    found = (None if is_declined else _by_row(table, labels, key, given, chosen)) or Raters(labels, key)
    if chosen is not None and not found.labels.votes:
        raise DataError(
            f"{table.name}: {quoted(chosen)} is to name the raters, but no column tells which rows are of one item.",
            remedies=[Remedy("Choose the key", "key", found=tuple(table.frame))],
        )
    return _with_void_rows(table, found, given)


def rater_columns(frame: pd.DataFrame) -> list[str]:
    """Columns of text that are named after raters, as coder1 and coder2 are, and draw on the same words."""
    names = [name for name in filter(RATER_WORD.search, frame.columns) if frame[name].dtype == "category"]
    stocks = [set(re.findall(r"[^\W\d_]{2,}", " ".join(spellings(frame[name])).lower())) for name in names]
    is_alike = len({re.sub(r"\d+|(?<=[\W_])[A-Za-z]$", "", name) for name in names}) == 1
    is_alike |= all(RATER_WORD.match(name) and not ID_NAME.search(name) for name in names)
    if len(names) < 2 or not is_alike or set.union(*stocks) <= {"yes", "no", "true", "false"}:
        return []
    return names if 2 * len(set.intersection(*stocks)) >= min(map(len, stocks)) > 0 else []


def rater_blocks(names: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """If there is a column for each rater and label, as coder1_bus is: the columns rater by rater, and the labels."""
    places = {}
    for name in names:
        if (rater := NUMBERED_RATER.search(name)) is None:
            return None
        places[rater[0].lower(), (name[: rater.start()] + name[rater.end() :]).strip(" _-.:/()[]")] = name
    raters, labels = (tuple(dict.fromkeys(each)) for each in zip(*places, strict=True))
    is_whole = len(raters) > 1 and all(labels) and len(raters) * len(labels) == len(names) == len(places)
    return (tuple(places[pair] for pair in product(raters, labels)), labels) if is_whole else None


def _with_verdicts(table: Table, labels: Labels, key: str | None, given: Mapping[str, str]) -> Raters:
    found = proposed_raters(table, labels, key, {**given, labels.verdict: IGNORED})
    rows = f"Rows that share {quoted(key)} are one item, and " if key else ""
    text = f"{rows}{quoted(labels.verdict)} says whether each row's tag applies. A tag that has no row is unknown."
    note = Note(text, Remedy("Take every tag as it stands", "roles", {labels.verdict: "ignore"}, labels.verdict))
    roles = found.roles | {labels.verdict: Role(IGNORED, "It says whether the tag applies.")}
    return replace(found, roles=roles, notes=[note, *found.notes])


def _by_column(table: Table, labels: Labels, key: str | None) -> Raters:
    """A blank is no vote if the raters took turns, or if they have a word for "no tag"."""
    cells = np.column_stack([as_text(table.frame[name]) for name in labels.columns])
    n_filled, meanings = (cells != "").sum(axis=1), dict(labels.meanings)
    notes = [Note(f"Each of {listing(labels.columns)} is one rater. {_MAJORITY}")]
    if (cells == "").any() and "" not in meanings:
        no_tags = any(text.lower() in {*NO_TAG, "[]"} for text in set(cells.ravel()))
        in_turns = (n_filled < cells.shape[1]).mean() > 0.5 and (n_filled > 0).mean() > 0.9
        taken, other = (None, 0) if no_tags or in_turns else (0, None)
        said = {0: "no tag", None: "no vote"}
        remedy = Remedy(f"Read it as {said[other]}", "label_values", meanings | {"": other})
        notes.append(Question(f"A rater's blank cell is taken as {said[taken]}.", remedy))
        labels = replace(labels, meanings=tuple(sorted((meanings | {"": taken}).items())))
    return Raters(labels, key, notes=notes)


def _by_entry(table: Table, labels: Labels, key: str | None) -> Raters | None:
    column = table.frame[labels.columns[0]]
    if labels.form != NAMES or len(labels.columns) > 1 or column.dtype != "category":
        return None
    lists = [entries_in(text) for text in spellings(column) if re.match(r"\[\s*\{", text)]
    entries = [entry for each in lists for entry in each]
    fields = dict.fromkeys(name for entry in entries for name in entry)
    rater = next((name for names in (RATER_NAME, _PERSON) for name in fields if names.search(name)), None)
    if rater is None or not any(map(labels_key, entries)):
        return None
    void = {
        (name, value)
        for entry in entries
        for name, value in entry.items()
        if isinstance(value, str) and _is_void("response status" if name == "status" else name, value)
    }
    n_raters = max(len({str(entry.get(rater)) for entry in each}) for each in lists)
    is_wrapped = any(isinstance(entry.get(labels_key(entry)), list) for entry in entries)  # then [] is no vote
    if not void and n_raters == 1 and not (is_wrapped and "[]" in spellings(column)):
        return None
    text = f"Each entry in {quoted(column.name)} is one rater's. {_MAJORITY}"
    return Raters(replace(labels, votes=BY_ENTRY, rater=rater, void=tuple(sorted(void))), key, notes=[Note(text)])


def _by_row(
    table: Table, labels: Labels, key: str | None, given: Mapping[str, str], chosen: str | None
) -> Raters | None:
    names = [name for name in table.frame if name not in labels.columns]
    for rater, raters, is_sure in _possible_raters(table, labels, [n for n in names if n not in given], key, chosen):
        frame = table.frame[[name for name in names[:MOST_COLUMNS] if name != rater]]
        content = [name for name in frame if given.get(name) != IGNORED and _is_content(name, frame[name], raters)]
        if (item := key or _item_column(table, labels, frame, content, raters, is_sure or bool(chosen))) is None:
            continue
        items = item_numbers(table.frame, item)
        if not chosen and not _has_several_raters(table, labels, items, raters):
            continue
        if not is_sure and key is not None and _varying(frame[content], items):
            continue
        if not rater and not _varying(table.frame[list(labels.columns)], items, most_slips=0):
            continue  # the files merely overlap
        who = f"{quoted(rater)} names the raters" if rater else "Each file is one rater's"
        if rater and not (is_sure or _PERSON.search(rater)):
            text = f"Rows that share {quoted(item)} differ only in {quoted(rater)} and their labels, as raters' would."
            remedy = Remedy("Take them as raters, and go by their majority", "roles", {rater: RATER}, rater)
            return Raters(labels, key, notes=[Question(text, remedy)])
        text = (
            f"{who}: {len(items):,} rows hold the votes of {raters.max() + 1:,} raters on {items.max() + 1:,} "
            f"items, told apart by {quoted(item)}. {_MAJORITY}"
        )
        apart = Remedy("Keep the rows apart", *(("roles", {rater: "ignore"}, rater) if rater else ("shapes", False)))
        note = Note(text) if chosen else (Note if is_sure else Question)(text, apart)
        remarks = table.frame[list(filter(_OF_THE_RATER.search, names))]
        own = [*_varying(table.frame[names], items), *_varying(remarks, items, most_slips=0)]
        own = [name for name in own if name not in (rater, item, *given)]
        roles = dict.fromkeys(own, Role(IGNORED, "It differs between the raters of one item."))
        roles |= {rater: Role(RATER, "It names the raters.")} if rater else {}
        votes = BY_ROW if rater else BY_FILE
        return Raters(replace(labels, votes=votes, rater=rater), item, roles, [note])
    return None


def _possible_raters(
    table: Table, labels: Labels, names: list[str], key: str | None, chosen: str | None
) -> Iterator[tuple[str, Ints, bool]]:
    """A column, or "" for the files; each row's rater by it; and whether its name or its values say so. Best first."""
    frame, holder = table.frame, table.holder(labels.columns[0])
    if chosen is not None:
        yield chosen, item_numbers(frame, chosen), True
        return
    names = [name for name in names[:MOST_COLUMNS] if name != key]
    few = [
        name for name, cells in frame[names].select_dtypes("category").items() if 1 < len(spellings(cells, 31)) <= 30
    ]
    sure = [*filter(RATER_NAME.search, names), *(n for n in few if all(map(RATER_WORD.match, spellings(frame[n]))))]
    has_ids = key is not None or any(
        name in sure or (ID_NAME.search(name) and frame[name].duplicated().mean() > 0.4) for name in names
    )
    for name in dict.fromkeys([*sure, *filter(_PERSON.search, names), *(few[:20] if has_ids else [])]):
        if 1 < (raters := item_numbers(frame, name)).max() + 1 < len(frame):
            yield name, raters, name in sure
    if len(holder.parts) > 1 and all(part_kind(part.name) == UNMARKED for part in holder.parts):
        yield "", holder.places()[0], False


def _is_content(name: str, column: pd.Series, raters: Ints) -> bool:
    """Whether a column may describe the item, and not the rater or the act of rating."""
    if column.groupby(raters).nunique().max() <= 1 or is_bookkeeping(name, column) or _VERDICT.search(name):
        return False
    return not ID_NAME.search(name) and not all(map(DATE_TEXT.fullmatch, filter(None, spellings(column)[:20])))


def _item_column(
    table: Table, labels: Labels, frame: pd.DataFrame, content: list[str], raters: Ints, is_sure: bool
) -> str | None:
    """The finest column within whose values the content is alike. Sure raters may each add some of their own."""
    texts = [name for name in content if words_a_cell(name, frame[name]) >= 4 and (as_text(frame[name]) != "").all()]
    sizes = {name: frame[name].nunique() for name in frame}
    possible = [name for name in frame if len(frame) / 100 <= sizes[name] < len(frame) and sizes[name] > 1]
    possible = [name for name in possible if name in content or ID_NAME.search(name) or names_rows(name, frame[name])]
    for name in sorted(possible, key=lambda name: (-sizes[name], not ID_NAME.search(name)))[:12]:
        is_named = bool(ID_NAME.search(name) or name in texts or names_rows(name, frame[name]))
        if not is_named and any("." in text and looks_numeric(text) for text in spellings(frame[name], 20)):
            continue  # a measurement
        items = item_numbers(frame, name)
        if not _has_several_raters(table, labels, items, raters, 0 if is_sure else 0.5):
            continue
        others = [other for other in content if other != name]
        varying = _varying(frame[others], items)
        if not is_sure:
            is_alike = not varying and (bool(others) or name in texts)
        elif texts:
            is_alike = not set(texts) <= set(varying)
        else:
            is_alike = 4 * len(list(filterfalse(_OF_THE_RATER.search, varying))) <= len(others) and (
                is_named or bool(others)
            )
        if is_alike:  # two items may happen to have the same value in a finer column, but not the same ID
            same = (other for other in possible if ID_NAME.search(other) and sizes[other] == sizes[name])
            return next((other for other in same if (item_numbers(frame, other) == items).all()), name)
    return None


def _has_several_raters(table: Table, labels: Labels, items: Ints, raters: Ints, least_share: float = 0) -> bool:
    """Whether items have more than one rater, and a rater comes again only with another tag."""
    pairs = pd.DataFrame({"item": items, "rater": raters})
    is_shared = pairs.drop_duplicates()["item"].value_counts() > 1
    if labels.form == NAMES:
        pairs["tags"] = as_text(table.frame[labels.columns[0]])
    return bool(is_shared.mean() > max(least_share, 0.01) and pairs.duplicated().mean() <= MOST_SLIPS)


def _varying(frame: pd.DataFrame, items: Ints, most_slips: float = MOST_SLIPS) -> list[str]:
    repeated = np.bincount(items)[items] > 1
    if frame.empty or not repeated.any():
        return []
    shares = (frame[repeated].groupby(items[repeated]).nunique(dropna=False) > 1).mean()
    return list(shares.index[shares > most_slips])


def _is_void(name: str, value: str) -> bool:
    if _WAS_SKIPPED.search(name):
        return plain(value) in ("true", "1")
    return bool(_VERDICT.search(name)) and plain(value) in _VOID


def _with_void_rows(table: Table, found: Raters, given: Collection[str]) -> Raters:
    """Without raters, only a column of accept, reject and ignore is a verdict: an order may be cancelled too."""
    void = []
    for name in table.frame:
        if name not in (*given, *found.labels.columns) and (_VERDICT.search(name) or _WAS_SKIPPED.search(name)):
            values = spellings(table.frame[name])
            if found.labels.votes or set(values) - {"reject", "ignore", ""} == {"accept"}:
                void += [(name, value) for value in values if _is_void(name, value)]
    labels = replace(found.labels, void=tuple(void))
    if not void or (is_void := void_rows(table, labels)).all():
        return found
    name = void[0][0]
    text = (
        f"{counted(is_void.sum(), 'row')} with {listing([value for _, value in void])} in {quoted(name)} are taken "
        "as not labelled."
    )
    question = Question(text, Remedy("Take their labels as they stand", "roles", {name: "ignore"}, name))
    roles = {name: Role(IGNORED, "It says which rows were labelled.") for name, _ in void}
    return Raters(labels, found.key, found.roles | roles, [*found.notes, question])
