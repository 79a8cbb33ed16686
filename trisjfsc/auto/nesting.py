"""Labels that imply others. A parent is at least as likely as its child, but least squares does not know that."""

import numpy as np
from scipy.stats import binom

from trisjfsc.auto.choice import ranks_as_well
from trisjfsc.auto.evidence import FALSE_ALARM
from trisjfsc.data.arrays import Floats

EXCEPTIONS = 0.01  # the share of a child's rows that may lack the parent
OBEYED = 0.95  # the share of a child's rows in which the parent is to rank higher


def parent_lifts(Y: Floats, scores: Floats) -> Floats:
    """(c,) the least constants that lift each label's held-out scores (n, c) above those of its children.

    A lift also raises the parent in all other rows. If that spoils their ranking, there is none.
    """
    present, absent = Y >= 0.5, Y < 0.5
    with_parent, without = (present.T.astype(np.float32) @ cells.astype(np.float32) for cells in (present, absent))
    rows, tags = with_parent + without, present.sum(axis=0)  # by child and parent
    children, parents = np.nonzero((without <= EXCEPTIONS * rows) & (tags[:, None] < tags))
    absence = absent.sum(axis=0) / np.maximum(tags + absent.sum(axis=0), 1)
    by_luck = binom.cdf(without[children, parents], rows[children, parents], absence[parents])
    evident = by_luck < FALSE_ALARM / Y.shape[1] ** 2
    lifts = np.zeros(Y.shape[1])
    for child, parent in zip(children[evident], parents[evident], strict=True):
        leads = scores[present[:, child], child] - scores[present[:, child], parent]
        lifts[parent] = max(lifts[parent], np.quantile(leads, OBEYED))
    return lifts if lifts.any() and ranks_as_well(Y, scores + lifts, scores) else np.zeros_like(lifts)
