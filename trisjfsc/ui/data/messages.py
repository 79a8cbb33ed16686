"""What every page says of an upload: how it was read, or why it was not, and the way on."""

import streamlit as st

from trisjfsc.data import DataError, Edits, Remedy
from trisjfsc.data.errors import Question
from trisjfsc.data.inspection.overview import reading_summary
from trisjfsc.data.spelling import counted
from trisjfsc.ui.assets import PAGES
from trisjfsc.ui.data.attempts import Attempt, Newer, Sources
from trisjfsc.ui.data.choosing import remedy_buttons, undo_button
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.sidebar.upload import Upload


def upload_messages(upload: Upload, *, is_shown: bool) -> None:
    """``is_shown``: whether the pages show the upload, and not another data set."""
    if upload.latest and upload.latest.error:
        _refusal(upload.latest, upload.latest.error, upload.newer)
    if upload.latest and upload.newer:
        _replace_or_extend(upload, upload.latest, upload.newer)
    if upload.in_use and is_shown:
        _how_it_was_read(upload.in_use)


def _refusal(attempt: Attempt, error: DataError, newer: Newer | None) -> None:
    remedies = attempt.remedies
    is_file_at_fault = len(attempt.sources) > 1 and not remedies and not newer and not attempt.earlier
    together = "The files in the upload box are read together: remove any that does not belong."
    refusal(error, f"{together if is_file_at_fault else ''} Your data and settings are as before.".strip())
    if remedies and attempt.columns and all(remedy.argument != "labels" for remedy in remedies):
        remedies.append(Remedy("Choose the labels", "labels"))
    with st.container(horizontal=True, vertical_alignment="center"):
        remedy_buttons(attempt, remedies, "remedy")
        if attempt.earlier or (remedies and attempt.choices != Edits()):
            undo_button(attempt, "Take my choice back", "take_back")


def _replace_or_extend(upload: Upload, together: Attempt, newer: Newer) -> None:
    new, old = _names(newer.added), _names(newer.replaced)
    if together.data:
        st.warning(
            f"Does {new} replace {old}, or add rows to it? Until you say, it is not used.", icon=":material/help:"
        )
    with st.container(horizontal=True):
        title = "It replaces it" if together.data else f"Use {new} in place of {old}"
        if st.button(title, key="replace_file"):
            upload.replace_files(newer)
            st.rerun()
        if together.data and st.button(f"It adds rows, to {len(together.data.Y):,} in all", key="extend_file"):
            upload.wanted = lambda: together
            st.rerun()


def _how_it_was_read(attempt: Attempt) -> None:
    if attempt.data is None:
        return
    if attempt.misfit and "awaited" not in st.session_state:
        dropped = "The earlier choices do not fit these files, which were read without them."
        st.warning(f"{dropped} {literal(attempt.misfit.text)}", icon=":material/warning:")
    n_warnings = sum(isinstance(note, Question) for note in attempt.data.notes)
    line = f"Read {' + '.join(attempt.names)}: {reading_summary(attempt.data, is_guess=bool(attempt.guess))}"
    with st.container(key="how_read", horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(literal(line), width="content")
        st.page_link(
            PAGES / "data.py",
            label=f"See {counted(n_warnings, 'warning')}, or change" if n_warnings else "Change",
            icon=":material/warning:" if n_warnings else ":material/edit:",
        )


def _names(sources: Sources) -> str:
    return literal(" and ".join(source.name for source in sources))
