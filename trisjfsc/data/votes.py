"""What each of several raters said of the rows, and how well they agree."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from trisjfsc.data.agreement import kappa
from trisjfsc.data.arrays import Floats, Ints
from trisjfsc.data.spelling import counted


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """The ballots behind a data set's labels. A ballot is what one rater said of one row.

    Attributes:
        raters: Their names.
        rows: (n_ballots,) the data set's row of each ballot.
        rater_numbers: (n_ballots,) each ballot's place among the `raters`.
        Y: (n_ballots, n_labels) 0, 1, or NaN where the rater did not say.
        n_rows: Of the data set.
    """

    raters: tuple[str, ...]
    rows: Ints
    rater_numbers: Ints
    Y: Floats
    n_rows: int

    def __repr__(self) -> str:
        sizes = len(self.Y), len(self.raters), self.n_rows
        return f"<Votes: {', '.join(map(counted, sizes, ('ballot', 'rater', 'row')))}>"

    def counts(self) -> tuple[Floats, Floats]:
        """How many raters said yes, and how many no, each of shape (n_rows, n_labels)."""
        return _sums(self.rows, self.Y == 1, self.n_rows), _sums(self.rows, self.Y == 0, self.n_rows)

    def majority(self) -> Floats:
        """(n_rows, n_labels) 0 or 1, and NaN for a tie."""
        yes, no = self.counts()
        return np.where(yes == no, np.nan, yes > no)

    def on(self, row: int, label: int) -> dict[str, int]:
        """The vote of each rater who judged one cell."""
        ballots = np.flatnonzero((self.rows == row) & ~np.isnan(self.Y[:, label]))
        return {self.raters[self.rater_numbers[ballot]]: int(self.Y[ballot, label]) for ballot in ballots}

    def take(self, rows: Ints) -> Self:
        """The votes on some rows, given by their positions."""
        pairs = pd.DataFrame({"old": rows}).reset_index(names="new")
        pairs = pairs.merge(pd.DataFrame({"old": self.rows}).reset_index(names="ballot"))
        new, ballots = pairs["new"].to_numpy(), pairs["ballot"].to_numpy()
        return replace(self, rows=new, rater_numbers=self.rater_numbers[ballots], Y=self.Y[ballots], n_rows=len(rows))

    def by_label(self) -> pd.DataFrame:
        """For each label, over the rows with two votes or more: those ``rows``, the share that is ``unanimous``, the
        ``ties``, and Krippendorff's ``alpha``, which is 1 for full agreement and 0 for that of chance.
        """
        yes, no = self.counts()
        is_paired = yes + no > 1
        yes, no = yes * is_paired, no * is_paired
        n_yes, n_no = yes.sum(axis=0), no.sum(axis=0)
        observed = (yes * no / np.maximum(yes + no - 1, 1)).sum(axis=0)
        return pd.DataFrame(
            {
                "rows": is_paired.sum(axis=0),
                "unanimous": _share((is_paired & (yes * no == 0)).sum(axis=0), is_paired.sum(axis=0)),
                "ties": (is_paired & (yes == no)).sum(axis=0),
                "alpha": 1 - _share(observed * (n_yes + n_no - 1), n_yes * n_no),
            }
        )

    def by_rater(self) -> pd.DataFrame:
        """For each rater: their ``rows``, and their ``tags`` a row. Then, against the majority of the other raters:
        the share of cells in ``agreement``, Cohen's ``kappa``, and the tags that they ``added`` and ``missed``.
        """
        yes, no = self.counts()
        says_yes, says_no = self.Y == 1, self.Y == 0
        lead = (yes - no)[self.rows] - says_yes + says_no
        has_voted = (says_yes | says_no).any(axis=1)
        per_ballot = [
            has_voted,
            says_yes.sum(axis=1),
            *((own & others).sum(axis=1) for own in (says_yes, says_no) for others in (lead > 0, lead < 0)),
        ]
        rows, tags, both, added, missed, neither = _sums(
            self.rater_numbers, np.column_stack(per_ballot), len(self.raters)
        ).T
        cells = both + added + missed + neither
        table = {
            "rows": rows.astype(int),
            "tags": _share(tags, rows),
            "agreement": _share(both + neither, cells),
            "kappa": kappa(both, both + added, both + missed, cells),
            "added": added.astype(int),
            "missed": missed.astype(int),
        }
        return pd.DataFrame(table, list(self.raters))


def _sums(groups: Ints, values: np.ndarray, n_groups: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, n_groups) for column in values.T])


def _share(part: np.ndarray, whole: np.ndarray) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))
