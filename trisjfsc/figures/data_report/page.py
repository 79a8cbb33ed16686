"""The report as one page: five key points, and then the sections."""

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path

from numpy.typing import ArrayLike

from trisjfsc.data import Dataset
from trisjfsc.data.formats.packing import opened
from trisjfsc.data.origin import Origin
from trisjfsc.data.outputs import check_output, write_atomically
from trisjfsc.data.progress import Progress
from trisjfsc.figures.data_report.labels import labels_point, labels_section
from trisjfsc.figures.data_report.links import driver_points, links_section, strongest
from trisjfsc.figures.data_report.method import limits_section, repeat_section
from trisjfsc.figures.data_report.pieces import Point
from trisjfsc.figures.data_report.prediction import prediction_point, prediction_section
from trisjfsc.figures.data_report.reading import leak_point, overview, question_point, reading_point, reading_section
from trisjfsc.figures.data_report.study import Options, Study
from trisjfsc.figures.data_report.tags import tags_point, tags_section
from trisjfsc.figures.drivers import pair_html, rate_svg
from trisjfsc.figures.report import blocks_html, html_page, report_kind
from trisjfsc.figures.site import style_sheets
from trisjfsc.review.decisions import Decisions
from trisjfsc.review.decisions_file import read_decisions
from trisjfsc.review.identity import Identity
from trisjfsc.selection.wording import named

TITLE, N_POINTS = "Report on ", 5
REPORT_FILE = report_kind("a report on a data set", TITLE)
NO_NETWORK = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `make_report`: the whole page as ``html``, and its five key ``points``, which `str` gives too."""

    html: str
    points: list[Point]

    def __repr__(self) -> str:
        return f"<Report: {self.points[0].headline}>"

    def __str__(self) -> str:
        return "\n".join(f"{number}. {point}" for number, point in enumerate(self.points, 1))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page. It replaces an earlier report, and no other file."""
        check_output(Path(path), REPORT_FILE)
        write_atomically(Path(path), self.html.encode(errors="replace"))


def make_report(
    data: Dataset,
    *,
    decisions: Decisions | ArrayLike | os.PathLike[str] | None = None,
    examples: bool = False,
    outcomes: bool = False,
    count_leaks: bool = False,
    seed: int = 0,
    origin: Origin | None = None,
    progress: Progress | None = None,
) -> Report:
    """One HTML page on all rows of a data set: its drivers, how well it can be predicted, and its wrong tags.

    Args:
        data: The data set. Most of the time goes into the six fits of the model's card.
        decisions: A list of decisions from Suspect rows, by its path; or (n, c) the true value of each checked cell,
            and NaN elsewhere. The report then describes the corrected labels, and counts what the checks have shown.
        examples: Whether the page may show cells, texts and IDs of single rows.
        outcomes: Whether the labels record what happened, so that tags are called surprising and not wrong.
        count_leaks: Whether a column that all but gives a label away counts as a driver, and is used to predict.
        seed: Of the shuffles and the folds.
        origin: How to get the data again. By default, from the files that it was read from.
        progress: Gets the share that is done. Printed, that is a sentence on the present step.
    """
    if isinstance(decisions, str | os.PathLike):
        decisions = Decisions(read_decisions(opened([decisions])[0], Identity(data)).decided)
    return written(Study.of(data, Options(seed, examples, outcomes, count_leaks), decisions, progress), origin)


def written(study: Study, origin: Origin | None = None) -> Report:
    sections = {
        "read": ("What was read and set aside", reading_section(study)),
        "labels": ("The labels", labels_section(study)),
        "drivers": ("What goes with each label", links_section(study)),
        "prediction": ("How well each label can be predicted", prediction_section(study)),
        "tags": ("What is known about wrong tags", tags_section(study)),
        "limits": ("Limits", limits_section(study)),
        "repeat": ("How to repeat this", repeat_section(study, origin)),
    }
    points = _key_points(study)
    items = "".join(
        f'<li class="{"warning" if point.is_warning else ""}"><a href="#{anchor}">{escape(point.headline)}</a> '
        f"{escape(point.detail)}</li>"
        for anchor, point in points
    )
    contents = "".join(f'<a href="#{anchor}">{title}</a>' for anchor, (title, _) in sections.items())
    first = (
        f'<header><p>{escape(overview(study))}</p><h2>Five things worth knowing</h2><div class="first">'
        f"<ol>{items}</ol>{_picture(study)}</div><nav>{contents}</nav></header>"
    )
    rest = "".join(
        f'<section id="{anchor}"><h2>{title}</h2>{blocks_html(blocks)}</section>'
        for anchor, (title, blocks) in sections.items()
    )
    page = html_page(TITLE + study.data.name, first + rest, style_sheets("drivers.css", "report.css"), NO_NETWORK)
    return Report(page, [point for _, point in points])


def _key_points(study: Study) -> list[tuple[str, Point]]:
    """In the order of reading, each with its section. Those of the lowest ranks are taken."""
    first, *second = driver_points(study)
    ranked = [
        (0, "drivers", first),
        *((2, "drivers", point) for point in second),
        (0, "prediction", prediction_point(study)),
        (0, "read", leak_point(study)),
        (0, "tags", tags_point(study)),
        (3, "labels", labels_point(study)),
        (1, "read", question_point(study)),
        (4, "read", reading_point(study)),
    ]
    there = [(rank, anchor, point) for rank, anchor, point in ranked if point]
    last = sorted(rank for rank, *_ in there)[N_POINTS - 1]
    return [(anchor, point) for rank, anchor, point in there if rank <= last]


def _picture(study: Study) -> str:
    """The first point's."""
    for driver in strongest(study)[:1]:
        picture = pair_html(driver) if driver.table else rate_svg(driver.rates, driver.title, driver.label)
        caption = f"Point 1: how many rows have {named(driver.label)}"
        return f'<figure class="drivers"><figcaption>{escape(caption)}</figcaption>{picture}</figure>'
    return ""
