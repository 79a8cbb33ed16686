"""The record of one solve, as it grows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.model import Iterate

MAX_SNAPSHOTS = 24


@dataclass(frozen=True, eq=False)
class Snapshot:
    iteration: int
    W: Floats
    M: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """The latest iterate, one record for each so far, and the weights of evenly spaced ones."""

    latest: Iterate
    records: tuple[dict[str, float], ...]
    snapshots: tuple[Snapshot, ...]

    @property
    def history(self) -> pd.DataFrame:
        return pd.DataFrame(self.records)


def record(iterates: Iterable[Iterate]) -> Iterator[Run]:
    """The run so far, after each iterate."""
    records: list[dict[str, float]] = []
    snapshots: list[Snapshot] = []
    stride = 1
    for count, latest in enumerate(iterates):
        records.append(latest.record())
        snapshot = Snapshot(latest.iteration, latest.W.astype(np.float32), latest.M.astype(np.float32))
        yield Run(replace(latest, state=None), tuple(records), (*snapshots, snapshot))
        if count % stride == 0:
            snapshots.append(snapshot)
        if len(snapshots) == MAX_SNAPSHOTS:
            snapshots, stride = snapshots[::2], 2 * stride
