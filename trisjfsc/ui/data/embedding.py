"""An upload's texts and pictures on their way to vectors: leave to download, a sample first, and the rest behind it.

The work is in the shared queue, so the server itself never loads torch.
"""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from trisjfsc.data import DataError, Dataset
from trisjfsc.data.embedding import columns_to_embed, embedded, is_sample, needed_encoders
from trisjfsc.data.pretrained.encoders import PICTURES, TEXTS, DownloadNeeded, Kind, download_encoder
from trisjfsc.data.progress import step_text
from trisjfsc.ui import cache
from trisjfsc.ui.data.attempts import Attempt
from trisjfsc.ui.data.choosing import choose, draw_choices
from trisjfsc.ui.elements import literal, refusal
from trisjfsc.ui.link import change
from trisjfsc.ui.link_table import SUITED
from trisjfsc.ui.live.channels import session_id
from trisjfsc.ui.progress import POLL_SECONDS, computed, has_left, place_in_line
from trisjfsc.ui.work import queue
from trisjfsc.ui.work.worker import report

SAMPLE = {TEXTS: 400, PICTURES: 100}  # each takes some seconds
PAGES_FOR_A_SAMPLE = ("Explore", "Data")  # the others give verdicts and files, which must be about every row
REDRAW_SECONDS = 1.0


class Job:
    """One visitor's embedding. A thread waits for it in the queue, so it goes on while they use the page."""

    def __init__(self, data: Dataset, kinds: list[Kind]) -> None:
        self.source, self._kinds = data, kinds
        self.data: Dataset | None = None  # a sample, and at last every row
        self.error: DataError | None = None
        self.task: queue.Task | None = None
        self._stop, self._thread = threading.Event(), threading.Thread()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    @property
    def is_whole(self) -> bool:
        return self.data is not None and not is_sample(self.data)

    def start(self, download: str = "") -> None:
        """``download`` is the kind of encoder that the visitor agreed to."""
        self.stop()
        self._stop, self.error = threading.Event(), None
        wait = partial(self._result, self._stop, session_id())
        self._thread = threading.Thread(target=self._run, args=(wait, download), name="embedding", daemon=True)
        self._thread.start()
        self._thread.join(REDRAW_SECONDS / 2)  # a cached result, or a refusal, then shows no progress first

    def stop(self) -> None:
        self._stop.set()

    def _run(self, wait: Callable[[Hashable, Callable[[], Any]], Any], download: str) -> None:
        try:
            if download:
                wait(("download", download), partial(_downloaded, download))
            encoders = needed_encoders(self.source)
            key = "embedded", self.source.fingerprint, self.source.name, encoders
            self.data = cache.get((key, None)) or self.data
            for at_most in (min(SAMPLE[kind] for kind in self._kinds), None):
                if not self.is_whole:
                    self.data = wait((key, at_most), partial(_embedded, self.source, at_most))
            cache.shared.count_upload(self)
        except _StoppedError:
            pass
        except DataError as error:
            self.error = error.with_traceback(None)
        except Exception:
            self.error = DataError("The embedding failed. The server's log has the cause.")
            raise

    def _result(self, stop: threading.Event, session: str, key: Hashable, work: Callable[[], Any]) -> Any:
        with queue.shared.joined(key, work) as self.task:
            task = self.task
            while not task.done.wait(POLL_SECONDS):
                if stop.is_set() or has_left(session):
                    raise _StoppedError
        return task.result()


class _StoppedError(Exception):
    """The visitor stopped the work, or left."""


def embedded_upload(attempt: Attempt | None) -> Dataset | None:
    """The upload's data with its vectors, or a sample of it where that will do. Until then, says why there is none."""
    source, job = attempt.data if attempt else None, st.session_state.get("embedding")
    if job and not (source and (job.source.fingerprint, job.source.name) == (source.fingerprint, source.name)):
        st.session_state.pop("embedding").stop()
        job = None
    if not (attempt and source and (columns := columns_to_embed(source.roles))):
        return source
    if job is None:
        job = st.session_state["embedding"] = Job(source, list(columns))
        job.start()
    data, is_running = job.data, job.is_running
    if data is not None and not is_sample(data):
        _suit_again_after_sample()
        return data
    page = st.session_state.get("page_title")
    shown = data if page in PAGES_FOR_A_SAMPLE else None
    _draw_state(job, shown)
    with st.container(horizontal=True, vertical_alignment="center"):
        _draw_controls(job, data, is_running)
        if TEXTS in columns and st.button("Use the words alone", key="words_alone", type="tertiary"):
            choose(attempt, attempt.with_role(columns[TEXTS], "words"))
        if PICTURES in columns and source.feature_names and st.button("Leave out the pictures", type="tertiary"):
            choose(attempt, attempt.with_role(columns[PICTURES], "ignore"))
    if page == "Data" and not shown:  # the page itself has no data to draw them for
        draw_choices(attempt)
    return shown


def offer_download(need: DownloadNeeded) -> None:
    """For a page whose own work lacks the encoder, as when a saved model is to score new rows."""
    st.info(literal(need.text), icon=":material/cloud_download:")
    if st.button("Download it", "download_for_page", type="primary"):
        try:
            computed(("download", need.kind), "Downloading.", _downloaded, need.kind)
        except DataError as error:
            refusal(error)
        else:
            st.rerun()


def _draw_state(job: Job, shown: Dataset | None) -> None:
    if isinstance(job.error, DownloadNeeded):
        st.info(literal(job.error.text), icon=":material/cloud_download:")
    elif job.error:
        refusal(job.error)
    if shown:
        st.caption(f"So far, this is a random sample: {len(shown.Y):,} of the {len(job.source.Y):,} rows.")


def _draw_controls(job: Job, data: Dataset | None, is_running: bool) -> None:
    if is_running:
        _draw_progress(job, data)
        st.button("Stop", "stop_embedding", on_click=job.stop, icon=":material/stop:")
    elif isinstance(job.error, DownloadNeeded):
        st.button("Download it", "download_encoder", on_click=job.start, args=(job.error.kind,), type="primary")
    else:
        if not job.error:
            st.caption("The embedding is stopped. What is done stays done.", width="content")
        title = "Try again" if job.error else "Continue"
        st.button(title, "continue_embedding", on_click=job.start, icon=":material/play_arrow:")


@st.fragment(run_every=REDRAW_SECONDS)
def _draw_progress(job: Job, drawn: Dataset | None) -> None:
    if job.data is not drawn or not job.is_running:
        st.rerun()
    progress = job.task.progress if job.task else None
    line = (job.task and place_in_line(job.task)) or step_text(progress) or "Starting the encoder."
    st.progress(min(float(progress or 0), 1.0), line)


def _suit_again_after_sample() -> None:
    """Parameters that were suggested for the sample, and left alone, give way to those for all rows."""
    before = st.session_state.get("workspace")
    if before and is_sample(before.data):
        with suppress(DataError):
            if before.settings.parameters == before.suggested().settings.parameters:
                change(**dict.fromkeys([*SUITED, "commonest"]))


@queue.uses_encoder
def _embedded(data: Dataset, at_most: int | None) -> Dataset:
    return embedded(data, at_most, report)


def _downloaded(kind: str) -> bool:
    download_encoder(kind, report)
    return True
