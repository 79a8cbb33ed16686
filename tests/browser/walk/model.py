"""What a visitor has done, and so what they must see. It knows nothing of how the app keeps its state."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

import trisjfsc
from tests.browser.tables import spoilt_csv
from trisjfsc.data import Source, planted_demo, wavy_regions
from trisjfsc.evaluation.opening import opening_parameters, opening_weights
from trisjfsc.evaluation.settings import PARAMETERS, Settings
from trisjfsc.model import Problem
from trisjfsc.teaching.lessons import LESSONS
from trisjfsc.teaching.playground.scenes import OPENING, SCENES
from trisjfsc.teaching.playground.sketch import Sketch

FILES = {name: spoilt_csv(200 + 10 * seed, seed) for seed, name in enumerate(["own.csv", "newer.csv", "newest.csv"])}
BUILT_IN = {"demo": planted_demo, "regions": wavy_regions}
WALKED_LESSONS = {name: LESSONS[name] for name in list(LESSONS)[:2]}


@dataclass(frozen=True)
class Entry:
    """One entry of the browser's history."""

    page: str
    data: str | Sketch  # a key of BUILT_IN or FILES, or the Playground's points
    settings: Settings
    controls: dict[str, str] = field(default_factory=dict)  # the page's own, as the address spells them
    pinned_on: str | Sketch = ""  # the data
    sketch: Sketch | None = None  # on the Playground's boards

    @property
    def lesson(self):
        return self.controls.get("lesson", next(iter(WALKED_LESSONS)))

    def position(self, slider):
        """Of a lesson's slider."""
        return float(self.controls.get(slider.key, slider.start))


@dataclass
class Kept:
    """What outlasts a closed tab."""

    n_decisions: Counter[str] = field(default_factory=Counter)  # by file
    tables: set[str] = field(default_factory=set)
    drawing: Sketch | None = None  # the latest
    guesses: dict[str, str] = field(default_factory=dict)  # by lesson


@dataclass
class Model:
    entries: list[Entry]
    place: int = 0
    left_at: dict[str, Entry] = field(default_factory=dict)  # by page. The tab remembers it.
    kept: Kept = field(default_factory=Kept)
    box: list[str] = field(default_factory=list)  # this and the next two last as long as the server's session
    named: set[str] = field(default_factory=set)  # the data so far. A kept table goes into the box only once.
    last_used: dict[str, Settings] = field(default_factory=dict)  # by data

    @property
    def now(self):
        return self.entries[self.place]

    @property
    def has_data(self):
        return self.now.data not in FILES or self.now.data in self.box

    def change(self, **fields):
        self.entries[self.place] = replace(self.now, **fields)
        self.move(0)

    def set_control(self, key, text):
        self.change(controls={name: each for name, each in (self.now.controls | {key: text}).items() if each})

    def use_data(self, data):
        settings = self.now.settings
        suited = self.last_used.get(data) or _opening(data, settings.seed, settings.n_neighbors)
        self.change(data=data, settings=settings.but(parameters=suited.parameters, row_weights=suited.row_weights))

    def open(self, entry):
        self.entries[self.place + 1 :] = [entry]
        self.move(1)

    def go_to(self, page):
        left = self.left_at.get(page, Entry(page, self.now.data, self.now.settings))
        if page == "playground" and not left.sketch:
            is_drawn = isinstance(self.now.data, Sketch)
            left = replace(left, sketch=self.now.data if is_drawn else self.kept.drawing or SCENES[OPENING].sketch)
        self.open(replace(left, data=self.now.data, settings=self.now.settings))

    def move(self, steps):
        self.place += steps
        self.left_at[self.now.page] = self.now
        if not self.has_data and self.now.data in self.kept.tables - self.named:
            self.box.append(self.now.data)
        self.named.add(self.now.data)
        if self.has_data:
            self.last_used[self.now.data] = self.now.settings

    def end_session(self):
        self.box, self.named, self.last_used = [], set(), {}
        self.move(0)

    def close_tab(self):
        """And open its address in a new one."""
        self.entries, self.place, self.left_at = [self.now], 0, {}
        self.end_session()


@cache
def dataset(data):
    if data in FILES:
        return trisjfsc.load(Source(data, FILES[data]), labels=["a", "b"])
    return BUILT_IN[data]() if data in BUILT_IN else data.dataset()


@cache
def objective(data, settings):
    """By the library alone."""
    trial = trisjfsc.make_trial(dataset(data), settings.noise, settings.seed)
    return trisjfsc.TriSJFSC(**settings.estimator_arguments(), scale=False).fit(trial.X_train, trial.Y_train).objective_


def _opening(data, seed, n_neighbors):
    trial = trisjfsc.make_trial(dataset(data), seed=seed)
    parameters = opening_parameters(trial, Problem(trial.X_train, trial.Y_train, n_neighbors))
    return Settings(row_weights=opening_weights(trial), **{key: getattr(parameters, key) for key in PARAMETERS})
