"""What goes with each label, and how that looks in the data's own units."""

from dataclasses import replace
from functools import partial

import streamlit as st

from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.drivers import MAP_READING, RATE_READING, label_html, map_svg, rate_svg
from trisjfsc.selection.decoys import DecoyTest
from trisjfsc.selection.drivers import Drivers, described
from trisjfsc.selection.evidence import Evidence
from trisjfsc.selection.kept_features import reduced_csv
from trisjfsc.selection.rates import rates_along
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.data.choosing import remedy_buttons
from trisjfsc.ui.elements import download, literal, pager, reading
from trisjfsc.ui.features.decoy_test import share_choice, whole_test
from trisjfsc.ui.link import TOGGLE, change, linked
from trisjfsc.ui.live.components import mount
from trisjfsc.ui.progress import computed
from trisjfsc.ui.sidebar.upload import visitors_upload
from trisjfsc.ui.workspace import Workspace, describe

QUICK_ROWS, QUICK_WORK = 10_000, 1e7  # up to so many rows, and rows × features × labels, all rows are tested unasked
DRIVERS_A_PAGE = 12
LEAST_Q = 1e-4  # that is shown: 0 would claim certainty
TABLE_READING = (
    "**Linked**: it adds to what the other features tell of a label. **Related**: it tells something on its own, "
    "but others can take its place. **q** is the least share of false discoveries at which it is kept. A **group** "
    "holds one category, or features that stand in for each other, and is named after its strongest."
)


def draw(space: Workspace) -> None:
    answer, controls = st.container(), st.container(horizontal=True, vertical_alignment="center", gap="medium")
    trusting = linked("count_leaks", TOGGLE, False)
    is_asking = not st.session_state[trusting]
    with controls:
        share = share_choice()
        space = _with_rows(space)
    with answer:
        tested = whole_test(space, ask_about_leaks=is_asking)
    if tested is None:
        return
    test, evidence = tested
    key = "drivers", space.key(Stage.TRIAL), share, is_asking
    drivers = computed(key, "Counting the rates.", described, space.sample, test, evidence, share)
    with controls:
        if drivers.leaks or not is_asking:
            st.toggle("Count suspected leaks as drivers", key=trusting, help="If they are known before the labels are.")
        st.caption(literal(describe(space, whole=not space.is_sampled)))
    st.html(ASSETS / "drivers.css")
    with answer:
        _answer(space, test, drivers, evidence)
    label = _label(drivers)
    st.caption(" ".join(line if "'" not in line else literal(line) for line in drivers.limits))
    st.header("Every feature", anchor=False)
    st.markdown(literal(evidence.summary(share)) if evidence.untested else evidence.summary(share))
    table = evidence.table(share)
    # Streamlit would size these by their usual cell, which is empty.
    widths = {way: st.column_config.TextColumn(width=140) for way in ("raises", "lowers", "other")}
    st.dataframe(table.assign(q=table["q"].clip(lower=LEAST_Q)), hide_index=True, height=280, column_config=widths)
    reading(TABLE_READING, table, "features")
    with st.container(width=420):
        _any_feature(test, evidence, share, label)
    _downloads(space, evidence, share)


def _with_rows(space: Workspace) -> Workspace:
    if not space.is_sampled:
        return space
    n, d = space.data.X.shape
    is_quick = n <= QUICK_ROWS and n * d * space.data.Y.shape[1] <= QUICK_WORK
    everything = st.toggle(
        f"Test all {n:,} rows", key=linked("all_rows", TOGGLE, is_quick), help="Slower, and finds weaker links."
    )
    return replace(space, all_rows=everything)


def _answer(space: Workspace, test: DecoyTest, drivers: Drivers, evidence: Evidence) -> None:
    surest = "".join(f" The surest: {literal(driver.sentence)}" for driver in drivers.strongest[:1])
    st.container(key="prose_drivers").markdown(f"**{drivers.headline}**{surest}")
    attempt = visitors_upload().in_use if space.origin.files else None
    remedies = {leak.column: leak.remedy for leak in test.rows.leaks}
    for place, (column, question) in enumerate(drivers.leaks.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(question), icon=":material/help:")
            if attempt and (remedy := remedies[column]):
                remedy_buttons(attempt, [remedy], f"leak_{place}")
    if not drivers.strongest:
        return
    picture = (
        f'<div class="drivers"><div class="map" data-title="What goes with each label">{map_svg(drivers)}</div></div>'
    )
    if (clicked := mount("markup", "map", {"markup": picture})) in evidence.label_names:
        change(label=clicked)
    reading(f"{MAP_READING} **Click one** to see that label below.", drivers.table, "drivers")


def _label(drivers: Drivers) -> int:
    """Draws the chosen label's drivers, and returns its place."""
    names = [each.name for each in drivers.labels]
    first = drivers.strongest[0].label if drivers.strongest else names[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = drivers[st.selectbox("Label", names, key=linked("label", names, first), width=320)]
        start = DRIVERS_A_PAGE * pager("Drivers", len(label.drivers), DRIVERS_A_PAGE)
    shown = replace(label, drivers=label.drivers[start : start + DRIVERS_A_PAGE])
    mount("markup", "label", {"markup": label_html(shown, examples=True)})
    if label.drivers:
        reading(f"Strongest first. {RATE_READING}", replace(drivers, labels=[label]).table, "rates")
    return names.index(label.name)


def _any_feature(test: DecoyTest, evidence: Evidence, share: float, label: int) -> None:
    features, rows = evidence.feature_names, test.rows
    surest = min(evidence.order(share), key=lambda place: evidence.link_q[place, label])
    feature = st.selectbox("Look at", features, key=linked("feature", features, features[surest]))
    variable = next(each for each in rows.variables if features.index(feature) in each.features)
    if rates := rates_along(rows, test.row_groups, variable, label):
        picture = rate_svg(rates, variable.name, rows.label_names[label])
        figure = f'<figure class="driver" style="border:0">{picture}</figure>'
        mount("markup", "feature", {"markup": f'<div class="drivers">{figure}</div>'})
    q = evidence.link_q[variable.features, label].min()
    st.caption(
        f"{f'A link, with q ≤ {max(q, LEAST_Q):.2g}.' if q <= share else 'Not a link to this label.'} {RATE_READING}"
    )


def _downloads(space: Workspace, evidence: Evidence, share: float) -> None:
    files = {
        "linked-columns.csv": ("Data with the linked columns", evidence.linked(share) & ~evidence.is_suspect),
        "kept-columns.csv": ("Data with the linked and related columns", evidence.kept(share) & ~evidence.is_suspect),
    }
    held = "Every row as read, without added noise: these columns, the IDs and the labels. No leak."
    with st.container(horizontal=True):
        for name, (title, kept) in files.items():
            download(title, partial(reduced_csv, space.data, evidence, kept), name, disabled=not kept.any(), help=held)
