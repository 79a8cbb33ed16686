import io

import pandas as pd

from tests.pages.visit import table_csv


def spoilt_csv(n_rows=200, seed=0):
    """`table_csv` with a wrong tag in each of 12 plain rows."""
    table = pd.read_csv(io.BytesIO(table_csv(n_rows, seed=seed)))
    wrong = table["x"].abs().nlargest(60).index[::5]
    table.loc[wrong, "a"] = 1 - table.loc[wrong, "a"]
    return table.to_csv(index=False).encode()
