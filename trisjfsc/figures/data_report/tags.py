"""The section on wrong tags. Before someone has checked a few, it gives an order and no count."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools
from trisjfsc.data.features.words import without_markup
from trisjfsc.data.inspection.rows import named_rows
from trisjfsc.data.schema.roles import FEATURE_ROLES, WORD_ROLES
from trisjfsc.data.spelling import as_text, counted, shortened
from trisjfsc.figures.data_report.pieces import Point, aside, heading, long_table
from trisjfsc.figures.data_report.prediction import predicted_labels
from trisjfsc.figures.data_report.study import Study
from trisjfsc.figures.report import Block
from trisjfsc.review.label_audit import LEAST_CHECKS, LabelAudit
from trisjfsc.selection.drivers import Drivers
from trisjfsc.selection.wording import brief, several

LISTED, EXAMPLE_CELLS, EXAMPLE_LETTERS = 10, 3, 200
HEADINGS = "Where in the file", "Label", "The file says", "The rest of the row suggests", "The row"
CANNOT_JUDGE = "The other columns say too little about the labels to tell a wrong tag from a right one."


def tags_point(study: Study) -> Point:
    if isinstance(audit := study.audit, str):
        return Point("Nothing is known about wrong tags.", audit)
    n_wrong = int(((audit.decisions == 1 - audit.given) & np.logical_not(audit.unchecked)).sum())
    checks = f"Of {counted(audit.n_checked, 'checked tag')}, {n_wrong:,} proved wrong."
    if not _judged(study, audit).any():
        return Point(checks if audit.n_checked else "Nothing is known about wrong tags.", CANNOT_JUDGE)
    if audit.is_measured:
        middle, low, high = audit.errors_left
        where = (
            "" if audit.can_tell.all() else f" in the {counted(int(audit.can_tell.sum()), 'label')} that can be judged"
        )
        return Point(checks, f"About {middle:,} more are likely to be wrong{where} (between {low:,} and {high:,}).")
    if audit.outcomes and not audit.n_checked:
        return Point(
            "Some outcomes are surprising, which does not make them wrong.", "The most surprising are listed below."
        )
    return Point(
        "It is not known yet how many tags are wrong.",
        f"{checks if audit.n_checked else 'No check was recorded.'} Once someone has checked {LEAST_CHECKS} of the "
        "most doubtful tags, the number can be estimated.",
    )


def tags_section(study: Study) -> Iterator[Block]:
    yield str(tags_point(study))
    if study.n_changed:
        yield f"The review has changed {counted(study.n_changed, 'tag')}. The other sections use the corrected labels."
    if isinstance(audit := study.audit, str) or not (judged := _judged(study, audit)).any():
        return
    if audit.n_checked:
        yield "The most doubtful tags are checked first, so the share that was wrong is not that of the whole file."
    names = np.array(audit.label_names)
    if not judged.all():
        yield f"The other columns say too little to judge the tags of {several(names[~judged].tolist())}."
    if audit.is_measured:
        yield heading("Wrong tags that are likely to be left")
        rates = audit.rates[audit.can_tell].sort_values("tags", ascending=False)
        counts = [
            (name, f"{label['tags']:,}", *(_estimate(label, kind) for kind in ("missing_tags", "extra_tags")))
            for name, label in rates.iterrows()
        ]
        yield long_table(("Label", "Rows with it", "Rows that lack it wrongly", "Rows that have it wrongly"), counts)
    rows, labels = audit.first_cells(LISTED, audit.listed & judged)
    if len(rows):
        yield heading("The most surprising" if audit.outcomes else "To check first")
        lines = [_suspect(study, audit, row, label) for row, label in zip(rows, labels, strict=True)]
        yield long_table(HEADINGS[: len(lines[0])], lines, "suspects" if study.options.examples else "")
        leaks = f", {several(study.left_out)} included" if study.left_out else ""
        yield aside(
            f"These tags fit the rest of their row least{leaks}. Even a file without mistakes has such a list. If a "
            "label records what happened, and not someone's judgement, a surprising tag is often simply true."
        )


def _judged(study: Study, audit: LabelAudit) -> Bools:
    """(c,) Until checks bear the audit out, no tag is doubted of a label of which the report can say nothing else."""
    labels = study.drivers.labels if isinstance(study.drivers, Drivers) else []
    explained = [label.name for label in labels if label.drivers or label.suspects] + predicted_labels(study)
    return audit.can_tell & (np.isin(audit.label_names, explained + study.by_content) | audit.is_measured)


def _estimate(label: pd.Series, kind: str) -> str:
    return f"about {label[kind]:,.0f} ({label[f'{kind}_low']:,.0f} to {label[f'{kind}_high']:,.0f})"


def _suspect(study: Study, audit: LabelAudit, row: int, label: int) -> list[str]:
    given, expected = ("yes", "no") if audit.given[row, label] else ("no", "yes")
    expected += ", and its other tags look odd too" if audit.row_faults[row] else ""
    line = [named_rows(study.given, np.array([row])), audit.label_names[label], given, expected]
    return [*line, _cells(study, row, label)] if study.options.examples else line


def _cells(study: Study, row: int, label: int) -> str:
    """The row's ID, its texts, and the columns that go with the label."""
    data = study.given
    found = study.drivers.labels[label] if isinstance(study.drivers, Drivers) else None
    columns = [name for name, role in data.roles.items() if role in WORD_ROLES]
    columns += [name for driver in (found.suspects + found.drivers if found else ()) for name in driver.columns]
    columns = list(dict.fromkeys(columns)) or [name for name, role in data.roles.items() if role in FEATURE_ROLES]
    cells = [f"{brief(name, 50)}: {_cell(data, name, row)}" for name in columns[:EXAMPLE_CELLS]]
    return " · ".join([*([] if data.ids is None else [str(data.ids[row])]), *cells])


def _cell(data: Dataset, column: str, row: int) -> str:
    text = as_text(data.frame[column].iloc[[row]], "blank")[0]
    return shortened(" ".join(without_markup(text).split()), EXAMPLE_LETTERS)
