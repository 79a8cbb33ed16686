"""The shared map finds a drawing's weather, and the specific map a tag's own thing, which noise takes first."""

from functools import cache

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.data.catalogue.drawings.pen import THING_OF_TAG, things_in
from trisjfsc.data.pictures.maps import Patches, PictureMaps
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import Solved, dataset, solved, trial_of

TAGS, THINGS = tuple(THING_OF_TAG), tuple(THING_OF_TAG.values())
TAG = Slider("tag", "The tag on show", range(len(TAGS)), 0, names=TAGS)
PRICE = Slider("sharing", "Price of a shared feature μ₁", [4.0, 5.0, 6.3, 8.0], 6.3)
SHARE = Slider("mistagged", "Pictures with inverted tags", [step / 20 for step in range(7)], 0.0, "{:.0%}")
N_SHOWN, N_RAINY = 6, 2
UNSEEN = 0.05  # a thing that moves the score by less is lost


@cache
def shown_rows() -> list[int]:
    """Held-out days with two or three things: sunny ones, and then rainy ones."""
    days = {int(row): things_in(row).keys() for row in trial_of("rainbows", CLEAN).test_rows}
    rows = [row for row, things in days.items() if len(things & set(THINGS)) in (2, 3)]
    sunny, rainy = ([row for row in rows if weather in days[row]] for weather in ("sun", "rain"))
    return [*sunny[: N_SHOWN - N_RAINY], *rainy[:N_RAINY]]


@cache
def patches() -> Patches:
    return Patches.of(dataset("rainbows").album, dataset("rainbows").features["picture"].iloc[shown_rows()])


@cache
def maps() -> PictureMaps:
    return patches().prepared(trial_of("rainbows", CLEAN).preparation, dataset("rainbows").features.iloc[shown_rows()])


def fitted(mu1: float, share: float) -> Solved:
    return solved("rainbows", _setup(0, mu1, share).settings)


def effects(tag: int, mu1: float, share: float) -> dict[str, dict[str, float]]:
    """By how much the "weather" and the tag's own "thing" move its score through "W" and through "M"."""
    fit = fitted(mu1, share).fit
    changes = {"weather": _difference("sun"), "thing": _difference(THINGS[tag])}
    weights = {"W": fit.W[:, tag], "M": fit.M[:, tag]}
    return {cause: {name: float(change @ weights[name]) for name in weights} for cause, change in changes.items()}


@cache
def _difference(thing: str) -> Floats:
    """(d,) what a thing does to a picture's features, all else being equal."""
    trial, causes = trial_of("rainbows", CLEAN), ("sun", *THINGS)
    design = [[1, *(cause in things_in(row) for cause in causes)] for row in trial.train_rows]
    return np.linalg.lstsq(np.array(design, dtype=float), trial.X_train)[0][1 + causes.index(thing)]


def _setup(tag: int, mu1: float, share: float) -> Setup:
    settings = Settings(mu1=mu1, mu2=4.0, lambda1=1.0, lambda2=0.0, noise_kind="label", share=share)
    return Setup("rainbows", settings, query={"look": TAGS[tag]})


def _check(tag: int, mu1: float, share: float) -> Assessment:
    def effect(step: float) -> float:
        return abs(sum(effects(tag, mu1, step)["thing"].values()))

    found = f"The {THINGS[tag]} moves the score by {effect(share):.2f}."
    return least_that(lambda step: effect(step) < UNSEEN, SHARE, share, found)


LESSON = Lesson("9. Pictures", (TAG, PRICE, SHARE), _setup, _check)
