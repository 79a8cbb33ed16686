"""Which features bear on which label, and what such a link looks like."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from trisjfsc.evaluation.noised import PreparedRows
from trisjfsc.evaluation.settings import Stage
from trisjfsc.figures.charts.heatmaps import FEATURES_A_PAGE, LABELS_A_PAGE, Heatmap, colour_limit, label_page
from trisjfsc.figures.plots.features import link_figure
from trisjfsc.figures.plots.heatmaps import weight_figure
from trisjfsc.selection.evidence import Evidence
from trisjfsc.selection.kept_features import reduced_csv
from trisjfsc.selection.link_shape import link_shape
from trisjfsc.ui.elements import chart, literal, pager, plot, reading
from trisjfsc.ui.features.decoy_test import share_choice, whole_evidence
from trisjfsc.ui.link import TOGGLE, change, linked
from trisjfsc.ui.progress import computed
from trisjfsc.ui.workspace import Workspace, describe

QUICK_ROWS, QUICK_WORK = 10_000, 1e7  # up to so many rows, and rows × features × labels, all rows are tested unasked
OPEN_SENTENCES = 8
TABLE_READING = (
    "**Linked**: it adds to what the other features tell of a label. **Related**: it tells something on its own, "
    "but others can take its place. **q** is the least share of false discoveries at which it is kept. A **group** "
    "holds one category, or features that stand in for each other, and is named after its strongest."
)


def draw(space: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        share = share_choice()
        space = _with_rows(space)
        st.caption(
            f"{literal(describe(space, whole=not space.is_sampled))} The sidebar's μ and λ do not apply. "
            "A link says “more than chance”, not “a cause”."
        )
    evidence = whole_evidence(space)
    if evidence is None:
        return
    st.markdown(f"**{evidence.summary(share)}**")
    if evidence.is_weighted:
        st.caption("One label set outweighs all others, so its rows count for less. That departs from the paper.")
    left, right = st.columns(2)
    with left:
        _heatmap(evidence, share)
    with right:
        _link(space, evidence, share)
    _sentences(evidence, share)
    table = evidence.table(share)
    st.dataframe(table, hide_index=True)
    reading(TABLE_READING, table, "features")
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


def _heatmap(evidence: Evidence, share: float) -> None:
    links, n_linked = evidence.links(share), int(evidence.linked(share).sum())
    if not n_linked:
        st.info("No feature has a link to a label. More rows, or a larger share, may show one.", icon=":material/info:")
        return
    weights, controls = evidence.weights * links, st.container(horizontal=True)
    with controls:
        first = FEATURES_A_PAGE * pager("Features", n_linked, FEATURES_A_PAGE)
        labels = label_page(weights, pager("Labels", links.shape[1], LABELS_A_PAGE))
    features = evidence.order(share)[:n_linked][first : first + FEATURES_A_PAGE]
    heatmap = Heatmap(weights, features, labels, colour_limit(weights), evidence.feature_names, evidence.label_names)
    clicked = plot(weight_figure(heatmap), "links", clickable=True)
    reading(
        "Only links that beat the decoys are coloured. Red: more of the feature speaks for the label, other things "
        "being equal; blue: against. **Click a cell** to see it.",
        evidence.link_table(share),
        "links",
    )
    cell = clicked and clicked.get("customdata")
    if cell and cell != st.session_state.get("clicked_link"):
        change(feature=evidence.feature_names[cell["feature"]], label=evidence.label_names[cell["label"]])
    st.session_state["clicked_link"] = cell


def _link(space: Workspace, evidence: Evidence, share: float) -> None:
    features, labels = evidence.feature_names, evidence.label_names
    strongest = evidence.order(share)[0]
    sizes = np.abs(evidence.weights * evidence.links(share))[strongest]
    its_label = (sizes if sizes.any() else np.abs(evidence.correlations[strongest])).argmax()
    with st.container(horizontal=True):
        feature = st.selectbox("Feature", features, key=linked("feature", features, features[strongest]))
        label = st.selectbox("Label", labels, key=linked("label", labels, labels[its_label]))
    i, j, settings = features.index(feature), labels.index(label), space.settings
    key = "link rows", space.key(Stage.TRIAL)
    rows = computed(key, "Preparing the rows.", PreparedRows.of, space.sample, settings.noise, settings.seed)
    shape = link_shape(rows, i, j)
    verdict = f"A link, with q = {evidence.link_q[i, j]:.2g}." if evidence.links(share)[i, j] else "Not a link."
    chart(
        link_figure(shape, feature, label),
        f"{verdict} How often rows with similar values have the label, with 95% intervals. This ignores the other "
        "features, so it can differ from the link's direction.",
        shape,
        "link",
    )


def _sentences(evidence: Evidence, share: float) -> None:
    lines = [f"- {evidence.sentence(j, share, literal)}" for j in range(len(evidence.label_names))]
    with st.container(height="content" if len(lines) <= OPEN_SENTENCES else 320, border=True):
        st.markdown("\n".join(lines))


def _downloads(space: Workspace, evidence: Evidence, share: float) -> None:
    files = {
        "linked-columns.csv": ("Data with the linked columns", evidence.linked(share)),
        "kept-columns.csv": ("Data with the linked and related columns", evidence.kept(share)),
    }
    with st.container(horizontal=True):
        for name, (title, kept) in files.items():
            st.download_button(
                title,
                partial(reduced_csv, space.data, evidence, kept),
                file_name=name,
                mime="text/csv",
                icon=":material/download:",
                disabled=not kept.any(),
                on_click="ignore",
                help="Every row as read, without added noise: these columns, the IDs and the labels.",
            )
