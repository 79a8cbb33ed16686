"""Each label's missing and extra tags, with their uncertainty."""

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.label_noise.model import CellNoise


def label_rates(Y: Floats, decisions: Floats, cells: CellNoise, names: list[str]) -> pd.DataFrame:
    """The numbers of `LabelAudit.rates`, from the given labels and the decided cells, each (n, c)."""
    present, absent = Y == 1, Y == 0
    counts = dict(zip(("missing", "extra"), cells.counts, strict=True))
    missing, extra = (
        counts["missing"] + (absent & (decisions == 1)).sum(axis=0),
        counts["extra"] + (present & (decisions == 0)).sum(axis=0),
    )
    table: dict[str, Floats] = {}
    rates = {
        "missing": missing / np.maximum(present.sum(axis=0) - extra[0] + missing, 1),
        "extra": extra / np.maximum(absent.sum(axis=0) - missing[0] + extra, 1),
    }
    for kind in counts:
        for name, values in ((kind, rates[kind]), (f"{kind}_tags", counts[kind])):
            table |= dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
    shown = {name: np.where(cells.can_tell, values, np.nan) for name, values in table.items()}
    return pd.DataFrame(
        {"tags": present.sum(axis=0), "can_tell": cells.can_tell, **shown, "flagged": (cells.wrong > 0.5).sum(axis=0)},
        pd.Index(names, name="label"),
    )
