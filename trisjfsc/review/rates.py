"""Each label's missing and extra tags, with their uncertainty."""

import numpy as np
import pandas as pd

from trisjfsc.auto.tag_faults import TagChances
from trisjfsc.data.arrays import Bools, Floats

REACH = 1.645  # standard deviations to either end of a 90% interval
WIDEST = 0.5  # an interval that spans more than this share of a label's tags tells nothing


def label_rates(
    Y: Floats, decisions: Floats, chance_wrong: Floats, chances: TagChances, predictable: Bools
) -> pd.DataFrame:
    """The numbers of `LabelAudit.rates`, from the given labels, the decided cells and the chances, each (n, c)."""
    present, absent = Y == 1, Y == 0
    counts, settled = {}, {}
    table: dict[str, Floats] = {}
    for kind, cells, draws in (("missing", absent, chances.missing), ("extra", present, chances.extra)):
        chance = chance_wrong * cells
        # The rate is uncertain, and at any one rate so is each cell.
        spread = REACH * np.sqrt(draws.var(axis=0) + (chance * (1 - chance)).sum(axis=0))
        counts[kind] = (chance.sum(axis=0) + np.outer([0, -1, 1], spread)).clip(0, cells.sum(axis=0))
        settled[kind] = (cells & (decisions == 1 - Y)).sum(axis=0)
    missing, extra = (counts[kind] + settled[kind] for kind in counts)
    rates = {
        "missing": missing / np.maximum(present.sum(axis=0) - extra[0] + missing, 1),
        "extra": extra / np.maximum(absent.sum(axis=0) - missing[0] + extra, 1),
    }
    for kind in counts:
        for name, values in ((kind, rates[kind]), (f"{kind}_tags", counts[kind])):
            table |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
    width = np.maximum(missing[2] - missing[1], extra[2] - extra[1])
    can_tell = predictable & (width <= WIDEST * (present.sum(axis=0) + missing[0]))
    shown = {name: np.where(can_tell, values, np.nan) for name, values in table.items()}
    return pd.DataFrame({"tags": present.sum(axis=0), "can_tell": can_tell, **shown})
