"""A small table of tickets whose tags follow from its text and numbers, but for a few."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import logit

from tests.data.samples import read
from trisjfsc import audit_labels

LABELS = ["=costly", "late", "refund"]
_RNG = np.random.default_rng(0)
TRUE = (_RNG.random((150, 3)) < 0.4).astype(int)
WRONG = [(10, 0), (20, 1), (30, 2), (40, 1), (60, 0)]
GIVEN = TRUE.copy()
GIVEN[tuple(zip(*WRONG, strict=True))] ^= 1
_COLUMNS = {
    "id": [f"T-{row:03}" for row in range(len(TRUE))],
    "amount": (100 + 400 * TRUE[:, 0] + _RNG.normal(0, 20, len(TRUE))).round(2),
    "delay": (2 + 20 * TRUE[:, 1] + _RNG.normal(0, 1, len(TRUE))).round(1),
    "wish": np.where(TRUE[:, 2], "money back", "advice"),
}


def tickets(Y=GIVEN):
    """The file. A title and a blank line come before its header, so that row 0 is on line 4."""
    tags = [";".join(np.array(LABELS)[row == 1]) for row in Y]
    table = pd.DataFrame(_COLUMNS | {"tags": tags}).to_csv(index=False, lineterminator="\n")
    return f"Tickets of May\n\n{table}".encode()


@cache
def audited():
    """The data, and an audit that is sure of the planted faults, the first most."""
    data = read({"tickets.csv": tickets()}, labels="tags")
    chances = np.full(TRUE.shape, 0.01)
    chances[tuple(zip(*WRONG, strict=True))] = [0.97, 0.93, 0.85, 0.75, 0.65]
    audit = audit_labels(data)
    return data, replace(audit, suspicion=replace(audit.suspicion, accounts=logit(chances)[None], shares=np.ones(1)))
