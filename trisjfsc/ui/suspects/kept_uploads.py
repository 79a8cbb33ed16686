"""An upload box whose files outlast a change of tab or page, which makes Streamlit's own box forget them."""

from collections.abc import Hashable

import streamlit as st

from trisjfsc.data import Source
from trisjfsc.ui.elements import literal, uploaded
from trisjfsc.ui.link import visit


def kept_uploads(title: str, name: str, *, several: bool = False, owner: Hashable = None) -> list[Source]:
    """The files go, and the box is emptied, when their ``owner`` changes or the server's session ends."""
    kept, key = st.session_state.setdefault("kept_uploads", {}), f"{name}_{visit()}_{hash(owner)}"
    if name not in kept or kept[name][0] != key:
        kept[name] = key, []

    def keep() -> None:
        held = st.session_state[key]
        files = held if isinstance(held, list) else [held] if held else []
        kept[name] = key, list(map(uploaded, files))

    in_box = st.container(key=name).file_uploader(title, accept_multiple_files=several, key=key, on_change=keep)
    sources: list[Source] = kept[name][1]
    if sources and not in_box:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Still in use: {literal(', '.join(file.name for file in sources))}", width="content")
            st.button("Remove", key=f"remove_{name}", type="tertiary", on_click=kept.pop, args=(name,))
    return sources
