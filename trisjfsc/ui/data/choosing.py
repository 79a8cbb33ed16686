"""The controls by which a visitor says how their files are read."""

from collections.abc import Callable, Iterable

import streamlit as st

from trisjfsc.data import Edits, Remedy
from trisjfsc.data.schema.edits import AS_ABSENT, AS_UNKNOWN, NONZERO
from trisjfsc.data.schema.roles import LABEL
from trisjfsc.ui.data.attempts import AUTOMATIC, Attempt
from trisjfsc.ui.elements import literal
from trisjfsc.ui.sidebar.upload import visitors_upload

ROLE_TITLES = {
    "ignore": "left out",
    "number": "number",
    "category": "category",
    "words": "words",
    "embeddings": "embeddings",
    "picture": "picture",
    "tags": "several answers",
    "id": "ID",
    "rater": "rater",
    "group": "group",
    LABEL: "label",
    AUTOMATIC: "automatic",
}
MEANINGS = {"Present": 1, "Absent": 0, "Unknown": None}
WIDTH = 460


def choose(attempt: Attempt, choices: Edits) -> None:
    """Read the files again under these choices, and draw everything anew."""
    _go_on(lambda: attempt.then(choices))


def draw_choices(attempt: Attempt) -> None:
    """A button for each kind of choice, and the ways back."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Change how it is read:", width="content")
        for argument, (title, _) in _FORMS.items():
            if argument != "sheet" or attempt.sheets or attempt.choices.sheet:
                _popover(attempt, Remedy(title, argument), title, f"choose_{argument}")
        if attempt.earlier:
            undo_button(attempt, "Undo", "undo_choice")
        if attempt.choices != Edits() and st.button(
            "Drop all choices", key="drop_choices", icon=":material/restart_alt:", type="tertiary"
        ):
            choose(attempt, Edits())


def remedy_buttons(attempt: Attempt, remedies: Iterable[Remedy], key: str) -> None:
    """A remedy that has a value is made at a click. Any other opens the form for its argument."""
    for place, remedy in enumerate(remedies):
        if remedy.value is None:
            _popover(attempt, remedy, literal(remedy.title), f"{key}_{place}")
        elif st.button(literal(remedy.title), key=f"{key}_{place}"):
            choose(attempt, attempt.choices.following(remedy))


def undo_button(attempt: Attempt, title: str, key: str) -> None:
    if st.button(title, key=key, icon=":material/undo:", type="tertiary"):
        _go_on(attempt.undone)


def _go_on(reading: Callable[[], Attempt]) -> None:
    visitors_upload().wanted = reading
    st.rerun()


def _popover(attempt: Attempt, remedy: Remedy, title: str, key: str) -> None:
    key = f"{key}_{visitors_upload().revision}"
    with st.popover(title, key=key), st.container(width=WIDTH):
        choices = _FORMS[remedy.argument][1](attempt, remedy, key)
    if choices is not None:
        choose(attempt, choices)


def _labels(attempt: Attempt, _: Remedy, key: str) -> Edits | None:
    columns, now = attempt.columns, attempt.label_columns
    if len(columns) < 2:
        st.caption("The columns are not known until the file can be read.")
        return None
    labels: int | list[str] | None = None
    by_name, by_range, by_count = st.tabs(["By name", "A range", "The last or first"])
    # An open list covers what is above or below it, so its button stands beside it.
    with (
        by_name,
        st.form(f"{key}_names", border=False),
        st.container(horizontal=True, wrap=False, vertical_alignment="bottom"),
    ):
        names = st.multiselect("Label columns", columns, now, placeholder="Yes/no columns, or one of tags")
        if st.form_submit_button("Use these", type="primary"):
            labels = names
    with by_range, st.form(f"{key}_range", border=False):
        ends = [
            columns.index(st.selectbox(title, columns, columns.index((now or columns[-1:])[end])))
            for title, end in (("From", 0), ("To", -1))
        ]
        if st.form_submit_button("Use this range", type="primary"):
            labels = list(columns[min(ends) : max(ends) + 1])
    with by_count, st.form(f"{key}_count", border=False):
        end = st.radio("End", ["The last", "The first"], horizontal=True, label_visibility="collapsed")
        count = st.number_input("Number of columns", 1, len(columns) - 1, min(len(now) or 1, len(columns) - 1))
        if st.form_submit_button("Use this many", type="primary"):
            labels = -count if end == "The last" else count
    return None if labels is None else attempt.with_labels(labels)


def _roles(attempt: Attempt, remedy: Remedy, key: str) -> Edits | None:
    named = [remedy.column] if remedy.column else []
    # A column that was chosen but is not in these files is listed too, so that its choice can be taken back.
    columns = list(dict.fromkeys([*attempt.columns, *named, *dict(attempt.choices.roles)]))
    with st.form(f"{key}_form", border=False):
        role = st.selectbox(
            "Role",
            list(ROLE_TITLES),
            format_func=ROLE_TITLES.__getitem__,
            help="**Words** are learned from free text. **Embeddings** add its meaning, from a pretrained model. "
            "**Several answers** is for cells such as “car; bike”. A **rater** gives one of several votes on an item. "
            "An **ID** names the row and is no feature. The rows of one **group**, such as a customer, stay on one "
            "side of every split. **Automatic** takes your choice back.",
        )
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            chosen = st.multiselect("Columns", columns, named, placeholder="Type a part of their names")
            is_given = st.form_submit_button("Give this role", type="primary")
    return attempt.with_role(chosen, role) if is_given and chosen else None


def _key(attempt: Attempt, remedy: Remedy, key: str) -> Edits | None:
    with st.form(f"{key}_form", border=False):
        st.caption("A key is a column that names each item. Rows that share it are merged, and tables joined on it.")
        column = _one_or_none("Key", remedy.found or attempt.columns, attempt.choices.key, "(none)")
        return attempt.choices.changed(key=column) if st.form_submit_button("Use this key", type="primary") else None


def _sheet(attempt: Attempt, _: Remedy, key: str) -> Edits | None:
    with st.form(f"{key}_form", border=False):
        st.caption("Another sheet has other columns, so your other choices start afresh.")
        sheet = _one_or_none("Sheet", attempt.sheets, attempt.choices.sheet, "(the fullest)")
        is_given = st.form_submit_button("Read this sheet", type="primary")
    return Edits.of(sheet=sheet) if is_given and sheet != attempt.choices.sheet else None


def _label_values(attempt: Attempt, remedy: Remedy, key: str) -> Edits | None:
    now = attempt.choices.label_values
    meant = dict(now) if isinstance(now, tuple) else {}
    values = list(dict.fromkeys([*remedy.found, *meant]))
    with st.form(f"{key}_form", border=False):
        st.caption("Values that you do not name keep their usual meaning, as 1, yes and x do.")
        given = {
            meaning: st.multiselect(
                title,
                values,
                [value for value in meant if meant[value] == meaning],
                format_func=lambda value: value or "(blank)",
                placeholder="Pick or type values",
                accept_new_options=True,
            )
            for title, meaning in MEANINGS.items()
        }
        with st.container(horizontal=True):
            is_given = st.form_submit_button("Use these meanings", type="primary")
            if st.form_submit_button("They are counts", help="Every number but 0 is present."):
                return attempt.choices.changed(label_values=NONZERO)
    meanings = {value: meaning for meaning, values in given.items() for value in values}
    if len(meanings) < sum(map(len, given.values())):
        st.error("A value can have only one meaning.")
        return None
    return attempt.choices.changed(label_values=meanings or None) if is_given else None


def _shapes(attempt: Attempt, _: Remedy, key: str) -> Edits | None:
    titles = {None: "As proposed", AS_ABSENT: "None of the labels", AS_UNKNOWN: "Unknown labels: it was skipped"}
    with st.form(f"{key}_form", border=False):
        skipped = st.radio(
            "A row without an answer has", titles, list(titles).index(attempt.choices.skipped), titles.__getitem__
        )
        shapes = st.checkbox("Look for raters, groups, tick boxes and questions", attempt.choices.shapes)
        is_given = st.form_submit_button("Read it this way", type="primary")
    return attempt.choices.changed(skipped=skipped, shapes=shapes) if is_given else None


def _one_or_none(title: str, names: Iterable[str], now: str | None, none: str) -> str | None:
    options = [None, *names]
    index = options.index(now) if now in options else 0
    return st.selectbox(title, options, index, format_func=lambda name: none if name is None else name)


_FORMS: dict[str, tuple[str, Callable[[Attempt, Remedy, str], Edits | None]]] = {
    "labels": ("Labels", _labels),
    "roles": ("Roles", _roles),
    "label_values": ("Label values", _label_values),
    "key": ("Key", _key),
    "shapes": ("Surveys", _shapes),
    "sheet": ("Sheet", _sheet),
}
