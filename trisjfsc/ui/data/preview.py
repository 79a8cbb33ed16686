"""The rows as they were read: all of them, or those that a finding concerns."""

from collections import Counter

import numpy as np
import streamlit as st

from trisjfsc.data.inspection.findings import LEAK, DataFinding
from trisjfsc.data.inspection.rows import rows_table
from trisjfsc.data.spelling import listing, quoted
from trisjfsc.ui.elements import literal, reading
from trisjfsc.ui.link import change, linked
from trisjfsc.ui.workspace import Workspace

PAGE_ROWS, MOST_COLUMNS, HEIGHT = 1000, 60, 430
_TITLES = {
    "all": "All rows",
    "unlabelled rows": "Rows without a label",
    "wild values": "Rows with wild values",
    "conflicts": "Rows with conflicting labels",
}


def draw_rows(space: Workspace, findings: list[DataFinding]) -> None:
    data = space.data
    sets = _by_key([DataFinding("all", "", tuple(range(len(data.Y)))), *findings])
    pages = {
        f"{key}-{number}": (finding, slice(start, start + PAGE_ROWS))
        for key, finding in sets.items()
        for number, start in enumerate(range(0, len(finding.rows), PAGE_ROWS), start=1)
    }

    def worded(key: str) -> str:
        finding, part = pages[key]
        title, n_rows = _TITLES.get(finding.kind, finding.kind.capitalize()), len(finding.rows)
        title = f"Rows given away by {quoted(finding.columns[0])}" if finding.kind == LEAK else title
        return f"{title}: {part.start + 1:,}–{min(part.stop, n_rows):,} of {n_rows:,}"

    key = linked("rows_shown", list(pages), "all-1", worded)
    finding, part = pages[st.selectbox("Rows shown", list(pages), format_func=worded, key=key, width=420)]
    names, half = data.frame.columns.tolist(), MOST_COLUMNS // 2
    first = finding.columns[:MOST_COLUMNS]
    columns = list(dict.fromkeys([*first, *names[:half], *names[-half:]]))
    details = {title: cells[part] for title, cells in finding.details.items()}
    table = rows_table(data, np.array(finding.rows[part]), columns, details)
    config = {name: st.column_config.Column(width=190) for name in table if len(name) > 22}
    st.dataframe(table, height=HEIGHT if len(table) > 11 else "auto", column_config=config, placeholder="–")
    about = f" {literal(listing(finding.columns, 3))} first." if first else ""
    cut = f" These are {len(columns)} of the {len(names):,} columns." if len(columns) < len(names) else ""
    reading(f"As they were read, and numbered as in the file.{about}{cut}", table.reset_index, "rows")


def show_rows(finding: DataFinding, findings: list[DataFinding]) -> None:
    """Open the rows of one of the findings. Call it before the tabs are drawn."""
    key = next(key for key, each in _by_key(findings).items() if each is finding)
    change(show="rows", rows_shown=f"{key}-1")


def _by_key(findings: list[DataFinding]) -> dict[str, DataFinding]:
    """By their text in a link, as in "conflicts", "leak" and "leak2"."""
    seen, keyed = Counter[str](), {}
    for finding in findings:
        seen[kind := finding.kind.split()[0]] += 1
        keyed[f"{kind}{seen[kind]}" if seen[kind] > 1 else kind] = finding
    return keyed
