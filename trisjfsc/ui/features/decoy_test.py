"""The decoy test in the queue: a shuffle at a time, each cached. Explore's board shares the training rows' test."""

from collections.abc import Callable, Hashable
from functools import partial

import streamlit as st

from trisjfsc.data import DataError, Dataset
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.settings import Stage
from trisjfsc.selection.decoys import SHUFFLES, DecoyTest
from trisjfsc.selection.evidence import FALSE_SHARE, Evidence
from trisjfsc.selection.observations import Observations
from trisjfsc.ui import cache
from trisjfsc.ui.elements import literal
from trisjfsc.ui.link import linked
from trisjfsc.ui.progress import computed, polled, work_through
from trisjfsc.ui.workspace import Workspace

SHARES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3]


def share_choice() -> float:
    return st.select_slider(
        "False discoveries you accept",
        SHARES,
        format_func="{:.0%}".format,
        key=linked("false_share", SHARES, FALSE_SHARE),
        width=240,
        help="Each feature competes with decoys: copies of the features whose rows are shuffled. The decoys that "
        "pass a cut show how many real features would pass it by chance. This is an estimate, not a guarantee.",
    )


def training_evidence(space: Workspace) -> Evidence | None:
    """Of the training rows alone, so that the held-out rows can score it."""
    tested = _tested(("training", space.key(Stage.TRIAL)), partial(DecoyTest.of_trial, space.trial))
    return tested[1] if tested else None


def polled_training_evidence(space: Workspace, until: float) -> Evidence:
    """The same, for a browser script. Raises PendingError as `polled` does, and DataError if the data cannot tell."""
    key = "training", space.key(Stage.TRIAL)
    if found := cache.get(("evidence", *key)):
        return found
    test = polled(("decoy test", *key), partial(DecoyTest.of_trial, space.trial), until)
    shuffles = [polled(("shuffle", *key, number), partial(test.shuffle, number), until) for number in range(SHUFFLES)]
    return polled(("evidence", *key), partial(test.evidence, shuffles), until)


def whole_test(space: Workspace, *, ask_about_leaks: bool) -> tuple[DecoyTest, Evidence] | None:
    """Of all the workspace's rows."""
    prepare = partial(_test_of, space.sample, space.settings.seed, space.settings.noise, ask_about_leaks)
    return _tested(("whole", space.key(Stage.TRIAL), ask_about_leaks), prepare)


def _test_of(data: Dataset, seed: int, noise: Noise, ask_about_leaks: bool) -> DecoyTest:
    return DecoyTest(Observations.of_data(data, seed, noise, ask_about_leaks=ask_about_leaks), seed)


def _tested(key: tuple[Hashable, ...], prepare: Callable[[], DecoyTest]) -> tuple[DecoyTest, Evidence] | None:
    """None if the data cannot tell, which is said, or if the visitor has stopped the shuffles."""
    try:
        test = computed(("decoy test", *key), "Looking for straight and curved effects, seasons and pairs.", prepare)
    except DataError as error:
        st.info(literal(error), icon=":material/info:")
        return None
    if found := cache.get(("evidence", *key)):
        return test, found

    notice = st.empty()
    notice.caption(f"Testing shuffled copies of the columns in the same way, {SHUFFLES} times.")
    shuffles = work_through("shuffles", range(SHUFFLES), lambda number: ("shuffle", *key, number), test.shuffle)
    notice.empty()
    if len(shuffles) < SHUFFLES:
        return None
    return test, computed(("evidence", *key), "Counting the decoys.", test.evidence, list(shuffles.values()))
