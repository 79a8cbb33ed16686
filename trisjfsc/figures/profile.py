"""The profile of the columns as HTML, for assets/profile.css. It needs no script, and users' text stays text."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from trisjfsc.data.inspection.contrast import Contrast
from trisjfsc.data.inspection.profile import SET_ASIDE, Bar, ColumnProfile, percent
from trisjfsc.data.schema.roles import GROUP, IGNORED
from trisjfsc.data.spelling import counted, cut_middle
from trisjfsc.figures.report import Markup, table_html

NAME_LETTERS, LABEL_LETTERS = 60, 30


def profile_html(
    columns: Sequence[ColumnProfile],
    contrasts: Mapping[str, Contrast],
    label: str,
    *,
    marks: Mapping[str, str] | None = None,
    role_titles: Mapping[str, str] | None = None,
    footer: Callable[[ColumnProfile], str] = lambda _: "",
) -> str:
    """A line for each column, which opens to its details.

    ``marks`` are words of warning by column, such as "leak". ``footer`` gives HTML that ends a column's details.
    """
    name = escape(cut_middle(label, LABEL_LETTERS))
    keys = f'<i class="key with"></i>with {name} <i class="key without"></i>without'
    heading = _cells("<span>Column</span>", "<span>Values</span>", "<span>Gaps</span>", f"<span>{keys}</span>")
    entries = (
        _entry(each, contrasts.get(each.name), name, (marks or {}).get(each.name, ""), role_titles or {}, footer(each))
        for each in columns
    )
    return f'<div class="profile"><div class="line heading">{heading}</div>{"".join(entries)}</div>'


def _cells(*cells: str) -> str:
    parts = zip(("name", "values", "gaps", "contrast"), cells, strict=True)
    return "".join(f'<span class="{kind}">{cell}</span>' for kind, cell in parts)


def _entry(
    column: ColumnProfile, contrast: Contrast | None, label: str, mark: str, roles: Mapping[str, str], footer: str
) -> str:
    role, name = escape(roles.get(column.role, column.role)), escape(column.name)
    use = ", set aside" if column.use == SET_ASIDE and column.role not in (GROUP, IGNORED) else ""
    warning = f" <mark>{escape(mark)}</mark>" if mark else ""
    missing = column.n_missing / column.n_rows
    line = _cells(
        f'<b title="{name}">{escape(cut_middle(column.name, NAME_LETTERS))}</b><small>{role}{use}{warning}</small>',
        f"{_bars(column.picture, column)}<small>{escape(column.summary)}</small>",
        f'<i style="--share:{missing:.3f}"></i><small>{percent(missing)} blank</small>' if missing else "",
        _paired_bars(contrast, label) if contrast else "",
    )
    gives = f" It gives {counted(column.n_features, 'feature')}." if column.n_features else ""
    facts = f"{counted(column.n_distinct, 'different value')}, {counted(column.n_missing, 'blank cell')}."
    parts = [f"<p><b>{name}</b>: {role}{use}. {escape(column.reason)}{gives} {facts}</p>"]
    if column.axis:
        title = "Groups by their size" if column.role == GROUP else "Rows by value"
        axis = f'<span class="axis">{"".join(f"<small>{escape(text)}</small>" for text in column.axis)}</span>'
        parts.append(f"<figure><figcaption>{title}</figcaption>{_bars(column.picture, column)}{axis}</figure>")
    commonest = column.picture if column.bands and column.bands.overlap else column.commonest
    if commonest:
        rows = ((bar.title, f"{bar.rows:,}", _share(bar.rows / column.n_rows)) for bar in commonest[:10])
        parts.append(table_html(("Commonest", "Rows", "Share"), rows))
    if contrast:
        by_band = ((b.title, f"{b.n_with:,}", f"{b.n_without:,}", _share(b.rate)) for b in contrast.bands)
        parts.append(table_html(("Value", "With", "Without", Markup(f"Share with {label}")), by_band))
    body = f'<div class="more">{"".join(parts)}{footer}</div>'
    return f'<details data-column="{name}"><summary class="line">{line}</summary>{body}</details>'


def _bars(bars: Sequence[Bar], column: ColumnProfile) -> str:
    most, noun = max((bar.rows for bar in bars), default=1), "group" if column.role == GROUP else "row"
    drawn = (_bar(bar.rows / max(most, 1), f"{bar.title}: {counted(bar.rows, noun)}") for bar in bars)
    return f'<span class="bars{"" if column.axis else " apart"}" aria-hidden="true">{"".join(drawn)}</span>'


def _paired_bars(contrast: Contrast, label: str) -> str:
    totals = max(contrast.n_with, 1), max(contrast.n_without, 1)
    shares = [(band.n_with / totals[0], band.n_without / totals[1]) for band in contrast.bands]
    most = max(map(max, shares)) or 1
    drawn = (
        _bar(share / most, f"{band.title}: {percent(share)} of the rows {kind} the label", kind)
        for band, pair in zip(contrast.bands, shares, strict=True)
        for kind, share in zip(("with", "without"), pair, strict=True)
    )
    words = f"{label}: {escape(contrast.sentence)}" if contrast.is_clear else contrast.sentence
    faint = "" if contrast.is_clear else " faint"
    return f'<span class="bars paired{faint}" aria-hidden="true">{"".join(drawn)}</span><small>{words}</small>'


def _bar(height: float, title: str, kind: str = "") -> str:
    return f'<i class="{kind}" style="--share:{height:.3g}" title="{escape(title)}"></i>' if height else "<i></i>"


def _share(share: float) -> Markup:
    return Markup(f'<span class="share" style="--share:{share:.3f}">{percent(share)}</span>')
