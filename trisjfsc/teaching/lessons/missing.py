"""A missing tag stands out among similar rows that have it, so a short list holds most of them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.features.scaling import dense
from trisjfsc.evaluation.noise import noisy_labels
from trisjfsc.evaluation.settings import Settings
from trisjfsc.review.injected import audit_with_noise
from trisjfsc.teaching.lessons.lesson import Assessment, Lesson, Setup, Slider
from trisjfsc.teaching.lessons.runs import dataset

FOUND, HITS = 0.85, 0.5  # the task's shares of the lost tags, and of the cells checked
CHECKED = Slider("checked", "Cells that you check", range(0, 201, 10), 0)
SHARE = Slider("careless", "Rows tagged carelessly", [0.1, 0.2, 0.3, 0.4, 0.5], 0.3, "{:.0%}")


@dataclass(frozen=True, eq=False)
class Search:
    """The cells without a tag, in the order in which the audit suspects them."""

    points: Floats  # (n, 2)
    given: Floats  # (n, c)
    lost: Bools  # (n, c) the true tags that are not given
    chance: Floats  # (n, c) that the given cell is wrong, by the audit
    ranks: Ints  # (n, c) from 0; the tagged cells come last

    def found(self, checked: int) -> int:
        """The lost tags among this many cells from the top of the list."""
        return int((self.lost & (self.ranks < checked)).sum())


@cache
def search(share: float) -> Search:
    data, settings = dataset("regions"), _setup(0, share).settings
    given = noisy_labels(data.Y, settings.noise, settings.seed)[0]
    result = audit_with_noise(data, settings.noise, settings.seed)  # as on the Suspect rows page
    chance = result.audit.chance_wrong
    ranks = np.lexsort((-chance.ravel(), given.ravel())).argsort().reshape(chance.shape)
    return Search(dense(data.X), given, given != data.Y, chance, ranks)


def _setup(_checked: int, share: float) -> Setup:
    settings = Settings(mu1=1.0, mu2=0.8, lambda2=0.0, noise_kind="missing", share=share, size=0.5)
    return Setup("regions", settings, "suspects")


def _check(checked: int, share: float) -> Assessment:
    result = search(share)
    found, lost = result.found(checked), int(result.lost.sum())
    if found < FOUND * lost:
        return Assessment(False, f"You have found {found / lost:.0%} of them.")
    is_worthwhile = found >= HITS * checked
    hits = f"{'and' if is_worthwhile else 'but only'} {found / checked:.0%} of your checks are hits"
    return Assessment(is_worthwhile, f"You have found {found / lost:.0%}, {hits}.")


LESSON = Lesson("8. Missing tags", (CHECKED, SHARE), _setup, _check)
