"""The settings at which a data set opens."""

from functools import partial

from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.settings import SETTINGS
from trisjfsc.evaluation.trial import Trial
from trisjfsc.model import Parameters, Problem
from trisjfsc.model.diagnosis import diagnose
from trisjfsc.model.parameters import mid_band, snap
from trisjfsc.model.rare_labels import BALANCED, EQUAL, needs_weights
from trisjfsc.model.suggestion import rough_solve, strongest_gradient, useful_agreement, useful_price

MOST_NOISE = Noise("hybrid", SETTINGS["share"].options[-1])
NOISED_SHARE = 0.4  # of the strongest feature's gradient under the most noise
QUICK_WORK = 3e6  # rows × features × labels up to which trial solves do not delay the first picture


def opening_weights(clean: Trial) -> str:
    return BALANCED if needs_weights(clean.Y_train) else EQUAL


def opening_parameters(clean: Trial, problem: Problem) -> Parameters:
    """Parameters that hold across the noise slider.

    μ1 suits the clean training rows (``problem``), and the strongest feature still clears it under the most noise.
    """
    noised, n_labels = clean.with_noise(MOST_NOISE), problem.Y.shape[1]
    mu1 = snap(min(useful_price(problem), NOISED_SHARE * strongest_gradient(Problem(noised.X_train, noised.Y_train))))
    parameters = Parameters(mu1, snap(mid_band(mu1, n_labels)), 1.0, useful_agreement(problem))
    if problem.X.size * n_labels > QUICK_WORK:
        return parameters
    roughly = partial(rough_solve, problem)
    findings = diagnose(problem, parameters, roughly(parameters), solver=roughly)
    return next((finding.remedy for finding in findings if finding.remedy), parameters)
