"""The profile of the columns, in which an upload's roles can be changed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from trisjfsc.data.inspection.contrast import Contrast, column_table, contrasts
from trisjfsc.data.inspection.findings import LEAK, DataFinding
from trisjfsc.data.inspection.profile import TO_PREDICT, ColumnProfile, profile_columns
from trisjfsc.data.schema.roles import CHOSEN_ROLES, LABEL, TAGS
from trisjfsc.data.spelling import counted, distinct_names, folded
from trisjfsc.figures.names import short_names
from trisjfsc.figures.profile import LABEL_LETTERS, profile_html
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.data.attempts import AUTOMATIC, Attempt
from trisjfsc.ui.data.choosing import ROLE_TITLES, choose
from trisjfsc.ui.data.heavy import from_data
from trisjfsc.ui.elements import literal, pager, reading
from trisjfsc.ui.link import linked, linked_text
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.workspace import Workspace

PAGE_COLUMNS = 40
_TITLES = {role: ROLE_TITLES[chosen] for chosen, role in CHOSEN_ROLES.items()} | {TAGS: "labels"}


def _by_difference(column: ColumnProfile, found: Contrast | None) -> tuple[bool, bool, float]:
    return column.use == TO_PREDICT, not (found and found.is_clear), -found.difference if found else 1


_ORDERS: dict[str, tuple[str, Callable[[ColumnProfile, Contrast | None], Any]]] = {
    "file": ("As in the file", lambda *_: 0),
    "difference": ("Largest difference", _by_difference),
    "missing": ("Most gaps", lambda column, _: -column.n_missing),
    "distinct": ("Most values", lambda column, _: -column.n_distinct),
    "role": ("Role", lambda column, _: (column.use, column.role)),
    "name": ("Name", lambda column, _: folded(column.name)),
}


def draw_columns(space: Workspace, findings: list[DataFinding], attempt: Attempt | None) -> None:
    """``attempt`` is the reading that gave the data, or None if it is no upload."""
    data, names = space.data, space.data.label_names
    titles = dict(zip(names, distinct_names(short_names(names, LABEL_LETTERS)), strict=True))
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        key = linked("find", [linked_text("find")], "")
        wanted = st.text_input("Find", key=key, type="search", live=True, placeholder="A name, role or value")
        order = st.selectbox(
            "Sort by",
            list(_ORDERS),
            format_func=lambda key: _ORDERS[key][0],
            key=linked("order", list(_ORDERS), "file"),
        )
        key = linked("label", names, names[0], titles.__getitem__)
        label = st.selectbox("Compare by label", names, format_func=titles.__getitem__, key=key)
    columns = from_data("profile", data, "Describing the columns.", profile_columns, data)
    found = from_data(("contrasts", label), data, "Comparing the columns.", contrasts, data, columns, label)
    marks = _marks(findings, set(data.input_columns))
    matching = [each for each in columns if _matches(each, marks.get(each.name, ""), folded(wanted).split())]
    matching.sort(key=lambda each: _ORDERS[order][1](each, found.get(each.name)))
    if not matching:
        st.info(f"None of the {len(columns):,} columns matches {literal(wanted)}.")
        return
    with controls:
        start = PAGE_COLUMNS * pager("Columns", len(matching), PAGE_COLUMNS)
    footer = partial(_role_buttons, attempt)
    markup = profile_html(
        matching[start : start + PAGE_COLUMNS], found, titles[label], marks=marks, role_titles=_TITLES, footer=footer
    )
    clicked = mount("markup", "profile", {"markup": markup})
    st.html(ASSETS / "profile.css")
    reading(
        f"{counted(len(matching), 'column')}. Open one for its commonest values and its role. The paired bars show how "
        "the rows with the label, and those without, spread over its values. Each column is taken alone, so one may "
        "differ only because another does.",
        lambda: column_table(matching, found),
        "columns",
    )
    if attempt and isinstance(clicked, dict) and clicked.get("column") in attempt.columns:
        for role in (role for role in ROLE_TITLES if role == clicked.get("role")):
            choose(attempt, attempt.with_role([clicked["column"]], role))


def _marks(findings: list[DataFinding], inputs: set[str]) -> dict[str, str]:
    titles = {"wild values": "wild values", LEAK: "leak?"}
    marked = (finding for finding in reversed(findings) if finding.kind in titles)
    return {name: titles[finding.kind] for finding in marked for name in finding.columns if name in inputs}


def _matches(column: ColumnProfile, mark: str, words: list[str]) -> bool:
    if not words:
        return True
    values = [] if column.axis else [bar.title for bar in column.picture]
    text = folded(" ".join([column.name, _TITLES.get(column.role, column.role), column.use, mark, *values]))
    return all(word in text for word in words)


def _role_buttons(attempt: Attempt | None, column: ColumnProfile) -> str:
    if attempt is None or column.name not in attempt.columns:
        return ""
    now = LABEL if column.use == TO_PREDICT else column.role
    roles = [role for role in ROLE_TITLES if CHOSEN_ROLES.get(role, role) != now]
    if column.name not in dict(attempt.choices.roles):
        roles.remove(AUTOMATIC)
    buttons = "".join(f'<button type="button" value="{role}">{ROLE_TITLES[role]}</button>' for role in roles)
    return f'<p class="roles">Change its role to {buttons}</p>'
