"""Neighbours outvote a wrong label, and in the end the truth as well."""

from trisjfsc.data.arrays import Bools
from trisjfsc.evaluation.settings import Settings
from trisjfsc.model.objective import THRESHOLD
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import Solved, solved

_LAMBDA2_STEPS = [0.0, 0.1, 0.16, 0.2, 0.25, 0.32, 0.5, 1.0, 2.0, 3.2, 4.0, 6.3, 10.0, 16.0, 25.0]
AGREEMENT = Slider("pull", "Neighbour agreement λ₂", _LAMBDA2_STEPS, 0.0)
SHARE = Slider("wrong", "Rows with wrong labels", [step / 20 for step in range(7)], 0.15, "{:.0%}")


def fitted(lambda2: float, share: float) -> Solved:
    return solved("regions", _setup(lambda2, share).settings)


def wrong_rows(result: Solved) -> Bools:
    """(n,) the training rows whose enhanced labels, rounded, are not the true ones."""
    return ((result.fit.enhanced_labels >= THRESHOLD) != result.trial.Y_given).any(axis=1)


def _setup(lambda2: float, share: float) -> Setup:
    # With λ1 above 1 and no graph, Ŷ is Y: whatever changes is the graph's doing.
    settings = Settings(mu1=1.0, mu2=0.8, lambda1=2.0, lambda2=lambda2, noise_kind="label", share=share)
    return Setup("regions", settings, query={"view": "enhanced"})


def _check(lambda2: float, share: float) -> Assessment:
    found = "The model has collapsed." if fitted(lambda2, share).collapsed else "The model still tells rows apart."
    return least_that(lambda step: fitted(step, share).collapsed, AGREEMENT, lambda2, found)


LESSON = Lesson("3. Enhanced labels", (AGREEMENT, SHARE), _setup, _check)
