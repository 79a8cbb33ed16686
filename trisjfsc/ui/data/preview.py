"""The rows as they were read, and the notes and findings on them."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from trisjfsc.data import Dataset, Note, Question, Remedy
from trisjfsc.data.inspection.findings import DataFinding, examine
from trisjfsc.data.inspection.rows import rows_table
from trisjfsc.ui.data.attempts import Attempt
from trisjfsc.ui.data.choosing import remedy_buttons
from trisjfsc.ui.data.heavy import from_data
from trisjfsc.ui.elements import literal
from trisjfsc.ui.work.queue import NoRoomError

PAGE_ROWS, MOST_COLUMNS = 1000, 60
_FINDING_ROWS = {
    "unlabelled rows": "Rows without a label",
    "wild values": "Rows with wild values",
    "conflicts": "Rows with conflicting labels",
}


def draw_rows(data: Dataset, findings: list[DataFinding], height: int) -> None:
    """A page of all rows, or of those that a finding concerns."""
    pages = _pages("Rows", np.arange(len(data.Y)), ())
    for finding in findings:
        pages |= _finding_pages(finding)
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.selectbox("Rows shown", list(pages), key=_page_key(data), label_visibility="collapsed", width=290)
        rows, wanted = pages[title]
        names, half = data.frame.columns.tolist(), MOST_COLUMNS // 2
        columns = list(dict.fromkeys([*wanted[:half], *names[:half], *names[-half:]]))
        cut = f", with the {half} columns at either end" if len(columns) < len(names) else ""
        st.caption(f"As they were read{cut}.")
    frame = rows_table(data, rows, columns)
    config = {name: st.column_config.Column(width=150) for name in frame if len(name) > 22}
    table.dataframe(frame, height=height, column_config=config, placeholder="–")


def draw_remarks(data: Dataset, findings: list[DataFinding], attempt: Attempt | None) -> None:
    """``attempt`` is the reading that gave the data, or None if it is no upload."""
    notes, found = st.columns(2)
    with notes:
        st.markdown("**What was done while reading**")
        if attempt and attempt.guess:
            st.caption(f"The file leaves open which columns are labels. {literal(attempt.guess)}")
        elif not data.notes:
            st.caption("Nothing was dropped, filled or guessed.")
        for place, note in enumerate(data.notes):
            _sentence(note)
            if attempt:
                remedy_buttons(attempt, note.remedies, f"note_{place}")
    with found:
        st.markdown("**What stands out**")
        for place, finding in enumerate(findings):
            _sentence(finding.message)
            _actions(data, attempt, finding, f"finding_{place}")
        if not findings:
            st.caption("No unvarying label, unlabelled row, conflicting duplicate or feature that gives a label away.")


def _actions(data: Dataset, attempt: Attempt | None, finding: DataFinding, key: str) -> None:
    remedies: Sequence[Remedy] = finding.remedies if attempt else ()
    if not finding.rows and not remedies:
        return
    with st.container(horizontal=True):
        if finding.rows:
            shown = {_page_key(data): next(iter(_finding_pages(finding)))}
            st.button("Show these rows", key=f"{key}_rows", on_click=st.session_state.update, args=(shown,))
        if attempt:
            remedy_buttons(attempt, remedies, key)


def findings_of(data: Dataset) -> list[DataFinding]:
    try:
        return from_data("findings", data, "Looking for what stands out.", examine, data)
    except NoRoomError as error:  # the rows and their roles can still be shown
        return [DataFinding("no room", Question(f"The data was not examined. {error}"))]


def _finding_pages(finding: DataFinding) -> dict[str, tuple[np.ndarray, Sequence[str]]]:
    title = _FINDING_ROWS.get(finding.kind, finding.kind.capitalize())
    return _pages(f"{title}:", np.array(finding.rows), finding.columns)


def _pages(title: str, rows: np.ndarray, columns: Sequence[str]) -> dict[str, tuple[np.ndarray, Sequence[str]]]:
    return {
        f"{title} {start + 1:,}–{min(start + PAGE_ROWS, len(rows)):,} of {len(rows):,}": (
            rows[start : start + PAGE_ROWS],
            columns,
        )
        for start in range(0, len(rows), PAGE_ROWS)
    }


def _page_key(data: Dataset) -> str:
    return f"rows_shown_{data.fingerprint}"


def _sentence(sentence: str) -> None:
    text = literal(sentence.text if isinstance(sentence, Note) else sentence)
    if isinstance(sentence, Question):
        st.warning(text, icon=":material/warning:")
    else:
        st.caption(text)
