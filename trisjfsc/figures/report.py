"""One HTML file that holds texts, tables and charts, and needs no network."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from trisjfsc.data.outputs import FileKind


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    description: str


class Markup(str):
    """HTML in which all users' text is escaped already."""


# A plain text or `Markup`, a table, a live chart, or a still one.
Block: TypeAlias = str | pd.DataFrame | go.Figure | Drawing

_STYLE = (
    "body{font:15px/1.5 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem}"
    "table{border-collapse:collapse;display:block;overflow-x:auto;margin:1rem 0}"
    "th,td{padding:.2rem .7rem;border-bottom:1px solid #ddd;text-align:left}img{max-width:100%}"
)


def html_report(title: str, sections: Iterable[tuple[str, Iterable[Block]]]) -> str:
    """A page of headed sections. All text is escaped; a table's index is left out."""
    listed = [(heading, list(blocks)) for heading, blocks in sections]
    body = "".join(f"<h2>{escape(heading)}</h2>{blocks_html(blocks)}" for heading, blocks in listed)
    is_live = any(isinstance(block, go.Figure) for _, blocks in listed for block in blocks)
    script = f"<script>{get_plotlyjs()}</script>" if is_live else ""
    return html_page(title, body, _STYLE, script)


def html_page(title: str, body: str, style: str, head: str = "") -> str:
    """The title is plain text, and the others are HTML or CSS."""
    return (
        f'{_opening(title)}</title><meta name="viewport" content="width=device-width, initial-scale=1">{head}'
        f"<style>{style}</style><main><h1>{escape(title)}</h1>{body}</main></html>"
    )


def report_kind(description: str, title: str) -> FileKind:
    """The reports whose title starts so."""
    return FileKind.opening_with(description, re.escape(_opening(title)))


def blocks_html(blocks: Iterable[Block]) -> str:
    return "".join(map(_html, blocks))


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]], kind: str = "") -> Markup:
    """A table of plain texts and `Markup`, with the CSS class ``kind``."""

    def line(cells: Iterable[str], tag: str) -> str:
        texts = (cell if isinstance(cell, Markup) else escape(cell) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    body = "".join(line(row, "td") for row in rows)
    return Markup(f'<table class="{kind}"><thead>{line(headings, "th")}</thead><tbody>{body}</tbody></table>')


def _opening(title: str) -> str:
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}'


def _html(block: Block) -> str:
    if isinstance(block, str):
        return block if isinstance(block, Markup) else f"<p>{escape(block)}</p>"
    if isinstance(block, pd.DataFrame):
        return block.to_html(index=False, border=0, na_rep="–", float_format="{:.4g}".format)
    if isinstance(block, Drawing):
        return (
            f'<img alt="{escape(block.description)}" src="data:image/svg+xml;base64,{b64encode(block.svg).decode()}">'
        )
    # Inside the app, the default template holds placeholders that only Streamlit can colour.
    return go.Figure(block).update_layout(template="plotly_white").to_html(full_html=False, include_plotlyjs=False)
