"""One HTML file that holds texts, tables and live charts, and needs no network."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

# A plain text, a table, or a chart.
Block: TypeAlias = str | pd.DataFrame | go.Figure

_STYLE = (
    "body{font:15px/1.5 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem}"
    "table{border-collapse:collapse;display:block;overflow-x:auto;margin:1rem 0}"
    "th,td{padding:.2rem .7rem;border-bottom:1px solid #ddd;text-align:left}"
)


def html_report(title: str, sections: Iterable[tuple[str, Iterable[Block]]]) -> str:
    """A page of headed sections. All text is escaped; a table's index is left out."""
    body = "".join(f"<h2>{escape(heading)}</h2>{''.join(map(_html, blocks))}" for heading, blocks in sections)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script><h1>{escape(title)}</h1>{body}</html>"
    )


def _html(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, pd.DataFrame):
        return block.to_html(index=False, border=0, na_rep="–", float_format="{:.4g}".format)
    # Inside the app, the default template holds placeholders that only Streamlit can colour.
    return go.Figure(block).update_layout(template="plotly_white").to_html(full_html=False, include_plotlyjs=False)
