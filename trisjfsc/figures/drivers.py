"""The drivers as SVG and HTML. They need no script, take the page's text colour, and users' text stays text.

assets/drivers.css lays out the HTML.
"""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest

from trisjfsc.data.inspection.profile import percent
from trisjfsc.data.spelling import counted
from trisjfsc.figures.theme import ACCENT, GREY, TERMS
from trisjfsc.selection.drivers import Driver, Drivers, LabelDrivers
from trisjfsc.selection.evidence import SHARED, SPECIFIC
from trisjfsc.selection.rates import Rate
from trisjfsc.selection.wording import CURVE, FALLS, PAIR, RISES, VALUES, brief, several

LETTER, LINE = 6.6, 20  # pixels, at the size of the text
MOST_ROWS, MOST_LABELS = 36, 30  # of the map
RATE_READING = "Each bar or cell gives the share of its rows that have the label, with a 95% interval."
MAP_READING = "A mark says that the label goes with that column, beyond its other drivers. A larger mark is surer."
_MARKS = {
    RISES: ("M0-6L6 5H-6Z", "more where it is higher, or present"),
    FALLS: ("M0 6L6-5H-6Z", "less where it is higher, or present"),
    CURVE: ("M-6-5H-2.5Q0 6 2.5-5H6Q4 6 0 6T-6-5Z", "a curve"),
    VALUES: ("M-5-5H5V5H-5Z", "some of its values"),
    PAIR: ("M-2-6H2V-2H6V2H2V6H-2V2H-6V-2H-2Z", "together with another column"),
}


def rate_svg(rates: Sequence[Rate], name: str, label: str) -> str:
    """A bar for each range or value of the column ``name``, with its interval and its counts."""
    titles = [brief(rate.title, 26) for rate in rates]
    left, span, top = 8 + LETTER * max(*map(len, titles), 4), 150, max(*(rate.high for rate in rates), 0.001)
    top = min(math.ceil(top / (tick := 10 ** math.floor(math.log10(top)))) * tick, 1)
    counts = [f"{percent(rate.share)} ({rate.n_cases:,} of {rate.n_rows:,})" for rate in rates]
    width, bottom = left + span + 8 + LETTER * max(map(len, counts)), LINE * (len(rates) + 1)
    shapes = [_text(0, 12, brief(name, 50), 'font-weight="600"')]
    for at, (rate, title, count) in enumerate(zip(rates, titles, counts, strict=True)):
        y, low, high = LINE * (at + 1.5), left + span * rate.low / top, left + span * rate.high / top
        shapes += [
            f"<g><title>{escape(rate.title)}: {count}, {_interval(rate)}</title>",
            _text(left - 6, y + 4, title, 'text-anchor="end"'),
            f'<rect x="{left:.1f}" y="{y - 6}" width="{span * rate.share / top:.1f}" height="12" fill="{ACCENT}"/>',
            f'<path d="M{low:.1f} {y - 3}v6m0-3H{high:.1f}m0-3v6" stroke="currentColor" fill="none"/>',
            _text(left + span + 8, y + 4, count),
            "</g>",
        ]
    shapes += [
        f'<path d="M{left:.1f} {LINE}V{bottom}h{span}" stroke="{GREY}" fill="none"/>',
        _text(left, bottom + 13, "0%", 'text-anchor="middle"'),
        _text(left + span, bottom + 13, percent(top), 'text-anchor="middle"'),
        _text(left + span / 2, bottom + 28, f"Rows with {brief(label, 32)}", 'text-anchor="middle"'),
    ]
    return _svg(width, bottom + 33, f"The rate of {label} by {name}", shapes)


def pair_html(driver: Driver) -> str:
    """A pair's table: the rate, its counts and its interval in each cell, shaded by the rate."""
    first, second = (escape(brief(name, 40)) for name in driver.names)
    lines = list(driver.table.values())
    top = max(rate.share for rates in lines for rate in rates) or 1

    def cell(rate: Rate) -> str:
        if not rate.n_rows:
            return "<td><small>no rows</small></td>"
        details = f"<small>{rate.n_cases:,} of {rate.n_rows:,}</small><small>{_interval(rate)}</small>"
        shade = f"{ACCENT}{round(110 * rate.share / top):02x}"
        return f'<td style="background:{shade}"><b>{percent(rate.share)}</b>{details}</td>'

    heads = "".join(f"<th>{escape(rate.title)}</th>" for rate in lines[0])
    body = (f"<tr><th>{escape(title)}</th>{''.join(map(cell, rates))}</tr>" for title, rates in driver.table.items())
    return (
        f'<div class="pair"><table><tr><td></td><th colspan="{len(lines[0])}">{second}</th></tr>'
        f"<tr><th>{first}</th>{heads}</tr>{''.join(body)}</table></div>"
    )


def driver_html(driver: Driver, *, examples: bool = False) -> str:
    """The sentence, and the plot or the table. ``examples`` adds raw rows for a word."""
    kind = SHARED if driver.is_shared else SPECIFIC
    picture = pair_html(driver) if driver.table else rate_svg(driver.rates, driver.title, driver.label)
    rows = "".join(f"<li><small>{escape(row.place)}</small> {escape(row.text)}</li>" for row in driver.examples)
    return (
        f'<figure class="driver" style="border-color:{TERMS[kind].colour}">'
        f'<figcaption class="title">{escape(driver.sentence)}</figcaption>{picture}'
        f"<small>{'Shared with other labels.' if driver.is_shared else 'Specific to this label.'} "
        f"{escape(driver.remarks)}</small>{f'<ul>{rows}</ul>' if rows and examples else ''}</figure>"
    )


def label_html(label: LabelDrivers, most: int | None = None, *, examples: bool = False) -> str:
    """A label's ``most`` strongest drivers in order, and the names of the others; or why it has none."""
    rate, cards = label.rate, "".join(driver_html(each, examples=examples) for each in label.drivers[:most])
    others = [each.title for each in label.drivers[most:]] if most else []
    more = f"It also goes with {several(others, 4)}." if others else label.note
    return (
        f'<section class="drivers"><h3>{escape(label.name)} <small>in {percent(rate.share)} of the rows '
        f'({rate.n_cases:,} of {rate.n_rows:,})</small></h3><div class="cards">{cards}</div>'
        f"{f'<p>{escape(more)}</p>' if more else ''}</section>"
    )


def drivers_html(drivers: Drivers, most: int | None = 6, *, examples: bool = False) -> str:
    """All of it: the headline, the questions about leaks, the map, each label's ``most`` strongest, and the limits."""
    questions = "".join(f"<p><mark>Leak?</mark> {escape(question)}</p>" for question in drivers.leaks.values())
    picture = (
        f'<div class="map">{map_svg(drivers)}</div><p>{MAP_READING} {RATE_READING}</p>' if drivers.strongest else ""
    )
    labels = "".join(label_html(label, most, examples=examples) for label in drivers.labels)
    return (
        f'<div class="drivers"><p><b>{drivers.headline}</b></p>{questions}{picture}{labels}'
        f"<p>{escape(' '.join(drivers.limits))}</p></div>"
    )


def map_svg(drivers: Drivers) -> str:
    """All labels and their drivers in one picture: the shared drivers first, and then each label's own."""
    labels = sorted(drivers.labels, key=lambda label: not label.drivers)[:MOST_LABELS]
    cells = {(name, at): each for at, label in enumerate(labels) for each in label.drivers[::-1] for name in each.names}
    # Each label's strongest driver, then each one's second, and so on.
    by_rank = (each for rank in zip_longest(*(label.drivers for label in labels)) for each in rank if each)
    chosen, kinds = set(list(dict.fromkeys(name for each in by_rank for name in each.names))[:MOST_ROWS]), drivers.kinds
    names = [name for name in kinds if name in chosen]
    names.sort(key=lambda name: kinds[name] != SHARED)
    left = 30 + LETTER * max((len(brief(name, 44)) for name in names), default=0)
    slant = 0.71 * LETTER * max(len(brief(label.name, 32)) for label in labels)
    step, top = 44 if len(labels) <= 10 else 26, slant + 24
    right, bottom = left + step * len(labels), top + LINE * len(names)
    shapes = []
    for at, label in enumerate(labels):
        x, faint = left + step * (at + 0.5), "" if label.drivers else ' opacity="0.6"'
        shapes += [
            f'<g data-label="{escape(label.name)}"><title>{escape(label.note or label.name)}</title>',
            f'<path d="M{x:.1f} {top:.1f}V{bottom:.1f}" stroke="{GREY}" stroke-opacity="0.25"/>',
            _text(0, 0, brief(label.name, 32), f'transform="translate({x:.1f} {top - 6:.1f}) rotate(-45)"{faint}'),
            "</g>",
        ]
    for row, name in enumerate(names):
        y, colour = top + LINE * (row + 0.5), TERMS[kinds[name]].colour
        shapes += [
            f'<path d="M{left:.1f} {y:.1f}H{right:.1f}" stroke="{GREY}" stroke-opacity="0.25"/>',
            _text(left - 6, y + 4, brief(name, 44), 'text-anchor="end"'),
        ]
        for at, each in ((at, cells[name, at]) for at in range(len(labels)) if (name, at) in cells):
            size = min(0.65 + each.strength**0.5 / 18, 1.35)
            mark = _mark(each.way, left + step * (at + 0.5), y, colour, size)
            shapes.append(f'<g data-label="{escape(each.label)}"><title>{escape(each.sentence)}</title>{mark}</g>')
    key = list(_key(drivers, {each.way for each in cells.values()}, len(names), len(labels), right + 24, top))
    height = max(bottom, top + LINE * len(key)) + 6
    return _svg(right + max(slant, 270), height, "The labels and their drivers", shapes + key)


def _key(drivers: Drivers, ways: set[str], n_names: int, n_labels: int, x: float, top: float) -> Iterator[str]:
    entries = [
        (VALUES, TERMS[SHARED].colour, "shared by several labels"),
        (VALUES, TERMS[SPECIFIC].colour, "specific to one label"),
        *((way, GREY, words) for way, (_, words) in _MARKS.items() if way in ways),
    ]
    for left_out, noun in ((len(drivers.kinds) - n_names, "weaker driver"), (len(drivers.labels) - n_labels, "label")):
        entries += [(VALUES, "none", f"{counted(left_out, noun)} not shown")] if left_out else []
    for row, (way, colour, words) in enumerate(entries):
        y = top + LINE * (row + 0.5)
        yield _mark(way, x, y, colour, 0.9) + _text(x + 12, y + 4, words)


def _mark(way: str, x: float, y: float, colour: str, size: float) -> str:
    return f'<path d="{_MARKS[way][0]}" transform="translate({x:.1f} {y:.1f}) scale({size:.2f})" fill="{colour}"/>'


def _interval(rate: Rate) -> str:
    return f"{percent(rate.low)} to {percent(rate.high)}"


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'


def _svg(width: float, height: float, title: str, shapes: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{escape(title)}" font-size="12" '
        f'fill="currentColor">{"".join(shapes)}</svg>'
    )
