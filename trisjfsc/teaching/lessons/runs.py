"""Solves on the built-in data, as Explore makes them. The sliders have few steps, so every result is kept."""

from dataclasses import dataclass
from functools import cache

from trisjfsc.data import Dataset, digit_segments, planted_demo, rainbows, wavy_regions
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.run import Run, record
from trisjfsc.evaluation.settings import TOLERANCE, Settings
from trisjfsc.evaluation.trial import Trial, make_trial
from trisjfsc.model import Iterate, Parameters, Problem, ignores_features, iterate

DEMO_PARAMETERS = Parameters(8.0, 5.0, 1.0, 0.02)  # at these, the planted demo's true features are found


@dataclass(frozen=True, eq=False)
class Solved:
    trial: Trial
    problem: Problem
    run: Run

    @property
    def fit(self) -> Iterate:
        return self.run.latest

    @property
    def collapsed(self) -> bool:
        return ignores_features(self.problem, self.fit)


@cache
def dataset(data: str) -> Dataset:
    return {"demo": planted_demo, "digits": digit_segments, "regions": wavy_regions, "rainbows": rainbows}[data]()


@cache
def trial_of(data: str, noise: Noise) -> Trial:
    return make_trial(dataset(data), noise)


@cache
def solved(data: str, settings: Settings) -> Solved:
    problem = _problem(data, settings.noise)
    *_, run = record(iterate(problem, settings.parameters, settings.solver, TOLERANCE, watched=True))
    return Solved(trial_of(data, settings.noise), problem, run)


@cache
def _problem(data: str, noise: Noise) -> Problem:
    trial = trial_of(data, noise)
    return Problem(trial.X_train, trial.Y_train)
