"""The Data page's answer, what stands out in the data, and how it was read."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from trisjfsc.data import Dataset, Note, Question
from trisjfsc.data.inspection.findings import LEAK, DataFinding, examine
from trisjfsc.data.inspection.overview import headline
from trisjfsc.data.spelling import counted
from trisjfsc.ui.data.attempts import Attempt
from trisjfsc.ui.data.choosing import draw_choices, remedy_buttons
from trisjfsc.ui.data.heavy import from_data
from trisjfsc.ui.data.preview import show_rows
from trisjfsc.ui.data.questions import draw_label_sets, draw_questions
from trisjfsc.ui.elements import literal
from trisjfsc.ui.work.queue import NoRoomError


def findings_of(data: Dataset) -> list[DataFinding]:
    try:
        return from_data("findings", data, "Looking for what stands out.", examine, data)
    except NoRoomError as error:  # the rows can still be shown
        return [DataFinding("no room", Question(f"The data was not examined. {error}"))]


def draw_answer(data: Dataset, findings: list[DataFinding], attempt: Attempt | None) -> None:
    """The data in a sentence, and all that needs a look. ``attempt`` is None if the data is no upload."""
    questions = [note for note in data.notes if isinstance(note, Question)]
    questions = [note for note in questions if not any(note.text in finding.message for finding in findings)]
    urgent = [finding for finding in findings if _is_urgent(finding)]
    n_open = len(questions) + len(urgent)
    verdict = f"{counted(n_open, 'thing')} {'needs' if n_open == 1 else 'need'} a look." if n_open else ""
    st.markdown(f"**{headline(data)}** {verdict}")
    if attempt:
        draw_label_sets(attempt)
    if attempt and sum(any(each.value is not None for each in note.remedies) for note in questions) > 1:
        draw_questions(attempt, questions)
    else:  # one answer takes one click
        for place, note in enumerate(questions):
            _note(note, attempt, f"question_{place}")
    for finding in (*urgent, *(each for each in findings if not _is_urgent(each))):
        _finding(finding, findings, attempt)


def draw_reading(data: Dataset, attempt: Attempt | None) -> None:
    """The notes, which stay folded, and the controls that change the reading."""
    notes = [note for note in data.notes if not isinstance(note, Question)]
    if attempt and attempt.guess:
        notes.insert(0, Note(f"The file leaves open which columns are labels. {attempt.guess}"))
    if notes:
        with st.expander(f"What was done while reading: {counted(len(notes), 'step')}"):
            for place, note in enumerate(notes):
                _note(note, attempt, f"note_{place}")
    if attempt:
        draw_choices(attempt)


def _is_urgent(finding: DataFinding) -> bool:
    return finding.kind in (LEAK, "wild values") or isinstance(finding.message, Question)


def _note(note: Note, attempt: Attempt | None, key: str) -> None:
    with _line(note.text, is_urgent=isinstance(note, Question)):
        if attempt:
            remedy_buttons(attempt, note.remedies, key)


def _finding(finding: DataFinding, findings: list[DataFinding], attempt: Attempt | None) -> None:
    key, is_urgent = f"finding_{findings.index(finding)}", _is_urgent(finding)
    with _line(finding.message, is_urgent=is_urgent):
        if attempt:
            remedy_buttons(attempt, finding.remedies, key)
        if finding.rows and st.button("Show these rows", key=f"{key}_rows", type="tertiary", size="small"):
            show_rows(finding, findings)


def _line(text: str, *, is_urgent: bool) -> DeltaGenerator:
    """A sentence, and beside it the place for its buttons."""
    line = st.container(horizontal=True, vertical_alignment="center")
    if is_urgent:
        line.warning(literal(text), icon=":material/warning:")
    else:
        line.caption(literal(text), width="content")
    return line
