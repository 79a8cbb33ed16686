"""The settings at which a data set opens."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from trisjfsc.data import DataError
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Parameters, Problem, ignores_features, solve
from trisjfsc.model.diagnosis import diagnose
from trisjfsc.model.grid import snap
from trisjfsc.model.suggestion import strongest_gradient, useful_agreement, useful_price

MOST_NOISE = Noise("hybrid", SETTINGS["share"].options[-1])
NOISED_SHARE = 0.4  # of the strongest feature's gradient under the most noise
QUICK_WORK = 3e6  # rows × features × labels up to which trial solves do not delay the first picture


def opening_values(clean: Trial, problem: Problem) -> dict[str, Any]:
    """Parameters that hold across the noise slider; also the paper's solver, if only that escapes a collapse.

    μ1 suits the clean training rows (``problem``), and the strongest feature still clears it under the most noise.
    """
    noised = clean.with_noise(MOST_NOISE)
    mu1 = min(useful_price(problem), NOISED_SHARE * strongest_gradient(Problem(noised.X_train, noised.Y_train)))
    n_labels = problem.Y.shape[1]
    parameters = Parameters(snap(mu1), snap(snap(mu1) * n_labels**-0.25), 1.0, useful_agreement(problem))
    if problem.X.size * n_labels > QUICK_WORK:
        return asdict(parameters)
    roughly = partial(solve, problem, tol=5e-3, max_iter=150)
    for finding in diagnose(problem, parameters, roughly(parameters), solver=roughly):
        if finding.remedy:
            return asdict(finding.remedy)
        with suppress(DataError):  # it refuses large data and unknown labels
            if finding.kind == "collapsed" and not ignores_features(problem, solve(problem, parameters, "paper")):
                return asdict(parameters) | {"solver": "paper"}
    return asdict(parameters)
