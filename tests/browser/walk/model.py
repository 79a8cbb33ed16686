"""What a visitor has done, and so what they must see. It knows nothing of how the app keeps its state."""

from dataclasses import dataclass, field, replace
from functools import cache

import trisjfsc
from tests.pages.visit import table_csv
from trisjfsc.data import Source, planted_demo, wavy_regions
from trisjfsc.evaluation.opening import opening_parameters, opening_weights
from trisjfsc.evaluation.settings import PARAMETERS, Settings
from trisjfsc.model import Problem
from trisjfsc.teaching.playground.key import playground_points

FILES = {"own.csv": table_csv(60), "newer.csv": table_csv(75, seed=1), "newest.csv": table_csv(90, seed=2)}
BUILT_IN = {"demo": planted_demo, "regions": wavy_regions}


@dataclass(frozen=True)
class Entry:
    """One entry of the browser's history."""

    page: str
    data: str  # a key of BUILT_IN or FILES, or else the key of the Playground's points
    settings: Settings
    controls: dict[str, str] = field(default_factory=dict)  # the page's own, as the address spells them
    pinned_on: str = ""  # the data


@dataclass
class Model:
    entries: list[Entry]
    place: int = 0
    left_at: dict[str, Entry] = field(default_factory=dict)  # by page. The tab remembers it.
    box: list[str] = field(default_factory=list)  # this and the next last as long as the server's session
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
        left = self.left_at.get(page, replace(self.now, page=page, controls={}, pinned_on=""))
        self.open(replace(left, data=self.now.data, settings=self.now.settings))

    def move(self, steps):
        self.place += steps
        self.left_at[self.now.page] = self.now
        if self.has_data:
            self.last_used[self.now.data] = self.now.settings

    def end_session(self):
        self.box, self.last_used = [], {}
        self.move(0)


@cache
def dataset(data):
    if data in FILES:
        return trisjfsc.load(Source(data, FILES[data]), labels=["a", "b"])
    return BUILT_IN[data]() if data in BUILT_IN else playground_points(data)


@cache
def objective(data, settings):
    """By the library alone."""
    trial = trisjfsc.make_trial(dataset(data), settings.noise, settings.seed)
    return trisjfsc.TriSJFSC(**settings.estimator_arguments(), scale=False).fit(trial.X_train, trial.Y_train).objective_


def _opening(data, seed, n_neighbors):
    trial = trisjfsc.make_trial(dataset(data), seed=seed)
    parameters = opening_parameters(trial, Problem(trial.X_train, trial.Y_train, n_neighbors))
    return Settings(row_weights=opening_weights(trial), **{key: getattr(parameters, key) for key in PARAMETERS})
