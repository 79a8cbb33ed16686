"""The board as a page to hand out, with one of its sliders."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.run import Run
from trisjfsc.evaluation.settings import SETTINGS, Settings
from trisjfsc.figures.charts.lines import Json
from trisjfsc.selection.paths import path_values
from trisjfsc.ui.explore.frames import Framer, SliderPath, View, without_noise
from trisjfsc.ui.handout import handout_button, handout_page
from trisjfsc.ui.link import linked
from trisjfsc.ui.live.components import slider
from trisjfsc.ui.progress import computed
from trisjfsc.ui.sidebar.controls import LIVE_SLIDERS
from trisjfsc.ui.solving import finished_fit, solved
from trisjfsc.ui.work.worker import report
from trisjfsc.ui.workspace import Workspace, describe

QUICK_SECONDS = 0.15  # a solve. Slower frames are solved in sight, before the download is offered.


@dataclass(frozen=True)
class Handout:
    """The board's frames along the slider ``key``. As in a drag, they keep the rows and colours of the present one."""

    space: Workspace
    view: View
    key: str

    @property
    def values(self) -> list[float]:
        """The present one first."""
        present = getattr(self.space.settings, self.key)
        return list(dict.fromkeys([present, *path_values(LIVE_SLIDERS[self.key], present)]))

    @property
    def cache_key(self) -> Hashable:
        # All settings: one that has no effect here, as the noise's kind at 0%, has one further along the slider.
        return "hand-out", self.space.data.fingerprint, self.space.n_rows, self.space.settings, self.view, self.key

    def frames(self) -> Json:
        return computed(self.cache_key, f"Solving {len(self.values)} frames.", self._solve)

    def page(self) -> str:
        space = self.space
        about = f"{describe(space, noise=False)} The file holds weights, accuracies and names, and none of the rows."
        title = f"TriS-JFSC on {space.data.name}"
        return handout_page(title, f"{about} {space.data.credit}", self._fixed(), self.frames())

    def _solve(self) -> Json:
        space, setting = self.space, SETTINGS[self.key]
        framer, path = Framer(space, self.view), SliderPath(space, self.key, self.view.subset)
        layout, frames = None, {}
        for value in self.values:
            at = space.but(**{self.key: value})
            runs = {name: solved(each) for name, each in framer.spaces(at).items()}
            frames[value] = framer.frame(at, runs, layout, finished_fit(without_noise(at)), finished=True)
            layout = layout or framer.heatmaps.read_layout(frames[value]["layout"])
            path.solve([value], finished_fit)
            report(len(frames) / len(self.values))
        steps = sorted(frames)
        return {
            "sliders": [slider(self.key, setting.title, steps, list(map(setting.shown, steps)))],
            "values": {self.key: self.values[0]},
            "frames": [frames[value] for value in steps],
            "path": {"charts": path.charts(), "places": list(map(setting.options.index, steps))},
        }

    def _fixed(self) -> dict[str, str]:
        space, pin = self.space, self.view.pin
        fixed = space.settings.described()
        del fixed[SETTINGS[self.key].title]
        fixed["Scored on"] = f"the {self.view.subset} rows"
        if space.mu_unit != 1:
            fixed["On all rows"] = f"μ₁ and μ₂ count {space.mu_unit:.3g} times"
        if space.origin.unknown_as_absent:
            fixed["Unknown labels"] = "treated as absent"
        if pin:
            facts = pin.settings.described() | {"Rows": f"{pin.on(space).n_rows:,}"}
            fixed["The pinned run"] = ", ".join(f"{title} {value}" for title, value in facts.items())
        return fixed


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
    if run.latest.seconds > QUICK_SECONDS or space.all_rows:
        if st.session_state.get("handout_asked") != handout.cache_key:
            title = f"Solve {len(handout.values)} frames for a page to hand out"
            button.button(title, key="solve_handout", on_click=_ask_for, args=(handout.cache_key,))
            return
        stop = button.empty()
        stop.button("Stop", key="stop_handout", icon=":material/stop:", on_click=_ask_for, args=(None,))
        handout.frames()
        stop.empty()
    with button:
        handout_button(handout.page, key)


def _ask_for(work: Hashable) -> None:
    st.session_state["handout_asked"] = work


def _acting_sliders(settings: Settings) -> list[str]:
    has_size = settings.share > 0 and NOISE_KINDS[settings.noise_kind].sized
    return [key for key in LIVE_SLIDERS if key != "size" or has_size]
