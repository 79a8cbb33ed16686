"""How a result shows itself in a notebook."""

import html

import pandas as pd

from trisjfsc.data.spelling import counted, shortened

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 10, 14, 60


def result_html(result: object, table: pd.DataFrame, *, index: bool = False) -> str:
    """The result's repr, without its angle brackets, above the first rows of its table. Names stay text."""

    def brief(cell: object) -> str:
        text = "" if cell is None or cell is pd.NA else f"{cell:.4g}" if isinstance(cell, float) else str(cell)
        return shortened(text, MOST_LETTERS)

    parts = [f"<p>{html.escape(repr(result)[1:-1])}</p>"]
    if len(table):
        parts.append(table.head(MOST_ROWS).map(brief).to_html(index=index, max_cols=MOST_COLUMNS, border=0))
    if len(table) > MOST_ROWS:
        parts.append(f"<p>and {counted(len(table) - MOST_ROWS, 'more row')}</p>")
    # Without these classes, Jupyter would set the text between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
