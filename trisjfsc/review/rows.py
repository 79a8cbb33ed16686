"""Every row of a data set, judged by the others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from trisjfsc.auto import AutoTriSJFSC
from trisjfsc.data import Dataset
from trisjfsc.data.arrays import Bools, Floats, Ints
from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.noised import NoisedRows, noised_rows
from trisjfsc.model.graph import nearest_neighbors

WITNESSES = 5
MOST_NAMED = 12  # labels in one cell of a table


@dataclass(frozen=True)
class Catch:
    """How many injected rows were among those that look wrong."""

    injected: int
    found: int
    auc: float


@dataclass(frozen=True, eq=False)
class Audit:
    data: Dataset
    rows: NoisedRows
    estimator: AutoTriSJFSC
    neighbours: Ints  # (n, WITNESSES), nearest first
    distances: Floats

    def label_table(self) -> pd.DataFrame:
        """All rows, those whose labels look most wrong first. The index holds their places in the data."""
        fitted = self.estimator
        table = self._identities().assign(
            **{
                "Looks wrong": fitted.suspect_labels_,
                "Suspicion": fitted.label_suspicion_.round(2),
                "Given labels": self._named(self.rows.Y),
                "Suggested labels": self._named(fitted.suggested_labels_),
                "Likeliest fault": fitted.label_faults_,
                "Nearest rows": self._nearest(),
            }
        )
        return _ranked(table, fitted.label_suspicion_, fitted.suspect_labels_, self.rows.label_noised)

    def feature_table(self) -> pd.DataFrame:
        """All rows, the most remote first."""
        fitted, X = self.estimator, self.rows.X
        departures = np.abs(X - sum(X[column] for column in self.neighbours.T) / self.neighbours.shape[1])
        departures[self.rows.wild] = np.inf
        table = self._identities().assign(
            **{
                "Looks wrong": fitted.suspect_features_,
                "Remoteness": fitted.feature_suspicion_.round(2),
                "Oddest feature": self.rows.preparation.get_feature_names_out()[departures.argmax(axis=1)],
                "Given labels": self._named(self.rows.Y),
                "Nearest rows": self._nearest(),
            }
        )
        return _ranked(table, fitted.feature_suspicion_, fitted.suspect_features_, self.rows.feature_noised)

    def evidence(self, place: int) -> pd.DataFrame:
        """One row, and then its nearest rows."""
        places = [place, *self.neighbours[place]]
        shown = {"Distance": [0, *self.distances[place].round(3)], "Labels": self._named(self.rows.Y[places])}
        return self._identities().iloc[places].assign(**shown)

    def corrected(self, accepted: Ints) -> Dataset:
        """The data as read, without injected noise, with the suggested labels in these places."""
        Y = self.data.Y.copy()
        Y[accepted] = self.estimator.suggested_labels_[accepted]
        return self.data.with_labels(Y)

    def _identities(self) -> pd.DataFrame:
        sizes = self.data.part_sizes
        part = {"Part": np.repeat(np.arange(len(sizes)) + 1, sizes)} if len(sizes) > 1 else {}
        ids = {} if self.data.ids is None else {"ID": self.data.ids}
        return pd.DataFrame({**part, "Row": self.data.row_numbers, **ids})

    def _nearest(self) -> list[str]:
        rows = self._identities()
        names = rows["Row"].astype(str)
        if "Part" in rows:
            names = rows["Part"].astype(str) + ":" + names
        return [", ".join(near) for near in names.to_numpy()[self.neighbours]]

    def _named(self, Y: Floats) -> list[str]:
        names = np.array(self.data.label_names)

        def listed(row: Floats) -> str:
            present, n_unknown = names[row == 1], np.isnan(row).sum()
            more = f" and {len(present) - MOST_NAMED} more" if len(present) > MOST_NAMED else ""
            unknown = f" ({n_unknown} unknown)" if n_unknown else ""
            return f"{', '.join(present[:MOST_NAMED]) or '(none)'}{more}{unknown}"

        return [listed(row) for row in Y]


def audit(data: Dataset, noise: Noise, seed: int, stage: Callable[[str], object] = str) -> Audit:
    """Put the noise into all rows, and fit AutoTriSJFSC to them. ``stage`` is told what is being done."""
    rows = noised_rows(data, noise, seed)
    stage("Judging each row by the others")
    estimator = AutoTriSJFSC(seed).fit(rows.X, rows.Y)
    estimator.suspect_rows(np.flatnonzero(rows.wild.any(axis=1)))
    stage("Finding each row's neighbours")
    scaled = (rows.X - estimator.feature_min_) / estimator.feature_range_
    return Audit(data, rows, estimator, *nearest_neighbors(scaled, WITNESSES))


def catch(injected: Bools, flagged: Bools, suspicion: Floats) -> Catch:
    auc = roc_auc_score(injected, suspicion) if 0 < injected.sum() < len(injected) else np.nan
    return Catch(int(injected.sum()), int((injected & flagged).sum()), float(auc))


def _ranked(table: pd.DataFrame, suspicion: Floats, flagged: Bools, injected: Bools) -> pd.DataFrame:
    if injected.any():
        table.insert(list(table).index("Looks wrong") + 1, "Injected", injected)
    table = table.iloc[np.lexsort((-suspicion, ~flagged))]
    table.insert(0, "Rank", np.arange(len(table)) + 1)
    return table
