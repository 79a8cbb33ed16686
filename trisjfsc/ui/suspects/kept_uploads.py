"""An upload box whose files outlast a change of tab or page, which makes Streamlit's own box forget them."""

import streamlit as st

from trisjfsc.data import Source
from trisjfsc.ui.elements import literal, uploaded


def kept_uploads(title: str, key: str, *, several: bool = False) -> list[Source]:
    kept: dict[str, list[Source]] = st.session_state.setdefault("kept_uploads", {})

    def keep() -> None:
        held = st.session_state[key]
        files = held if isinstance(held, list) else [held] if held else []
        kept[key] = list(map(uploaded, files))

    def forget() -> None:
        kept[key] = []

    in_box = st.file_uploader(title, accept_multiple_files=several, key=key, on_change=keep)
    if kept.get(key) and not in_box:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Still in use: {literal(', '.join(file.name for file in kept[key]))}", width="content")
            st.button("Remove", key=f"remove_{key}", type="tertiary", on_click=forget)
    return kept.get(key, [])
