"""What every page says of an upload: how it was read, or why it was not, and the way on."""

import streamlit as st

from trisjfsc.data import DataError, Edits, Remedy
from trisjfsc.data.embedding import is_sample
from trisjfsc.data.errors import Question
from trisjfsc.data.inspection.overview import reading_summary
from trisjfsc.data.spelling import counted
from trisjfsc.ui.assets import PAGES
from trisjfsc.ui.data.attempts import Attempt, Newer, Sources
from trisjfsc.ui.data.choosing import remedy_buttons, undo_button
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.link import linked_text, open_page
from trisjfsc.ui.link_table import DEFAULTS, UPLOAD
from trisjfsc.ui.sidebar.upload import Upload, visitors_upload
from trisjfsc.ui.workspace import all_labels


def upload_messages() -> None:
    upload = visitors_upload()
    if upload.latest and upload.latest.error:
        _refusal(upload.latest, upload.latest.error, upload.newer)
    if upload.latest and upload.newer:
        _replace_or_extend(upload, upload.latest, upload.newer)
    if linked_text("data") != UPLOAD:
        return
    if upload.in_use:
        _how_it_was_read(upload.in_use)
    elif upload.missing or not upload.latest:
        with st.container(key="awaited"):
            _ask_for(upload.missing)


def _ask_for(names: tuple[str, ...]) -> None:
    files = literal(" and ".join(names)) if names else "an uploaded file"
    st.info(
        f"This view needs {files}, which the server does not have. Put {'them' if len(names) > 1 else 'it'} in the "
        "sidebar's upload box, and all goes on with these settings.",
        icon=":material/upload:",
    )
    if st.button("Look at the demo instead", key="open_demo", type="tertiary", icon=":material/arrow_forward:"):
        open_page("explore", data=DEFAULTS["data"])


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
        st.warning(f"Does {new} replace {old}, or add to it? Until you say, it is not used.", icon=":material/help:")
    with st.container(horizontal=True):
        title = "It replaces it" if together.data else f"Use {new} in place of {old}"
        if st.button(title, key="replace_file"):
            upload.replace_files(newer)
            st.rerun()
        if together.data and st.button(f"Read them together: {len(together.data.Y):,} rows", key="extend_file"):
            upload.wanted = lambda: together
            st.rerun()


def _how_it_was_read(attempt: Attempt) -> None:
    if attempt.data is None:
        return
    if attempt.misfit:
        dropped = "The earlier choices do not fit these files, which were read without them."
        st.warning(f"{dropped} {literal(attempt.misfit.text)}", icon=":material/warning:")
    space = st.session_state.get("workspace")  # embedding may have set rows aside
    data = all_labels(space.data_as_read) if space and not is_sample(space.data) else attempt.data
    n_warnings = sum(isinstance(note, Question) for note in data.notes)
    line = f"Read {' + '.join(attempt.names)}: {reading_summary(data, is_guess=bool(attempt.guess))}"
    with st.container(key="how_read", horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(literal(line), width="content")
        st.page_link(
            PAGES / "data.py",
            label=f"See {counted(n_warnings, 'warning')}, or change" if n_warnings else "Change",
            icon=":material/warning:" if n_warnings else ":material/edit:",
        )


def _names(sources: Sources) -> str:
    return literal(" and ".join(source.name for source in sources))
