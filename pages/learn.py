"""What does each term of the objective do?"""

from functools import partial

import streamlit as st

from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.learn import lessons

bar = st.container(horizontal=True, vertical_alignment="center", key="without_sidebar")
with bar:
    if st.button("New here? The model in one picture", key="overview", icon=":material/schema:"):
        lessons.overview()
    st.space("stretch")
lazy_tabs({name: (lesson.title, partial(lessons.draw, name)) for name, lesson in LESSONS.items()}, "lesson", bar)
