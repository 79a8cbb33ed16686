"""The board as a page to hand out, with one of its sliders."""

from collections.abc import Callable, Hashable
from functools import partial

import streamlit as st

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import SETTINGS, Settings, Stage
from trisjfsc.figures.frames.charts import Json
from trisjfsc.selection.paths import path_values
from trisjfsc.ui import cache
from trisjfsc.ui.explore.answers import Board, View
from trisjfsc.ui.handout import handout_button, handout_page
from trisjfsc.ui.link import linked
from trisjfsc.ui.live.components import slider
from trisjfsc.ui.progress import allow_stop, work_through
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS
from trisjfsc.ui.workspace import Workspace, describe

QUICK_SECONDS = 0.15  # a solve. Slower frames are solved in sight, before the download is offered.


class Handout:
    """The board's frames along the slider ``key``. As in a drag, they keep the rows and colours of the present one."""

    def __init__(self, space: Workspace, view: View, key: str) -> None:
        self._space, self._view, self._key = space, view, key
        self._board, self._present = Board(space, view), getattr(space.settings, key)
        self.values = sorted({*path_values(LIVE_SLIDERS[key], self._present), self._present})

    def cache_key(self, value: float) -> Hashable:
        return "hand-out frame", self._space.key(Stage.SOLVE), self._view, self._key, value

    def frame(self, value: float, wait: Callable[[], None] = lambda: None) -> Json:
        """``wait`` is called between the slices of a solve."""

        def compute() -> Json:
            layout = None if value == self._present else self.frame(self._present, wait)["layout"]
            return self._answer({"task": "frame", "layout": layout}, value, wait)

        return cache.get_or_compute(self.cache_key(value), compute)

    def page(self) -> str:
        space, setting = self._space, SETTINGS[self._key]
        path = self._answer({"task": "path", "slider": self._key}, self._present, lambda: None)
        data = {
            "sliders": [slider(self._key, setting.title, self.values, list(map(setting.shown, self.values)))],
            "values": {self._key: self._present},
            "frames": list(map(self.frame, self.values)),
            "path": {"charts": path["charts"], "places": list(map(setting.options.index, self.values))},
        }
        about = f"{describe(space, noise=False)} The file holds weights, accuracies and names, and none of the rows."
        return handout_page(f"TriS-JFSC on {space.data.name}", f"{about} {space.data.credit}", self._fixed(), data)

    def _fixed(self) -> dict[str, str]:
        space, pin = self._space, self._view.pin
        fixed = space.settings.described()
        del fixed[SETTINGS[self._key].title]
        fixed["Scored on"] = f"the {self._view.subset} rows"
        if space.mu_unit != 1:
            fixed["On all rows"] = f"μ₁ and μ₂ count {space.mu_unit:.3g} times"
        if space.origin.unknown_as_absent:
            fixed["Unknown labels"] = "treated as absent"
        if pin:
            fixed["The pinned run"] = ", ".join(f"{title} {value}" for title, value in pin.described().items())
        return fixed

    def _answer(self, request: Json, value: float, wait: Callable[[], None]) -> Json:
        values = {key: getattr(self._space.settings, key) for key in LIVE_SLIDERS} | {self._key: value}
        while not (answer := self._board(request | {"values": values}))["finished"]:
            wait()
        return answer


def draw(space: Workspace, view: View, run: Run) -> None:
    offered, touched = _acting_sliders(space.settings), st.session_state["path"]
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        key = st.selectbox(
            "The hand-out's slider",
            offered,
            format_func=lambda key: f"with the slider “{SETTINGS[key].title}”",
            key=linked("handout", offered, touched if touched in offered else offered[0]),
            label_visibility="collapsed",
            width=380,
        )
    st.caption(
        "The board above as one HTML file, whose slider works with no server. It holds none of the rows, but it "
        "does name the features and labels, and so any categories and words among them."
    )
    handout = Handout(space, view, key)
    if run.latest.seconds > QUICK_SECONDS:
        work = handout.cache_key(handout.values[0])
        if st.session_state.get("handout_asked") != work:
            title, asked = f"Solve {len(handout.values)} frames for a page to hand out", {"handout_asked": work}
            button.button(title, key="solve_handout", on_click=st.session_state.update, args=(asked,))
            return
        solve = partial(handout.frame, wait=allow_stop)
        if len(work_through("handout", handout.values, handout.cache_key, solve, lambda *_: None)) < len(
            handout.values
        ):
            return
    with button:
        handout_button(handout.page, key)


def _acting_sliders(settings: Settings) -> list[str]:
    has_size = settings.share > 0 and NOISE_KINDS[settings.noise_kind].sized
    return [key for key in LIVE_SLIDERS if key != "size" or has_size]
