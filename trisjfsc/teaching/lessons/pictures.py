"""The shared map finds a drawing's rainbow, and the specific map a tag's own thing, which noise takes first."""

from functools import cache

import numpy as np

from trisjfsc.data.arrays import Floats
from trisjfsc.data.catalogue.drawings.pen import THING_OF_TAG, things_in
from trisjfsc.data.pictures.maps import Patches, PictureMaps
from trisjfsc.evaluation.settings import Settings
from trisjfsc.evaluation.trial import CLEAN
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider, least_that
from trisjfsc.teaching.lessons.runs import Solved, dataset, solved, trial_of

DATA, TAGS, THINGS = "rainbows", tuple(THING_OF_TAG), tuple(THING_OF_TAG.values())
TAG = Slider("tag", "The tag on show", range(len(TAGS)), 0, names=TAGS)
PRICE = Slider("sharing", "Shared feature sparsity μ₁", [8.0, 10.0, 12.5, 16.0], 12.5)
SHARE = Slider("mistagged", "Pictures with inverted tags", [step / 20 for step in range(9)], 0.0, "{:.0%}")
N_EACH = 3  # pictures with a rainbow, and without
FAINT = 0.25  # of a score


@cache
def shown_rows() -> list[int]:
    """Held-out pictures: some with a rainbow and a coloured thing, and then some with two such things alone."""
    drawn = {int(row): things_in(row).keys() for row in trial_of(DATA, CLEAN).test_rows}
    rows: list[int] = []
    for has_rainbow, n_things in ((True, 1), (False, 2)):
        counts = {row: len(each & set(THINGS)) for row, each in drawn.items() if ("rainbow" in each) == has_rainbow}
        unlike = {frozenset(drawn[row] & set(THINGS)): row for row in counts if counts[row] == n_things}
        rows += list(unlike.values())[:N_EACH]
    return rows


@cache
def patches() -> Patches:
    return Patches.of(dataset(DATA).album, dataset(DATA).features["picture"].iloc[shown_rows()])


@cache
def maps() -> PictureMaps:
    return patches().prepared(trial_of(DATA, CLEAN).preparation, dataset(DATA).features.iloc[shown_rows()])


def fitted(mu1: float, share: float) -> Solved:
    return solved(DATA, _setup(0, mu1, share).settings)


def effect(thing: str, tag: int, mu1: float, share: float) -> tuple[float, float]:
    """What a thing adds to a tag's score, through W and through M."""
    fit = fitted(mu1, share).fit
    return float(_difference(thing) @ fit.W[:, tag]), float(_difference(thing) @ fit.M[:, tag])


@cache
def _difference(thing: str) -> Floats:
    """(d,) what a thing does to a picture's features, all else being equal."""
    trial, causes = trial_of(DATA, CLEAN), ("rainbow", *THINGS)
    design = [[1, *(cause in things_in(row) for cause in causes)] for row in trial.train_rows]
    return np.linalg.lstsq(np.array(design, dtype=float), trial.X_train)[0][1 + causes.index(thing)]


def _setup(tag: int, mu1: float, share: float) -> Setup:
    settings = Settings(mu1=mu1, mu2=8.0, lambda1=1.0, lambda2=0.0, noise_kind="label", share=share)
    return Setup(DATA, settings, query={"look": TAGS[tag]})


def _check(tag: int, mu1: float, share: float) -> Assessment:
    def added(step: float) -> float:
        return sum(effect(THINGS[tag], tag, mu1, step))

    found = f"The {THINGS[tag]} adds {added(share):z.2f} to the score of “{TAGS[tag]}”."
    return least_that(lambda step: added(step) < FAINT, SHARE, share, found)


LESSON = Lesson("9. Pictures", (TAG, PRICE, SHARE), _setup, _check)
