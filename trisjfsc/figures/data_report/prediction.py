"""The section on how well each label can be predicted."""

from collections.abc import Iterator

import pandas as pd

from trisjfsc.data.inspection.profile import percent
from trisjfsc.data.schema.roles import DATE
from trisjfsc.figures.data_report.pieces import Point, aside, bar, long_table, warning
from trisjfsc.figures.data_report.study import Study
from trisjfsc.figures.report import Block
from trisjfsc.prediction.card import GUESSED, PREDICTED, TOO_FEW, WEAK, Card
from trisjfsc.selection.drivers import Drivers, LabelDrivers
from trisjfsc.selection.wording import named, several

GRADES = WELL, PARTLY, BARELY, NOT, UNKNOWN = "Well", "In part", "Barely", "Not reliably", "Too few to tell"
WELL_KAPPA = 0.6  # Cohen's, by the bounds of Landis and Koch (1977)
HEADINGS = "Label", "Can it be predicted?", "Picked rows that have it", "All rows that have it", "Cases that are found"


def graded(card: Card) -> pd.DataFrame:
    """The card's table with a ``grade``, the best label first. The grades are its verdicts, with the best set apart."""
    table = card.table()
    grades = table["verdict"].map({PREDICTED: PARTLY, WEAK: BARELY, GUESSED: NOT, TOO_FEW: UNKNOWN})
    table["grade"] = pd.Categorical(grades.mask((grades == PARTLY) & (table["kappa"] >= WELL_KAPPA), WELL), GRADES)
    return table.sort_values(["grade", "kappa"], ascending=[True, False])


def predicted_labels(study: Study) -> list[str]:
    if isinstance(study.card, str):
        return []
    table = graded(study.card)
    return list(table["label"][table["grade"].isin([WELL, PARTLY, BARELY])])


def prediction_point(study: Study) -> Point:
    if isinstance(study.card, str):
        return Point("How well the labels can be predicted was not measured.", study.card)
    table = graded(study.card)
    counts, best, name = table["grade"].value_counts(), table.iloc[0], named(table["label"].iloc[0])
    if best["grade"] == UNKNOWN:
        return Point("There are too few cases to tell whether a label can be predicted.", "More rows are needed.")
    if best["grade"] == NOT:
        return Point(
            "No label could be predicted.",
            "On rows that it had not seen, a model was not clearly better than guessing.",
        )
    grade = best["grade"].lower()
    if len(table) == 1:
        headline = (
            f"{name} can barely be predicted." if best["grade"] == BARELY else f"{name} can be predicted {grade}."
        )
    elif best["grade"] == BARELY:
        headline = "Even the easiest label can barely be predicted."
    elif counts[best["grade"]] == len(table):
        headline = f"{'Both' if len(table) == 2 else f'All {len(table):,}'} labels can be predicted {grade}."
    else:
        more = f", and {counts[PARTLY]:,} in part" if counts[WELL] and counts[PARTLY] else ""
        headline = f"Of the {len(table):,} labels, {counts[best['grade']]:,} can be predicted {grade}{more}."
    easiest = f"The easiest is {name}. " if len(table) > 1 else ""
    return Point(
        headline,
        f"{easiest}Of the rows that a model picks, {percent(best['precision'])} have it, against "
        f"{percent(best['guessing'])} of all rows. It finds {percent(best['recall'])} of those that have it.",
    )


def prediction_section(study: Study) -> Iterator[Block]:
    if isinstance(card := study.card, str):
        yield card
        return
    rows = (
        "every labelled row" if card.n_held_out == card.n_rows else f"{card.n_held_out:,} of the {card.n_rows:,} rows"
    )
    groups = ", nor any that belongs with it" if card.n_groups < card.n_held_out else ""
    without = f" It did not use {several(study.left_out)}, which may be a leak." if study.left_out else ""
    yield (
        "A model learned from four fifths of the rows. From the other fifth, it then picked the rows that it expected "
        f"to have each label. This was repeated until {rows} had been tested. The model never saw the row under test"
        f"{groups}.{without}"
    )
    table, dated = graded(card), _dated(study)
    yield long_table(HEADINGS, [_line(label, label["label"] in dated) for _, label in table.iterrows()], "card")
    yield aside(
        "A useful model's picks have the label far more often than all rows do, and it finds most cases: most of the "
        "rows that have the label. The ranges in brackets show how far chance could move each figure. "
        "“Not reliably” means that this model's picks were not clearly better than guessing."
    )
    yield from _cautions(study, table)


def _line(label: pd.Series, is_dated: bool) -> tuple[str, ...]:
    is_shown = label["grade"] in (WELL, PARTLY, BARELY)
    precision, recall = (
        bar(label[name], label[f"{name} low"], label[f"{name} high"]) if is_shown else "–"
        for name in ("precision", "recall")
    )
    grade = f"{label['grade']} (dates not used)" if is_dated else label["grade"]
    return label["label"], grade, precision, bar(label["guessing"]), recall


def _driven(study: Study) -> list[LabelDrivers]:
    return [label for label in study.drivers.labels if label.drivers] if isinstance(study.drivers, Drivers) else []


def _dated(study: Study) -> list[str]:
    """The labels that go with a date."""
    dates = {name for name, role in study.data.roles.items() if role == DATE}
    return [label.name for label in _driven(study) if any(dates.intersection(each.columns) for each in label.drivers)]


def _cautions(study: Study, table: pd.DataFrame) -> Iterator[Block]:
    if used := [leak.column for leak in study.leaks if leak.is_suspect and leak.column not in study.left_out]:
        yield warning(f"On request the model used {several(used)}. If that is a leak, these figures promise too much.")
    if markers := [leak.label for leak in study.leaks if not leak.is_suspect and leak.label is not None]:
        yield (
            f"A single word or yes/no column all but decides {several(list(dict.fromkeys(markers)))}. That is usual, "
            "but if the labels were made from such words or columns, these figures say little."
        )
    if dated := _dated(study):
        yield f"This model does not use dates. One that did could be better at {several(dated)}."
    unpredicted = set(table["label"][table["grade"] == NOT]) - set(dated)
    if names := [label.name for label in _driven(study) if label.name in unpredicted]:
        yield (
            f"A driver was found for {several(names)}, but this model could not turn it into predictions. A link can "
            "be real, and still too weak to pick single rows by."
        )
