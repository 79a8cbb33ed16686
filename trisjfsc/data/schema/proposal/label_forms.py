"""How the labels are written in their columns: as answers, tags, vectors or objects."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.data.errors import DataError, Note, Question, Remedy, other_labels
from trisjfsc.data.schema.columns import spellings
from trisjfsc.data.schema.definition import COLUMNS, NAMES, OBJECT, VECTOR, Labels
from trisjfsc.data.schema.edits import NONZERO
from trisjfsc.data.schema.proposal.options import listed_options, run_together
from trisjfsc.data.schema.reading.answers import answer_matrix, answer_reader
from trisjfsc.data.schema.reading.labels import Cells, answer_table, cell_labels, label_cells, vector_entries
from trisjfsc.data.schema.tag_cells import PLAIN, SEPARATORS
from trisjfsc.data.schema.tag_columns import NO_TAG, SEPARATOR, is_filler
from trisjfsc.data.spelling import BLANK, UNKNOWN, counted, is_missing, listing, numbered, plain, truth, usual_spellings
from trisjfsc.data.table import Table

FEW_OPTIONS = 40
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def proposed_form(
    table: Table, labels: Labels, key: str | None = None, shapes: bool = True
) -> tuple[Labels, Floats, list[Note]]:
    """The labels with their spelling settled, what that gives, and notes. NAMES stands for any form in one cell."""
    notes: list[Note] = []
    if labels.form != COLUMNS:
        cells = label_cells(table, labels, _known_separator(table, labels, key), None)
        labels = replace(labels, separator=cells.separator, style=cells.style)
        in_one_cell = (_as_objects(cells, labels) or _as_vectors(cells, labels)) if len(cells.columns) == 1 else None
        if shapes and not in_one_cell and cells.style == PLAIN and len(cells.columns) == 1:
            cells, notes = _with_whole_options(cells, labels)
            labels = replace(labels, separator=cells.separator)
        if labels.votes and not in_one_cell:
            labels, notes = _with_word_for_no_tag(cells, labels, notes)
        labels, form_notes = in_one_cell or _as_names(cells, labels)
        notes = form_notes + notes
        if labels.form == NAMES:
            return labels, cell_labels(cells, labels)[0], notes
        table = answer_table(cells, labels)
    answer = answer_reader(labels)
    texts = table.frame[list(labels.names)].select_dtypes("category")
    said = {name: set(map(answer, column.dropna().unique())) for name, column in texts.items()}
    labels = replace(labels, blank_is_absent=tuple(name for name in said if 0 not in said[name]))
    if marked := [name for name in labels.blank_is_absent if None in said[name]]:
        columns = counted(len(marked), "label column")
        notes.append(Note(f"Blank means absent in {columns} with no explicit no: {listing(marked)}."))
    return labels, answer_matrix(table, labels), notes


def _known_separator(table: Table, labels: Labels, key: str | None) -> str | None:
    """Where each row is one tag of an item, a space or a slash belongs to the tag."""
    if len(labels.columns) > 1:
        return SEPARATOR
    has_a_row_a_tag = key is not None and table.frame[key].duplicated().mean() > 0.1
    texts = "".join(spellings(table.frame[labels.columns[0]]))
    return "" if has_a_row_a_tag and not re.search(f"[{SEPARATORS}#]", texts) else None


def _with_whole_options(cells: Cells, labels: Labels) -> tuple[Cells, list[Note]]:
    """The cells, cut again with regard to options that hold a separator, and to rows that use another."""
    counts = zip(cells.texts, np.bincount(cells.codes).tolist(), strict=True)
    options = listed_options({text: count for text, count in counts if not is_missing(text)}, cells.separator)
    if not options.tags:
        return cells, []
    notes: list[Note] = []
    if whole := [tag for tag in options.tags if options.separator in tag and tag not in options.doubtful]:
        notes.append(Note(f"Pieces that belong together are one option: {listing(whole)}."))
    if options.doubtful:
        text = f"Each of {listing(options.doubtful)} is taken as one tag, although it has a separator in it."
        is_cut_there = any(cells.separator in tag for tag in options.doubtful)
        remedies = [Remedy(f"Cut at every {cells.separator!r}", "shapes", False)] if is_cut_there else []
        notes.append(Question(text if remedies else f"{text} If it is several, part them as in other rows.", *remedies))
    return label_cells(cells.table, replace(labels, tags=options.tags), options.separator, PLAIN), notes


def _with_word_for_no_tag(cells: Cells, labels: Labels, notes: list[Note]) -> tuple[Labels, list[Note]]:
    """Raters are made to answer "none", so that it differs from no vote. Then it never stands beside a tag."""
    beside = {tag for content in cells.contents if len(content or ()) > 1 for tag in content or ()}
    alone = {tag for content in cells.contents for tag in content or ()} - beside - dict(labels.meanings).keys()
    if not (words := sorted(tag for tag in alone if plain(tag) in NO_TAG - {"unknown"})):
        return labels, notes
    remedy = Remedy("Take it as a label", "label_values", dict.fromkeys(words, 1), cells.columns[0])
    meanings = tuple(sorted([*labels.meanings, *((word, 0) for word in words)]))
    return replace(labels, meanings=meanings), [*notes, Note(f"{listing(words)} is a vote for no tag.", remedy)]


def _are_numbers(texts: set[str]) -> bool:
    return bool(texts) and all(map(_NUMBER.fullmatch, texts))


def _as_objects(cells: Cells, labels: Labels) -> tuple[Labels, list[Note]] | None:
    """The values decide if all rows have the same keys, or if they say yes and no."""
    objects = [content for content in cells.contents if isinstance(content, dict) and content]
    if not objects or len(objects) < sum(map(bool, cells.contents)):
        return None
    values = {value for each in objects for value in each.values() if not is_missing(value)}
    answers = set(map(truth, values))
    names = tuple(dict.fromkeys(key for content in objects for key in content))
    are_alike = all(len(content) == len(names) for content in objects)
    if not (labels.are_meant or answers == {0, 1} or (are_alike and values and answers != {1})):
        return None
    labels = replace(labels, form=OBJECT, tags=names, omits_absent=not are_alike)
    note = f"The labels are the {counted(len(names), 'name')} in {cells.title}, each with its own answer in a row."
    notes = [Note(note if are_alike else f"{note} A key that is left out is absent.")]
    if None in answers and not labels.are_meant and _are_numbers(values):
        written = answer_table(cells, labels).frame.iloc[np.unique(cells.codes, return_index=True)[1]].to_numpy()
        scores = np.array([np.nan if is_missing(text) else float(text) for text in written.ravel()])
        are_chances = np.nanmax(scores) <= 1 and (scores == 0).mean() < 0.1
        labels = replace(labels, least_score=0.5 if are_chances else 0.0)
        rule = f"a label is taken as present {'from 0.5 up' if are_chances else 'above 0'}"
        remedy = Remedy("Take every score but 0 as present", "label_values", NONZERO, cells.columns[0])
        notes.append(Question(f"The values in {cells.title} are scores, and {rule}.", remedy))
    return labels, notes


def _as_vectors(cells: Cells, labels: Labels) -> tuple[Labels, list[Note]] | None:
    """Lists of one length with an answer for each label. A list of label numbers never repeats one."""
    lists = [list(content) for content in cells.contents if content]
    bits = [vector_entries(entries) for entries in lists if len(entries) == 1]
    are_bits = len(bits) == len(lists) and len(set(map(len, bits))) == 1 and any(each[0] == "0" for each in bits)
    lists = bits if are_bits else lists
    values = {entry for entries in lists for entry in entries if not is_missing(entry)}
    sizes = Counter(map(len, lists))
    if not values or (size := sizes.most_common(1)[0][0]) < 2:
        return None
    are_answers = all(truth(value) is not None for value in values) and len(set(map(plain, values))) <= 3
    n_repeating = sum(len(set(entries)) < len(entries) for entries in lists)
    are_counts = _are_numbers(values) and (n_repeating or labels.are_counts)
    if len(sizes) > 1 and not (are_answers and n_repeating > len(lists) / 2):  # else reading names the odd list
        return None
    if not (are_answers or are_counts or values <= dict(labels.meanings).keys()):
        return None
    note = Note(f"The labels are the {size:,} places of the lists in {cells.title}, and are numbered.")
    return replace(labels, form=VECTOR, tags=tuple(numbered("label", size))), [note]


def _as_names(cells: Cells, labels: Labels) -> tuple[Labels, list[Note]]:
    meant, counts = {plain(tag): meaning for tag, meaning in labels.meanings}, Counter[str]()
    for content, count in zip(cells.contents, np.bincount(cells.codes), strict=True):
        counts.update({tag: count for tag in content or [] if tag and (not meant or meant.get(plain(tag), 1))})
    if not counts or (_are_numbers(set(counts)) and any(float(tag) % 1 for tag in counts)):
        raise DataError(
            f"{cells.table.name}: {cells.title} holds {'measurements' if counts else 'nothing'}, and no labels. "
            "Choose yes/no columns, or one column of tags such as cat;dog.",
            remedies=[other_labels(cells.table.frame, cells.columns[0])],
        )
    usual = usual_spellings(counts)
    names = sorted(set(usual.values()), key=lambda name: (name.zfill(20) if name.isdigit() else name.casefold(), name))
    notes = [Note(f"The labels are the {counted(len(names), 'tag')} in {cells.title}, {_how_written(cells, labels)}.")]
    if len(names) < len(usual):
        notes.append(Note("Tags that differ only in letter case, spacing or a final period are taken as one."))
    if len(names) <= FEW_OPTIONS and (several := run_together(counts)):
        notes.append(Question(f"{listing(several)} may be several tags. If so, part them as in the other rows."))
    notes += _write_ins(cells, counts, dict(labels.meanings))
    return replace(labels, tags=tuple(names)), [*notes, *_doubts(cells, names, meant)]


def _write_ins(cells: Cells, counts: Counter[str], meanings: dict[str, int | None]) -> list[Note]:
    """Beside a few common options, tags that stand last in a single row were typed under "Other"."""
    lone = [tag for tag, count in counts.items() if count == 1]
    common = [tag for tag, count in counts.items() if count >= 5]
    lists = [list(content) for content in cells.contents if content]
    are_last = all(counts[two] < 5 for tags in lists for one, two in pairwise(tags) if counts[one] == 1)
    if not (
        lone and are_last and len(common) <= FEW_OPTIONS and sum(map(counts.__getitem__, common)) > 0.8 * counts.total()
    ):
        return []
    remedy = Remedy("Pass over them", "label_values", meanings | dict.fromkeys(lone, 0), cells.columns[0], tuple(lone))
    return [Question(f"Tags that only one row has, as if typed in, are labels too: {listing(lone)}.", remedy)]


def _how_written(cells: Cells, labels: Labels) -> str:
    if len(cells.columns) == 1:
        return f"split at {labels.written_separator!r}" if labels.separator or labels.style != PLAIN else "one to a row"
    written = {text for name in cells.columns for text in spellings(cells.table.frame[name])} - BLANK
    if fillers := sorted(text for text in written if is_filler(text, dict(labels.meanings))):
        return f"one to a cell; beside a tag, {listing(fillers)} counts as an empty cell"
    return "one to a cell"


def _doubts(cells: Cells, names: list[str], meant: dict[str, int | None]) -> Iterator[Note]:
    column = cells.columns[0]
    if objects := [content for content in cells.contents if isinstance(content, dict)]:
        note = f"The objects in {cells.title} differ in their keys, so the keys are the tags, whatever their values."
        if any(truth(value) == 0 for content in objects for value in content.values()):
            yield Question(
                f"{note} Some are 0.", Remedy("Take a value of 0 as absent", "label_values", NONZERO, column)
            )
        else:
            yield Note(note)
    unknown = [text for text, content in zip(cells.texts, cells.contents, strict=True) if content is None]
    for words, effect in (
        ([name for name in names if plain(name) in NO_TAG | UNKNOWN], "is taken as a label of its own"),
        ([text for text in unknown if text != "?"], "is taken to mean that the row's labels are unknown"),
    ):
        if words := [word for word in words if plain(word) not in meant]:
            remedy = Remedy("Read it as no tag", "label_values", meant | dict.fromkeys(words, 0), column, tuple(words))
            yield Question(f"{listing(words)} in {cells.title} {effect}.", remedy)
    if len(names) > max(10, len(cells.codes) / 2) and all(len(content or []) < 2 for content in cells.contents):
        yield Question(
            f"The {cells.title} looks like an ID, not like tags: its {len(cells.codes):,} rows hold {len(names):,} "
            "different values, one each.",
            other_labels((), column),
        )
