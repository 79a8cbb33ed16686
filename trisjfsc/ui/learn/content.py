"""A lesson as its script takes it: the words and sliders, a frame on request, or all frames in a hand-out."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from trisjfsc.evaluation.noise import NOISE_KINDS
from trisjfsc.evaluation.settings import PARAMETERS, SETTINGS
from trisjfsc.figures.charts.lines import Json
from trisjfsc.figures.frames.lessons import lesson_frame, lesson_images
from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.teaching.lessons.lesson import Setup
from trisjfsc.teaching.lessons.runs import dataset
from trisjfsc.ui.assets import ASSETS
from trisjfsc.ui.handout import handout_page
from trisjfsc.ui.live.components import checked_position, slider
from trisjfsc.ui.progress import computed

MODEL_SETTINGS = (*PARAMETERS, "k", "weights", "split")


def steps(name: str) -> dict[str, Sequence[float]]:
    return {each.key: each.options for each in LESSONS[name].sliders}


@cache
def outline(name: str) -> Json:
    sliders = [
        slider(each.key, each.title, each.options, list(map(each.shown, each.options)))
        for each in LESSONS[name].sliders
    ]
    words = tomllib.loads((ASSETS / "lessons" / f"{name}.toml").read_text(encoding="utf-8"))
    words |= {"name": name, "title": LESSONS[name].title}
    return {"sliders": sliders, "words": words, "images": lesson_images(name)}


def answer(name: str, request: Mapping[str, Any]) -> Json:
    return lesson_frame(name, *checked_position(request.get("values"), steps(name)).values())


def handout(name: str, values: Mapping[str, float]) -> str:
    """The lesson with every position of its sliders, which start at ``values``."""
    lesson = LESSONS[name]
    setups = [lesson.setup(*position) for position in lesson.positions]
    data, first = dataset(setups[0].data), setups[0].settings.by_key()
    fixed = {
        SETTINGS[key].title: SETTINGS[key].shown(first[key])
        for key in _acting_settings(setups[-1])
        if all(setup.settings.by_key()[key] == first[key] for setup in setups)
    }
    frames = computed(("hand-out", name), "Solving the frames.", _all_frames, name)
    return handout_page(
        f"Lesson {lesson.title}",
        data.credit,
        {"Data set": data.name} | fixed,
        outline(name) | {"values": dict(values), "frames": frames},
    )


def _acting_settings(setup: Setup) -> list[str]:
    """The keys of those that bear on a lesson's picture."""
    noise = setup.settings.noise
    of_noise = ["noise", "share", "size"] if NOISE_KINDS[noise.kind].sized else ["noise", "share"]
    return [*(of_noise if noise.share else ()), *(MODEL_SETTINGS if setup.page == "explore" else ()), "seed"]


def _all_frames(name: str) -> list[Json]:
    return [lesson_frame(name, *position) for position in LESSONS[name].positions]
