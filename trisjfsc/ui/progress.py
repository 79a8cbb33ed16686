"""Long work that a visitor can watch and stop, and whose finished parts are cached."""

import time
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import streamlit as st

from trisjfsc.ui import cache
from trisjfsc.ui.link import write_address

Job = TypeVar("Job", bound=Hashable)
Result = TypeVar("Result")

# Once Streamlit's own Stop has ended a run, nothing more can be drawn. So both buttons are there, and one is hidden.
_ONE_BUTTON = """<style>
[data-test-script-state="running"] [class*="st-key-continue_work_"],
[data-test-script-state="notRunning"] [class*="st-key-stop_work_"] { display: none; }
</style>"""


def allow_stop() -> None:
    """Streamlit can end a run only when its state is touched: this is where a slider move stops the work."""
    st.session_state.get("seed")


def computed(work: Callable[..., Result], *data: object) -> Result:
    """Run one piece of heavy work: a function of the library, of plain data and of a ``progress`` callback."""
    return work(*data, progress=lambda _: allow_stop())


class Throttle:
    """Says when the next live frame is due, so that drawing never crowds out the work.

    It counts the visitor's own processor time. By the wall clock, a busy server would draw frames of every
    quick solve, and so get busier.
    """

    def __init__(self, first: float, every: float) -> None:
        self._due, self._every = time.thread_time() + first, every
        self.frames = 0

    def due(self) -> bool:
        allow_stop()
        if time.thread_time() < self._due:
            return False
        self._due, self.frames = time.thread_time() + self._every, self.frames + 1
        return True


def work_through(
    name: str,
    jobs: Sequence[Job],
    key: Callable[[Job], Hashable],
    compute: Callable[[Job], Result],
    draw: Callable[[dict[Job, Result], str], None],
) -> dict[Job, Result]:
    """Compute the jobs that have no cached result, with progress, a stop button and live frames.

    ``key`` gives a job's `cache` key. ``draw`` gets the results so far, never none, and a chart key for that
    frame; the key of the last frame is ``name``. Returns the results: all, unless the visitor stopped it.
    """

    def finished() -> dict[Job, Result]:
        return {job: results[job] for job in jobs if job in results}

    results = {job: cached for job in jobs if (cached := cache.get(key(job))) is not None}
    write_address()
    controls, frame = st.empty(), st.empty()
    work = hash(tuple(map(key, jobs)))  # a Stop holds for this work alone
    stopped = st.session_state.get(f"stopped_{name}") == work
    st.session_state[f"stopped_{name}"] = work if stopped else None
    if len(results) < len(jobs):
        with controls.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(_ONE_BUTTON)
            for title, icon, halted in [("Stop", "stop", work), ("Continue", "play_arrow", None)][stopped:]:
                st.button(
                    title,
                    icon=f":material/{icon}:",
                    key=f"{title.lower()}_work_{name}",
                    on_click=st.session_state.update,
                    args=({f"stopped_{name}": halted},),
                )
            bar = st.progress(len(results) / len(jobs), f"{len(results)} of {len(jobs)} done")
    throttle = Throttle(first=0, every=0.8)
    for job in [] if stopped else [job for job in jobs if job not in results]:
        if throttle.due() and results:
            with frame.container():
                draw(finished(), f"{name}_{throttle.frames}")
        results[job] = cache.get_or_compute(key(job), lambda: compute(job))  # noqa: B023 (called at once)
        bar.progress(len(results) / len(jobs), f"{len(results)} of {len(jobs)} done")
    if len(results) == len(jobs):
        controls.empty()
    if results:
        with frame.container():
            draw(finished(), name)
    return finished()
