"""The table of columns, in which an upload's roles can be changed."""

import streamlit as st

from trisjfsc.data import Dataset
from trisjfsc.data.inspection.overview import column_summary, column_table
from trisjfsc.data.schema.roles import CHOSEN_ROLES, CONSTANT, DATE, LABEL, TAGS, TEXT
from trisjfsc.ui import cache
from trisjfsc.ui.data.attempts import Attempt
from trisjfsc.ui.data.choosing import ROLE_TITLES, choose
from trisjfsc.ui.elements import reading
from trisjfsc.ui.sidebar.upload import visitors_upload

_TITLES = {role: ROLE_TITLES[chosen] for chosen, role in CHOSEN_ROLES.items()} | {TAGS: LABEL}
# A role that is not among the options would show as a blank.
_CHOICES = {title: chosen for chosen, title in ROLE_TITLES.items()} | dict.fromkeys((TEXT, DATE, CONSTANT), "ignore")


def draw_columns(data: Dataset, attempt: Attempt | None, height: int) -> None:
    """``attempt`` is the reading that gave the data, or None if it is no upload."""
    table = cache.get_or_compute(("columns", data.fingerprint), lambda: column_table(data))
    shown = table.replace({"Role": _TITLES})
    width = min(max(7 * max(map(len, table["Column"])) + 20, 110), 330)
    config = {
        "Column": st.column_config.TextColumn(pinned=True, width=width),
        "Role": st.column_config.SelectboxColumn(options=list(_CHOICES), required=True, width=115),
    }
    if attempt is None:
        st.dataframe(shown, height=height, hide_index=True, column_config={"Column": config["Column"]})
        reading(column_summary(data), table, "columns")
        return
    edited = st.data_editor(
        shown,
        height=height,
        hide_index=True,
        column_config=config,
        disabled=[name for name in shown if name != "Role"],
        key=f"roles_{visitors_upload().revision}",
    )
    reading(f"{column_summary(data)} Double-click a role to change it.", table, "columns")
    changed = edited[(edited["Role"] != shown["Role"]) & edited["Role"].isin(_CHOICES)]
    if len(changed):  # several at once come from filling down, and so share their role
        role = changed["Role"].iloc[0]
        choose(attempt, attempt.with_role(changed.loc[changed["Role"] == role, "Column"], _CHOICES[role]))
