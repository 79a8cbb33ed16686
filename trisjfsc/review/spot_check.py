"""What a random sample of the flags says about accepting them all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from trisjfsc.data import DataError
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.data.spelling import counted

SAMPLE_SIZE, CONFIDENCE = 30, 0.9


def drawn_cells(flagged: Bools, size: int, seed: int | None) -> tuple[Ints, Ints]:
    """The rows and labels of a random sample of the flags (n, c)."""
    return np.divmod(np.random.default_rng(seed).permutation(np.flatnonzero(flagged))[:size], flagged.shape[1])


@dataclass(frozen=True, eq=False, repr=False)
class BulkChange:
    """The result of `LabelAudit.bulk_change`.

    Attributes:
        n_checked: The sample's size.
        n_right: Its flags that were right.
        precision: Their share.
        low: The lower end of its 90% interval, by Wilson's method.
        high: The upper end.
        cells: (n, c) the flags that are still undecided, and would be accepted.
        labels: (n, c) the labels with the decisions in them, and with those flags accepted.
        counts: One row a label: its `tags` with the decisions in them, those `added` and `removed`, and the tags
            `after` that.
    """

    n_checked: int
    n_right: int
    precision: float
    low: float
    high: float
    cells: Bools
    labels: Floats
    counts: pd.DataFrame

    @classmethod
    def of(cls, given: Floats, flagged: Bools, sample: Bools, decisions: Floats, names: list[str]) -> Self:
        """All are (n, c). The ``sample`` was drawn at random from the ``flagged`` cells."""
        is_open, n_checked = np.isnan(decisions), int(sample.sum())
        if not n_checked:
            raise DataError("The sample is empty, so it measures nothing. There are no flags to accept.")
        if n_open := (sample & is_open).sum():
            raise DataError(f"The sample still has {counted(n_open, 'undecided cell')}. Check them all first.")
        n_right, cells = int((decisions != given)[sample].sum()), flagged & is_open
        low, high = binomtest(n_right, n_checked).proportion_ci(CONFIDENCE, "wilson")
        before = np.where(is_open, given, decisions)
        labels = np.where(cells, 1 - given, before)
        tags = {
            "tags": before == 1,
            "added": cells & (given == 0),
            "removed": cells & (given == 1),
            "after": labels == 1,
        }
        counts = pd.DataFrame({name: each.sum(axis=0) for name, each in tags.items()}, pd.Index(names, name="label"))
        return cls(n_checked, n_right, n_right / n_checked, float(low), float(high), cells, labels, counts)

    def __repr__(self) -> str:
        return f"<BulkChange: {self.summary()}>"

    def summary(self) -> str:
        """The measured precision, and what accepting the other flags would do."""
        n_cells, interval = int(self.cells.sum()), f"90% interval {self.low:.0%} to {self.high:.0%}"
        text = (
            f"{self.n_right} of {counted(self.n_checked, 'random flag')} were right: {self.precision:.0%} ({interval})."
        )
        if not n_cells:
            return f"{text} No other flag is open."
        mended = round(self.precision * n_cells)
        return f"{text} Accepting the other {n_cells:,} would mend about {mended:,} and spoil {n_cells - mended:,}."
