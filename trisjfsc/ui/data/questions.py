"""All that an upload leaves open, in one step: which question is the labels, and an answer for each doubt."""

from functools import reduce
from typing import Literal

import streamlit as st

from trisjfsc.data import DataError, Edits, LabelSet, Question, Remedy, label_sets
from trisjfsc.data.dataset import digest
from trisjfsc.data.spelling import counted
from trisjfsc.ui import cache
from trisjfsc.ui.data.attempts import Attempt
from trisjfsc.ui.data.choosing import choose, remedy_buttons
from trisjfsc.ui.data.heavy import from_files
from trisjfsc.ui.elements import literal
from trisjfsc.ui.sidebar.upload import visitors_upload

MOST_BYTES = 20_000_000  # a larger file is no survey, and is not read a second time
MOST_IN_SIGHT = 4


def draw_label_sets(attempt: Attempt) -> None:
    """The questions of a survey, if there is a choice. They are in sight until one is chosen."""
    found = _label_sets(attempt)
    in_use = [attempt.data is not None and each.columns == attempt.data.label_format.columns for each in found]
    if all(in_use):
        return
    title = f"Which question is the labels? The file has {counted(len(found), 'set')} of options"
    height: int | Literal["content"] = 320 if len(found) > MOST_IN_SIGHT else "content"
    is_open = attempt.choices.labels is None and (bool(attempt.guess) or attempt.data is None)
    with st.expander(title, expanded=is_open), st.container(height=height, border=False, key="prose_label_sets"):
        for place, (each, is_in_use) in enumerate(zip(found, in_use, strict=True)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                label, icon = ("In use", ":material/check:") if is_in_use else ("Use this", None)
                is_chosen = st.button(label, key=f"label_set_{place}", icon=icon, disabled=is_in_use, width=110)
                st.markdown(f"**{literal(each.title)}**  \n:gray[:small[{literal(each.summary())}]]")
            if is_chosen:
                choose(attempt, attempt.with_labels(each.columns).changed(label_values=None, skipped=None))


def draw_questions(attempt: Attempt, questions: list[Question]) -> None:
    """One form for all, in which what was assumed is the first answer."""
    key, answers = f"questions_{visitors_upload().revision}", list[Remedy | None]()
    with st.container(key="prose_questions"), st.form(key):
        for place, question in enumerate(questions):
            st.markdown(f":orange[:material/warning:] {literal(question.text)}")
            if remedies := [remedy for remedy in question.remedies if remedy.value is not None]:
                titles = ["That is right", *(literal(remedy.title) for remedy in remedies)]
                answer = st.radio(
                    literal(question.text), titles, key=f"{key}_{place}", horizontal=True, label_visibility="collapsed"
                )
                answers.append([None, *remedies][titles.index(answer)])
        is_given = st.form_submit_button("Read it with these answers", type="primary")
    with st.container(horizontal=True):
        remedy_buttons(attempt, (each for note in questions for each in note.remedies if each.value is None), key)
    if is_given and any(answers):
        choose(attempt, reduce(Edits.following, filter(None, answers), attempt.choices))
    elif is_given:
        st.caption("It is read that way already.")


def _label_sets(attempt: Attempt) -> tuple[LabelSet, ...]:
    sources, sheet = attempt.sources, attempt.choices.sheet
    if not attempt.choices.shapes or sum(len(each.content) for each in sources) > MOST_BYTES:
        return ()
    if attempt.data and attempt.data.provenance and attempt.data.provenance.parts[0].format in ("arff", "libsvm"):
        return ()
    key = "label sets", sheet, tuple((each.name, digest(each.content)) for each in sources)
    try:
        return cache.get_or_compute(key, lambda: from_files(key, sources, lambda: label_sets(*sources, sheet=sheet)))
    except DataError:
        return ()
