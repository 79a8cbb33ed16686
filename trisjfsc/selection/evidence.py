"""What a decoy test found: q-values from the decoys that pass each cut, as masks, tables and sentences."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.spelling import counted, listing

FALSE_SHARE = 0.1
LINKED, RELATED, CHANCE, TOO_FEW = "linked", "related", "chance", "too few to tell"
SHARED, SPECIFIC = "shared", "specific"  # it is linked to several labels, or to one
TABLE_FILE = FileKind.table("a table of features", "feature", "verdict", "q")
FEW_CASES = 30  # with fewer on the rarer side, even a doubled rate is missed more often than found
NAMED = 4  # links in a sentence


def check_false_share(share: object) -> None:
    if not (isinstance(share, Real) and 0 < float(share) < 1):
        raise DataError(f"false_share must be a number above 0 and below 1, such as 0.1 for 10%, not {share!r}.")


def decoys_above(strengths: Floats, shuffles: Sequence[Floats]) -> Floats:
    """For each strength, the decoys of a shuffle that reach it, on average. It is infinite for a strength of 0.

    One decoy is added to the count, since finding none in a few shuffles does not show that there are none.
    """
    decoys = np.sort(np.concatenate(shuffles))
    counts = (1 + len(decoys) - np.searchsorted(decoys, strengths)) / len(shuffles)
    return np.where(strengths > 0, counts, np.inf)


def q_values(expected_false: Floats) -> Floats:
    """The least false share of any cut that keeps each item, from the false ones expected at its own cut."""
    cuts, places, counts = np.unique(expected_false, return_inverse=True, return_counts=True)
    least = np.minimum.accumulate((cuts / np.cumsum(counts))[::-1])[::-1]
    return np.minimum(least, 1).round(12)[places].reshape(expected_false.shape)


@dataclass(frozen=True)
class Link:
    """A variable or a pair that may drive a label.

    Attributes:
        features: A place for each of the ``variables``.
        statistic: The χ² of what it adds to the label's other drivers.
        size: The standard deviation of what it adds, in log-odds.
        is_plain: Whether the label simply rises or falls with the feature, as the sign of ``size`` says.
    """

    variables: tuple[int, ...]
    label: int
    features: list[int]
    q: float
    statistic: float
    size: float
    is_plain: bool


@dataclass(frozen=True, eq=False)
class Evidence:
    """How far each feature, and each link from a feature to a label, stands out from the decoys.

    A q-value is the least share of false discoveries that one must accept to keep the item.

    Attributes:
        columns: The column that each feature comes from.
        is_category: (d,) whether each feature is one value of a category.
        is_suspect: (d,) whether its column all but decides a label, as a leak does.
        found: The links with a q-value below 1, by label and then strongest first.
        related_q: (d,) the q-value of each feature on its own.
        correlations: (d, c) of each feature's normal scores, on their own, with each label.
        groups: (d,) the strongest of the features that each can stand in for, which may be itself.
        rarer_counts: (c,) the groups of rows with each label or, if they are fewer, those without it.
        feature_counts: (d,) the same for a feature's rarer values.
        n_rows: The labelled rows without their copies.
        n_groups: How many of them are independent.
        n_paired: The columns that were tried in pairs, or None if all were.
        untested: The columns that could not be tested.
    """

    feature_names: list[str]
    label_names: list[str]
    columns: list[str]
    is_category: Bools
    is_suspect: Bools
    found: list[Link]
    related_q: Floats
    correlations: Floats
    groups: Ints
    rarer_counts: Ints
    feature_counts: Ints
    n_rows: int
    n_groups: int
    n_paired: int | None
    untested: list[str]

    @cached_property
    def link_q(self) -> Floats:
        """(d, c) q-values."""
        return self._cells(lambda link: link.q, 1.0)

    @cached_property
    def feature_q(self) -> Floats:
        """(d,) q-values."""
        return np.minimum(self.related_q, self.link_q.min(axis=1))

    @cached_property
    def weights(self) -> Floats:
        """(d, c) each link's size: for a plain one, the log-odds for one standard deviation of the feature."""
        return self._cells(lambda link: link.size, 0.0)

    @cached_property
    def is_plain(self) -> Bools:
        """(d, c) whether the label simply rises or falls with the feature."""
        return self._cells(lambda link: link.is_plain, 0.0) > 0

    def _cells(self, value: Callable[[Link], float], default: float) -> Floats:
        """Where a feature is linked both alone and in a pair, the surer link speaks."""
        cells = np.full(self.correlations.shape, default)
        for link in sorted(self.found, key=lambda link: (-link.q, link.statistic)):
            cells[link.features, link.label] = value(link)
        return cells

    def kept(self, share: float) -> Bools:
        """(d,) the features that are linked or related."""
        return self.feature_q <= share

    def links(self, share: float) -> Bools:
        """(d, c) which feature bears on which label."""
        return self.link_q <= share

    def linked(self, share: float) -> Bools:
        """(d,) the features that have a link."""
        return np.asarray(self.links(share).any(axis=1))

    def order(self, share: float) -> Ints:
        """The features: linked ones by strength, suspected leaks last among them; then the others by q-value."""
        strength = np.linalg.norm(self.weights * self.links(share), axis=1)
        return np.lexsort(
            (-np.abs(self.correlations).max(axis=1), self.feature_q, -strength, self.is_suspect, strength == 0)
        )

    def verdicts(self, share: float) -> NDArray[np.str_]:
        """(d,) linked, related, chance, or too few to tell."""
        too_few = np.minimum(self.feature_counts, self.rarer_counts.max()) < FEW_CASES
        return np.select([self.linked(share), self.kept(share), too_few], [LINKED, RELATED, TOO_FEW], CHANCE)

    def table(self, share: float) -> pd.DataFrame:
        """One row a feature, strongest first: its verdict and q-value, its labels, and its group.

        It ``raises`` or ``lowers`` a label, or goes with it in an ``other`` way: as a curve, a season or half a pair.
        """
        links, labels = self.links(share), np.array(self.label_names)
        names = np.array(self.feature_names, dtype=object)
        has_company = np.bincount(self.groups)[self.groups] > 1
        ways = {"raises": self.is_plain & (self.weights > 0), "lowers": self.is_plain & (self.weights < 0)}
        ways["other"] = ~self.is_plain
        table = {
            "feature": names,
            "verdict": self.verdicts(share),
            "q": self.feature_q.round(4),
            **{way: ["; ".join(labels[row]) for row in links & cells] for way, cells in ways.items()},
            "kind": np.select(
                [self.is_suspect, links.sum(axis=1) > 1, links.any(axis=1)], ["leak?", SHARED, SPECIFIC], ""
            ),
            "group": np.where(has_company, names[self.groups], ""),
        }
        return pd.DataFrame(table).iloc[self.order(share)].reset_index(drop=True)

    def summary(self, share: float) -> str:
        """The verdicts counted, and what was not tested."""
        counts, features = Counter(self.verdicts(share).tolist()), counted(len(self.feature_names), "feature")
        if self.kept(share).any():
            ways = {LINKED: "linked to a label", RELATED: "only related", CHANCE: "no better than chance"}
            ways[TOO_FEW] = "with too few cases to tell"
            parts = ", ".join(f"{counts[verdict]:,} {way}" for verdict, way in ways.items() if counts[verdict])
            text = f"Of {features}: {parts}. Up to about {100 * share:g}% of those kept may be false."
        elif counts[CHANCE]:
            few = f" For {counts[TOO_FEW]:,} more, the cases are too few to tell." if counts[TOO_FEW] else ""
            text = f"Nothing here is better than chance, among {counted(counts[CHANCE], 'feature')}.{few}"
        else:
            text = f"The cases are too few to tell, for any of {features}."
        return text + (f" Not tested: {listing(self.untested)}." if self.untested else "")

    def sentence(self, label: int, share: float, quote: Callable[[str], str] = str) -> str:
        """What bears on one label, in which way, and how surely. ``quote`` marks up the names."""
        name = quote(self.label_names[label])
        found = [link for link in self.found if link.label == label and link.q <= share]
        found.sort(key=lambda link: self.is_suspect[link.features].any())
        if not found:
            return self.without_links(label, name)
        more = f", and {len(found) - NAMED} more" if len(found) > NAMED else ""
        phrases = ", ".join(self._phrase(link, quote) for link in found[:NAMED])
        return f"{name} goes with {phrases}{more} (q ≤ {max(*(link.q for link in found), 1e-4):.2g})."

    def without_links(self, label: int, name: str) -> str:
        """What can be said of a label that has none."""
        if (cases := int(self.rarer_counts[label])) < FEW_CASES:
            unit = "row" if self.n_groups == self.n_rows else "independent case"
            return f"{name}: too few to tell. It differs from its usual value in {counted(cases, unit)}."
        return f"{name}: none of the tested columns does better than chance."

    def _phrase(self, link: Link, quote: Callable[[str], str]) -> str:
        first, *others = link.features
        if others:
            return f"{quote(self.columns[first])} and {quote(self.columns[others[0]])} together"
        raises, lowers = ("", "the absence of ") if self.is_category[first] else ("higher ", "lower ")
        way = "" if not link.is_plain else raises if link.size > 0 else lowers
        return f"{way}{quote(self.feature_names[first])}{' (a leak?)' if self.is_suspect[first] else ''}"
