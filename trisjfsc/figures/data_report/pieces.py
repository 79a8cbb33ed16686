"""What the report's sections are built from."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from trisjfsc.data.inspection.profile import percent
from trisjfsc.figures.report import Markup, table_html

MOST_LINES = 30  # of a table. The others are folded, and are not printed unless they are opened


class Point(NamedTuple):
    """One of the things most worth knowing, in plain text."""

    headline: str
    detail: str
    is_warning: bool = False

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}"


def heading(text: str) -> Markup:
    return Markup(f"<h3>{escape(text)}</h3>")


def aside(text: str) -> Markup:
    """How to read a table or a picture."""
    return Markup(f'<p class="aside">{escape(text)}</p>')


def warning(text: str) -> Markup:
    return Markup(f'<p class="warning">{escape(text)}</p>')


def bullets(texts: Sequence[str]) -> Markup:
    return Markup(f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>" if texts else "")


def bar(share: float, low: float | None = None, high: float | None = None) -> Markup:
    """A share as a bar and a percentage, with its range."""
    ends = "" if low is None or high is None else f" <small>({percent(low)} to {percent(high)})</small>"
    return Markup(f'<span class="share"><i style="--share:{share:.3f}"></i><span>{percent(share)}{ends}</span></span>')


def long_table(headings: Sequence[str], rows: Sequence[Sequence[str]], kind: str = "") -> Markup:
    first, rest = table_html(headings, rows[:MOST_LINES], kind), rows[MOST_LINES:]
    more = f"<details><summary>{len(rest):,} more</summary>{table_html(headings, rest, kind)}</details>" if rest else ""
    return Markup(f'<div class="table">{first}{more}</div>' if rows else "")
