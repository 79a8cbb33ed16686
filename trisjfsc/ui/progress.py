"""Heavy work as a visitor sees it: their place in the queue, its progress, and a way to stop.

The work runs in another process. So it must be picklable, call nothing of Streamlit, and not return None.
It tells its progress through `report`.
"""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from trisjfsc.data.progress import step_text
from trisjfsc.ui import cache
from trisjfsc.ui.live.channels import session_id
from trisjfsc.ui.work import queue

POLL_SECONDS = 0.15
DRAW_SECONDS = 0.8  # between live frames, at least
# The pause grows with the work's age. A browser that is slower than the frames would never get to draw the controls.
AGE_SHARE, LONGEST_PAUSE_SECONDS = 0.5, 10
DRAWING_SHARE = 0.2  # of the time, for all visitors together, so that it crowds out neither work nor sliders

Job = TypeVar("Job", bound=Hashable)
Result = TypeVar("Result")
_downloading_session = ContextVar("downloading_session", default="")
_drawing: WeakSet[object] = WeakSet()  # one for each visitor who gets live frames

# Once Streamlit's own Stop has ended a run, nothing more can be drawn. So both buttons are there, and one is hidden.
_ONE_BUTTON = """<style>
[data-test-script-state="running"] [class*="st-key-continue_work_"],
[data-test-script-state="notRunning"] [class*="st-key-stop_work_"] { display: none; }
</style>"""


class PendingError(Exception):
    """Queued work is not done yet. It tells its place in line, in words, and what the work last reported."""

    def __init__(self, place: str, progress: Any) -> None:
        self.place, self.progress = place, progress


class _TabClosedError(Exception):
    """Nobody is left to take the download."""


def allow_stop() -> None:
    """Streamlit can end a run only when its state is touched: this is where a slider move stops the work."""
    if get_script_run_ctx(suppress_warning=True):
        st.session_state.get("seed")
    if has_left(_downloading_session.get()):
        raise _TabClosedError


def has_left(session: str) -> bool:
    return bool(session) and runtime.exists() and not runtime.get_instance().is_active_session(session)


def stoppable_download(make: Callable[[], str | bytes]) -> Callable[[], str | bytes]:
    """The maker of a download, whose work ends when the tab is closed. Streamlit calls it outside any run."""
    session = session_id()

    def made() -> str | bytes:
        token = _downloading_session.set(session)
        queue.visitor.set(session)
        try:
            return make()
        except _TabClosedError:
            return b""
        finally:
            _downloading_session.reset(token)

    return made


def computed(key: Hashable, title: str, work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """The cached result under ``key``, or else that of ``work(*arguments, **options)``, through the queue."""
    if (cached := cache.get(key)) is not None:
        return cached
    bar = st.empty() if get_script_run_ctx(suppress_warning=True) else None
    with queue.shared.joined(key, partial(work, *arguments, **options)) as task:
        started = time.monotonic()

        def show(line: str, share: float) -> None:
            if bar:
                bar.progress(share, f"{title} {line} ({time.monotonic() - started:.0f} s)")

        _wait(task, show)
    if bar:
        bar.empty()
    return task.result()


def polled(key: Hashable, work: Callable[[], Result], until: float) -> Result:
    """As `computed`, for a script that asks again and again. The work ends soon after the last call.

    Raises PendingError once the monotonic clock has passed ``until``.
    """
    with queue.shared.joined(key, work) as task:
        if not task.done.wait(max(until - time.monotonic(), 0)):
            raise PendingError(place_in_line(task), task.progress)
    return task.result()


def place_in_line(task: queue.Task) -> str:
    """In words; "" once it has started, or if it waits only for the visitor's own work."""
    place = queue.shared.place(task) if queue.shared.waits_for_others(task) else 0
    return f"The server is busy: you are number {place} in line." if place else ""


def _wait(task: queue.Task, show: Callable[[str, float], object]) -> None:
    """``show`` gets a line on the task's state, and the share of it that is done."""
    shown = None
    while not task.done.wait(POLL_SECONDS):
        allow_stop()
        line = place_in_line(task) or step_text(task.progress)
        share = min(max(float(task.progress or 0), 0.0), 1.0)
        state = line, round(share, 2), int(time.monotonic())  # a bar may count the seconds
        if state != shown:
            show(line, share)
            shown = state


def work_through(
    name: str,
    jobs: Sequence[Job],
    key: Callable[[Job], Hashable],
    compute: Callable[[Job], Result],
    draw: Callable[[dict[Job, Result], str], None] = lambda *_: None,
) -> dict[Job, Result]:
    """Compute the jobs that have no cached result, with progress, a stop button and live frames.

    ``key`` gives a job's `cache` key, and ``compute`` runs in a worker. ``draw`` gets the results so far, never none,
    and a chart key for that frame; the key of the last frame is ``name``.
    Returns the results: all, unless the visitor stopped it.
    """

    def finished() -> dict[Job, Result]:
        return {job: results[job] for job in jobs if job in results}

    def set_stopped(work: int | None = None) -> None:
        st.session_state[f"stopped_{name}"] = work

    results = {job: cached for job in jobs if (cached := cache.get(key(job))) is not None}
    controls, frame = st.empty(), st.empty()
    work = hash(tuple(map(key, jobs)))  # a Stop holds for this work alone
    stopped = st.session_state.get(f"stopped_{name}") == work
    set_stopped(work if stopped else None)
    if len(results) < len(jobs):
        with controls.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(_ONE_BUTTON)
            if not stopped:
                st.button("Stop", f"stop_work_{name}", on_click=partial(set_stopped, work), icon=":material/stop:")
            st.button("Continue", f"continue_work_{name}", on_click=set_stopped, icon=":material/play_arrow:")
            bar = st.progress(len(results) / len(jobs), f"{len(results)} of {len(jobs)} done")

    def show(line: str = "", share: float = 0.0) -> None:
        bar.progress((len(results) + share) / len(jobs), f"{len(results)} of {len(jobs)} done. {line}")

    remaining = [] if stopped else [job for job in jobs if job not in results]
    next_frame_at = began = time.monotonic()
    with closing(queue.shared.in_turn((key(job), partial(compute, job)) for job in remaining)) as tasks:
        _drawing.add(tasks)
        for job, task in zip(remaining, tasks, strict=True):
            if results and (started := time.monotonic()) >= next_frame_at:
                used = time.thread_time()
                with frame.container():
                    draw(finished(), f"{name}_{len(results)}")
                pause = len(_drawing) * (time.thread_time() - used) / DRAWING_SHARE
                grown = min(AGE_SHARE * (started - began), LONGEST_PAUSE_SECONDS)
                next_frame_at = started + max(DRAW_SECONDS, pause, grown)
            _wait(task, show)
            results[job] = task.result()
            show()
    if len(results) == len(jobs):
        controls.empty()
    if results:
        with frame.container():
            draw(finished(), name)
    return finished()
