"""A few codes can stand for many labels."""

from functools import cache

import pandas as pd

from trisjfsc.compression import PLST, RLC
from trisjfsc.data.spelling import counted
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.settings import Settings
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import DEMO_PARAMETERS, trial_of

ENOUGH = 0.98
CODES = Slider("squeeze", "Codes for the 7 labels", range(1, 8), 3)
SHARE = Slider("inverted", "Rows with wrong labels", [0.0, 0.1, 0.2, 0.3], 0.0, "{:.0%}")


@cache
def precisions(share: float) -> pd.DataFrame:
    """Average precision on the digits: a row for each number of codes, and a column a method."""
    trial = trial_of("digits", Noise("label", share))
    scores = {
        method.__name__: [
            trial.fit(method(n_components=codes, scale=False)).score(*trial.held_out("validation"))
            for codes in CODES.options
        ]
        for method in (RLC, PLST)
    }
    return pd.DataFrame(scores, pd.Index(CODES.options, name="codes"))


def kept_share(codes: float, share: float) -> float:
    """RLC's average precision, against that with as many codes as labels."""
    own = precisions(share)["RLC"]
    return float(own.loc[codes] / own.iloc[-1])


def _setup(codes: int, share: float) -> Setup:
    settings = Settings(noise_kind="label", share=share).but(parameters=DEMO_PARAMETERS, mu1=4.0, mu2=2.5)
    return Setup("digits", settings, "compression", {"codes": str(codes)})


def _check(codes: int, share: float) -> Assessment:
    found = f"With {counted(codes, 'code')}, RLC keeps {kept_share(codes, share):.1%}."
    return least_that(lambda fewer: kept_share(fewer, share) >= ENOUGH, CODES, codes, found)


LESSON = Lesson("6. Compressing labels", (CODES, SHARE), _setup, _check)
