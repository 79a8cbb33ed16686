"""What does each term of the objective do?"""

from functools import partial

import streamlit as st

from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.elements import lazy_tabs
from trisjfsc.ui.learn import lessons

st.subheader("What does each term of the objective do?", anchor=False)
with st.expander("The model in one picture", expanded="lesson" not in st.query_params):
    words, picture = st.columns([2, 3], gap="large", vertical_alignment="center")
    words.markdown((ASSETS / "lessons" / "overview.md").read_text(encoding="utf-8"))
    # Inline, so that its text takes the theme's colour. The file is ours.
    picture.markdown((ASSETS / "lessons" / "model.svg").read_text(encoding="utf-8"), unsafe_allow_html=True)
lazy_tabs({name: (title, partial(lessons.draw, name)) for name, (title, _) in lessons.LESSONS.items()}, "lesson")
st.caption("The lessons have their own small data sets. The sidebar applies on the other pages.")
