"""The link to this view, the download of this run, and the board as a page to hand out."""

from functools import partial

import streamlit as st

from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.trial import HALVES
from trisjfsc.figures.bundle import run_bundle
from trisjfsc.figures.script import INSTALL, repeat_script
from trisjfsc.ui.elements import download
from trisjfsc.ui.explore import handout
from trisjfsc.ui.explore.frames import View, rivals_of
from trisjfsc.ui.link import query_text
from trisjfsc.ui.solving import solved
from trisjfsc.ui.workspace import Workspace


def draw(space: Workspace, run: Run, view: View) -> None:
    handing_out = st.container()
    runs = {"certified": solved(space.but(solver="certified")), space.settings.solver: run}
    settings = space.settings.but(parameters=space.parameters)
    sample = (len(space.data.Y), space.n_rows) if space.is_sampled else None
    script, trial = repeat_script(space.origin, settings, sample), space.trial
    rivals = {half: rivals_of(space, half) for half in HALVES}
    bundle = partial(run_bundle, space.data, trial, settings, runs, script, rivals)
    download("Download this run", bundle, "trisjfsc-run.zip", type="primary")
    st.caption("A report that opens without a network, the settings, W and M with names, the metrics, and this script:")
    st.code(script, wrap_lines=True)
    st.caption(f"The script needs the library. {INSTALL}")
    st.caption("To download a model that scores new files, open **Your data**, then **Model**.")
    upload = " It names your files, columns and labels, but holds no rows." if space.origin.files else ""
    st.caption(f"This link restores the view, as the page's address does.{upload}")
    st.code(f"{st.context.url or ''}?{query_text()}", language=None, wrap_lines=True)
    with handing_out:  # last, as it may take long
        handout.draw(space, view, run)
