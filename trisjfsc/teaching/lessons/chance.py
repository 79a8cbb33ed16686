"""A model selects features from labels that no feature bears on. Shuffled decoys tell how many that will be."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from trisjfsc.data.arrays import Bools, Floats
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.settings import TOLERANCE, Settings
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.model import Problem, solve
from trisjfsc.model.parameters import GRID, snap
from trisjfsc.selection.selector import DecoySelector
from trisjfsc.selection.weights import planted_cells
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import dataset, solved, trial_of

PRICE = Slider("sparsity", "Price μ₁ (μ₂ follows it)", [value for value in GRID if 1 <= value <= 20], 16.0)
FALSE_SHARE = Slider("tolerated", "Decoy test: false share", [0.05, 0.1, 0.2, 0.3, 0.5], 0.1, "{:.0%}")


@dataclass(frozen=True, eq=False)
class Selection:
    """Three arrays (d,) on the planted demo's features."""

    strengths: Floats  # the length of each one's weights in TriS-JFSC
    q_values: Floats  # of `DecoySelector`
    useful: Bools  # whether it truly bears on a label

    @property
    def selected(self) -> Bools:
        return self.strengths > 0


@cache
def selection(mu1: float, *, shuffled: bool) -> Selection:
    """From the true labels, or from the same dealt out to the rows at random."""
    settings, trial = _setup(mu1).settings, trial_of("demo", CLEAN)
    if shuffled:
        fit = solve(Problem(trial.X_train, _labels(shuffled)), settings.parameters, tol=TOLERANCE)
    else:
        fit = solved("demo", settings).fit
    planted = np.asarray(np.hstack(list(planted_cells(dataset("demo")).values())).any(axis=1))
    useful = np.zeros_like(planted) if shuffled else planted
    return Selection(np.linalg.norm(fit.W + fit.M, axis=1), _q_values(shuffled), useful)


def _labels(shuffled: bool) -> Floats:
    Y = trial_of("demo", CLEAN).Y_train
    return np.random.default_rng(0).permutation(Y) if shuffled else Y


@cache
def _q_values(shuffled: bool) -> Floats:
    return DecoySelector(random_state=0).fit(trial_of("demo", CLEAN).X_train, _labels(shuffled)).q_values_


def _setup(mu1: float, _false_share: float = FALSE_SHARE.start) -> Setup:
    return Setup("demo", Settings(mu1=mu1, mu2=snap(mu1 / 1.6), lambda2=0.0), query={"planted": "true"})


def _counts(mu1: float) -> tuple[int, int]:
    """The features selected from the shuffled labels, and the useful ones left out with the true labels."""
    real, shuffled = (selection(mu1, shuffled=shuffled) for shuffled in (False, True))
    return int(shuffled.selected.sum()), int((real.useful & ~real.selected).sum())


def _check(mu1: float, _false_share: float) -> Assessment:
    by_chance, missed = _counts(mu1)
    found = f"The model selects {counted(by_chance, 'feature')} by chance, and misses {counted(missed, 'useful one')}."
    return least_that(lambda price: _counts(price) == (0, 0), PRICE, mu1, found)


LESSON = Lesson("7. Chance", (PRICE, FALSE_SHARE), _setup, _check)
