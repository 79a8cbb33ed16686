"""The section on what was read and set aside, and the columns that may be leaks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from trisjfsc.data import Dataset, Note, Question
from trisjfsc.data.features.encoding import Encoding
from trisjfsc.data.inspection.profile import BLANK, percent
from trisjfsc.data.schema import roles
from trisjfsc.data.schema.notes import feature_notes, label_notes
from trisjfsc.data.schema.proposal.families import option_names, stem_of, wording_of
from trisjfsc.data.spelling import ABSENT, PRESENT, UNKNOWN, as_text, counted, quoted
from trisjfsc.data.twins import joined_keys
from trisjfsc.figures.data_report.pieces import Point, bullets, heading, long_table, warning
from trisjfsc.figures.data_report.study import LONG_STEM, Study
from trisjfsc.figures.report import Block
from trisjfsc.selection.rates import LEAST_ROWS
from trisjfsc.selection.wording import named, several

MOST_NAMES, LONG_NAME = 40, 40
USES = {
    roles.NUMBER: "Used as numbers",
    roles.CATEGORY: "Used as categories",
    roles.FEATURE_TAGS: "Used as lists of answers",
    roles.WORDS: "Used as text, word by word",
    roles.EMBEDDINGS: "Used as text, by its words and its meaning",
    roles.PICTURE: "Used as pictures",
    roles.DATE: "Dates: searched for seasons and trends, but not used to predict",
    roles.GROUP: "Tells which rows belong together",
    roles.RATER: "Tells who gave the labels",
}
SET_ASIDE = {
    roles.ID: "It only tells the rows apart.",
    roles.TEXT: "It is free text.",
    roles.CONSTANT: "It is empty, or the same in every row.",
}
_OPENING_QUOTE = re.compile(r"(?<!\w)'")


def overview(study: Study) -> str:
    data = study.data
    used = [name for name, role in data.roles.items() if role in roles.FEATURE_ROLES and name not in study.left_out]
    dates = [name for name, role in data.roles.items() if role == roles.DATE and name not in study.left_out]
    labels = f"{counted(data.Y.shape[1], 'label')} ({several(data.label_names, 6)})"
    if study.question:
        labels = f"{counted(data.Y.shape[1], 'label')}, the answers to “{study.question}”"
    others = counted(len(used) + len(dates), "other column")
    return (
        f"{counted(len(data.Y), 'row')} with {labels}, compared with {others}. "
        "Each row has a label or lacks it, and each such yes or no is called a tag."
    )


def reading_point(study: Study) -> Point:
    aside = [name for name, role in study.data.roles.items() if role in (*SET_ASIDE, roles.IGNORED)]
    if not aside:
        return Point("No column was set aside.", f"The file gave {counted(len(study.data.Y), 'row')}.")
    return Point(f"{counted(len(aside), 'column')} played no part.", f"Set aside: {several(aside, 3)}.")


def question_point(study: Study) -> Point | None:
    if not (questions := [note.text for note in study.given.notes if isinstance(note, Question)]):
        return None
    more = f" The first section has {len(questions) - 1:,} more." if len(questions) > 1 else ""
    return Point("Something in the file needs a look.", _Discreet(study)(questions[0]) + more, is_warning=True)


def leak_point(study: Study) -> Point | None:
    if not (suspects := study.left_out or [leak.column for leak in study.leaks if leak.is_suspect]):
        return None
    labels = [leak.label for leak in study.leaks if leak.column in suspects and leak.label is not None]
    what = several(list(dict.fromkeys(labels)), 3) if labels else "a label"
    gives, it_is, was = ("gives", "It may be", "it was") if len(suspects) == 1 else ("give", "They may be", "they were")
    effect = f"so {was} not counted as a finding or used to predict"
    if not study.left_out:
        effect = f"but on request {was} used. If so, this report promises too much"
    return Point(
        f"{several(suspects, 2)} all but {gives} away {what}.", f"{it_is} filled in only afterwards, {effect}.", True
    )


def reading_section(study: Study) -> Iterator[Block]:
    data, discreet = study.given, _Discreet(study)
    yield " ".join(_rows(study))
    yield long_table(("Use", "Columns"), list(_uses(study)), "uses")
    if suspects := list(_leaks(study)):
        yield heading("Columns that give a label away")
        yield (
            "A column that is filled in only after the outcome is called a leak. It explains nothing, and is not there "
            "when a prediction is needed. Only someone who knows how the data was collected can say if this is one."
        )
        yield from (warning(discreet(text)) for text in suspects)
    notes = _notes(data)
    if questions := [note for note in notes if isinstance(note, Question)]:
        yield heading("To check")
        yield from (warning(discreet(note.text)) for note in questions)
    if steps := [discreet(note.text) for note in notes if not isinstance(note, Question)]:
        yield heading("Done while reading")
        yield bullets(steps)
    if data.credit:
        yield f"Source: {data.credit}"


def _rows(study: Study) -> Iterator[str]:
    data = study.given
    yield f"Read from {data.name}: {counted(len(data.Y), 'row')} and {counted(len(data.roles), 'column')}."
    if data.groups is not None and (n_groups := joined_keys(data.groups).max() + 1) < len(data.Y):
        columns = [name for name, role in data.roles.items() if role == roles.GROUP]
        yield (
            f"Rows that share {several(columns) if columns else 'a key'} make {counted(n_groups, 'group')}. Such rows "
            "may resemble each other, so they count for less than unrelated rows would."
        )
    gaps = data.frame[[name for name, role in data.roles.items() if role == roles.NUMBER]].isna().mean()
    if gaps.any():
        yield (
            f"There are blanks in {counted(int((gaps > 0).sum()), 'column')} of numbers, most in "
            f"{named(gaps.idxmax())} ({percent(gaps.max())}). To predict, a blank is taken as the column's average."
        )
    if study.n_changed:
        yield f"A review has changed {counted(study.n_changed, 'tag')}, and this report uses the corrected labels."


def _uses(study: Study) -> Iterator[tuple[str, str]]:
    data, columns = study.given, defaultdict(list)
    for name, role in data.roles.items():
        if role in (roles.LABEL, roles.TAGS):
            use = "The labels"
        elif name in study.left_out:
            use = "Set aside. It may be a leak."
        elif role in USES:
            use = USES[role]
        else:
            reason = how.reason if (how := data.schema.by_name.get(name)) else ""
            is_chosen = name in dict(data.choices.roles)
            use = f"Set aside{' on request.' if is_chosen else f'. {SET_ASIDE.get(role, reason)}'}"
        columns[use].append(name)
    for use in sorted(columns, key=lambda use: (use != "The labels", use.startswith("Set"), use[:4] != "Used")):
        names = list(_by_question(columns[use]))
        names[MOST_NAMES:] = [f"and {len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
        yield use, bullets(names) if max(map(len, names)) > LONG_NAME and len(names) > 1 else " · ".join(names)


def _by_question(names: list[str]) -> Iterator[str]:
    """Adjacent columns of one long question are named once."""
    start = 0
    while start < len(names):
        end, stem = start + 1, stem_of(names[start : start + 2]) if start + 1 < len(names) else ""
        while len(stem) > LONG_STEM and end < len(names) and names[end].startswith(stem):
            end += 1
        run, start = names[start:end], end
        yield f"{wording_of(stem)} ({', '.join(option_names(run)[:MOST_NAMES])})" if len(run) > 1 else run[0]


def _leaks(study: Study) -> Iterator[str]:
    rules = {leak.column: leak.sentence for leak in study.leaks if leak.is_suspect}
    rules |= {name: f"{quoted(name)} all but gives away a label." for name in study.left_out if name not in rules}
    effect = "It is not counted as a finding, nor used to predict." if study.left_out else "It was used, on request."
    yield from (f"{sentence} {effect}" for sentence in list(rules.values())[:MOST_NAMES])


def _notes(data: Dataset) -> list[Note]:
    """Without those on the columns' roles and the labels' counts, which the report's tables tell."""
    encoding = Encoding.learned(data.frame, embed=False)[0]
    told = {*feature_notes(data.frame, data.roles, encoding), *label_notes(data.Y, data.label_names)}
    return [
        note
        for note in data.notes
        if isinstance(note, Question) or not (note in told or any(each.argument == "roles" for each in note.remedies))
    ]


class _Discreet:
    """Ends a sentence before it quotes a cell, unless examples were asked for. Names and common values may stand.

    It reads finished text, since that is all that a stored schema holds of its notes. What it does not know is cut.
    """

    def __init__(self, study: Study) -> None:
        data, self._shows_all = study.given, study.options.examples
        names = [*data.roles, *data.label_names, *study.data.label_names, data.schema.sheet, data.schema.joined_on]
        names += [BLANK, *PRESENT, *ABSENT, *UNKNOWN, *(value for value, _ in data.label_format.meanings)]
        names += [*data.label_format.columns, *(each.name for each in data.schema.nested)]
        names += data.provenance.label_columns if data.provenance else ()
        names += [column.unit for column in data.schema.columns]
        for name in (name for name, role in data.roles.items() if role == roles.CATEGORY):
            names += [value for value, count in Counter(as_text(data.frame[name])).items() if count >= LEAST_ROWS]
        n_rows = np.asarray((data.X != 0).sum(axis=0)).ravel()
        names += [name for name, count in zip(data.feature_names, n_rows, strict=True) if count >= LEAST_ROWS]
        self._allowed, self._columns = set(map(quoted, names)), list(data.roles)

    def __call__(self, text: str) -> str:
        at = 0
        while not self._shows_all and (quote := _OPENING_QUOTE.search(text, at)):
            start = quote.start()
            ends = [end for end in range(start + 2, start + 63) if text[start:end] in self._allowed]
            if not ends:
                columns = [name for name in self._columns if quoted(name) in text[start:]]
                where = f" This concerns {several(columns)}." if columns else ""
                return f"{text[:start]}[left out, as it quotes the file's cells].{where}"
            at = ends[-1]
        return text
