"""What a decoy test found: q-values from the decoys that pass each cut, as masks, tables and sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.outputs import FileKind
from trisjfsc.data.spelling import counted

FALSE_SHARE = 0.1
LINKED, RELATED, CHANCE = "linked", "related", "chance"
TABLE_FILE = FileKind.table("a table of features", "feature", "verdict", "q")
FEW_CASES = 5  # with fewer rows on its rarer side, a label without links says nothing
FEW_ROWS = 100
NAMED_GROUPS, NAMED_MEMBERS = 4, 2  # in a sentence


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


@dataclass(frozen=True, eq=False)
class Evidence:
    """How far each feature, and each link from a feature to a label, stands out from the decoys.

    A q-value is the least share of false discoveries that one must accept to keep the item.

    Attributes
    ----------
    feature_names, label_names, columns : The last names the column that each feature comes from.
    is_category : (d,) whether each feature is one value of a category.
    feature_q, link_q : (d,) and (d, c) q-values.
    weights : (d, c) the change in a label's score for one standard deviation of a feature, the others being equal.
    correlations : (d, c) of each feature, on its own, with each label.
    groups : (d,) the strongest of the features that each can stand in for, which may be itself.
    rarer_counts : (c,) the rows with each label or, if they are fewer, those without it.
    n_rows : The labelled rows, without their copies.
    is_weighted : Whether one label set was so common that its rows were weighted down.
    """

    feature_names: list[str]
    label_names: list[str]
    columns: list[str]
    is_category: Bools
    feature_q: Floats
    link_q: Floats
    weights: Floats
    correlations: Floats
    groups: Ints
    rarer_counts: Ints
    n_rows: int
    is_weighted: bool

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
        """The features: linked ones by strength, then the others by q-value."""
        strength = np.linalg.norm(self.weights * self.links(share), axis=1)
        return np.lexsort((-np.abs(self.correlations).max(axis=1), self.feature_q, -strength))

    def table(self, share: float) -> pd.DataFrame:
        """One row a feature, strongest first: its verdict, q-value, the labels it raises and lowers, and its group."""
        links, labels = self.links(share), np.array(self.label_names)
        names = np.array(self.feature_names, dtype=object)
        has_company = np.bincount(self.groups)[self.groups] > 1
        table = {
            "feature": names,
            "verdict": np.select([links.any(axis=1), self.kept(share)], [LINKED, RELATED], CHANCE),
            "q": self.feature_q.round(4),
            "raises": ["; ".join(labels[row]) for row in links & (self.weights > 0)],
            "lowers": ["; ".join(labels[row]) for row in links & (self.weights < 0)],
            "group": np.where(has_company, names[self.groups], ""),
        }
        return pd.DataFrame(table).iloc[self.order(share)].reset_index(drop=True)

    def link_table(self, share: float) -> pd.DataFrame:
        """One row a link, by label and then strongest first, with its weight, correlation and q-value."""
        i, j = np.nonzero(self.links(share))
        table = {
            "label": np.array(self.label_names)[j],
            "feature": np.array(self.feature_names)[i],
            "weight": self.weights[i, j],
            "correlation": self.correlations[i, j],
            "q": self.link_q[i, j].round(4),
        }
        return pd.DataFrame(table).iloc[np.lexsort((-np.abs(self.weights[i, j]), j))].reset_index(drop=True)

    def summary(self, share: float) -> str:
        """The verdicts counted, in a sentence or two."""
        d, kept, linked = len(self.feature_q), int(self.kept(share).sum()), int(self.linked(share).sum())
        caution = f" With {self.n_rows} rows, only strong links can show." if self.n_rows < FEW_ROWS else ""
        if not kept:
            return f"Nothing here is better than chance, among {counted(d, 'feature')}.{caution}"
        return (
            f"Of {counted(d, 'feature')}: {linked:,} linked to a label, {kept - linked:,} only related, and "
            f"{d - kept:,} no better than chance. Up to about {100 * share:g}% of those kept may be false.{caution}"
        )

    def sentence(self, label: int, share: float, quote: Callable[[str], str] = str) -> str:
        """What bears on one label, in which direction, and how surely. ``quote`` marks up the names."""
        name, weights = quote(self.label_names[label]), self.weights[:, label]
        found = np.flatnonzero(self.links(share)[:, label])
        if not len(found):
            if (cases := int(self.rarer_counts[label])) < FEW_CASES:
                return f"{name} cannot be judged: it differs from its usual value in {counted(cases, 'row')}."
            return f"{name} has no link that is better than chance."
        found = found[np.argsort(-np.abs(weights[found]), kind="stable")]
        leaders = pd.unique(self.groups[found])
        phrases, named = [], []
        for leader in leaders[:NAMED_GROUPS]:
            members = found[self.groups[found] == leader][:NAMED_MEMBERS]
            first, *others = (self._direction(i, label) + quote(self.feature_names[i]) for i in members)
            phrases.append(first + "".join(f" (and, in its group, {other})" for other in others))
            named += list(members)
        more = f", and {len(found) - len(named)} more" if len(found) > len(named) else ""
        return f"{name} goes with {', '.join(phrases)}{more} (q ≤ {self.link_q[found, label].max():.2g})."

    def _direction(self, feature: int, label: int) -> str:
        raises, lowers = ("", "the absence of ") if self.is_category[feature] else ("higher ", "lower ")
        return raises if self.weights[feature, label] > 0 else lowers
