"""How often a label is present along one feature."""

import numpy as np
import pandas as pd
from scipy.stats import beta

from trisjfsc.data.features.scaling import dense
from trisjfsc.evaluation.noised import PreparedRows

MOST_BINS, ROWS_A_BIN = 20, 30


def link_shape(rows: PreparedRows, feature: int, label: int) -> pd.DataFrame:
    """For bins of about equal size: the value in own units, the share with the label, and its 95% interval."""
    preparation, known = rows.preparation, ~np.isnan(rows.Y[:, label])
    values = pd.Series(dense(rows.X[:, [feature]])[known, 0])
    n_bins = int(np.clip(len(values) // ROWS_A_BIN, 3, MOST_BINS))
    # Equal values share their rank, and so their bin.
    bins = values if values.nunique() <= n_bins else np.ceil(values.rank(pct=True) * n_bins)
    cells = pd.DataFrame({"value": values, "present": rows.Y[known, label]})
    table = cells.groupby(bins.to_numpy()).agg(
        value=("value", "mean"), rows=("present", "size"), share=("present", "mean")
    )
    table["value"] = preparation.in_own_units(table["value"].to_numpy(), feature)
    present = (table["share"] * table["rows"]).round()
    low, high = beta.interval(0.95, present + 0.5, table["rows"] - present + 0.5)  # Jeffreys' interval
    table = table.assign(low=np.minimum(low, table["share"]), high=np.maximum(high, table["share"]))
    return table.reset_index(drop=True)
