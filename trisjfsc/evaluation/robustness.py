"""Accuracy against noise: the points of the curves, and their means over splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from trisjfsc.evaluation.noise import Noise
from trisjfsc.evaluation.registry import METHODS

SHARES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
PAPER_KINDS = ("feature", "label", "hybrid")


@dataclass(frozen=True)
class CurvePoint:
    """One fit of a robustness curve. The seed sets the split and the noise."""

    method: str
    noise: Noise
    seed: int


def curve_points(methods: Sequence[str], kinds: Sequence[str], size: float, seeds: Sequence[int]) -> list[CurvePoint]:
    """Every point, in an order that draws whole curves early, and slow methods last."""
    points = [
        CurvePoint(method, Noise(kind, share, size), seed)
        for seed, share, kind, method in product(seeds, SHARES, kinds, methods)
    ]
    return sorted(points, key=lambda point: METHODS[point.method].slow)


def point_table(scores: Mapping[CurvePoint, Mapping[str, float]]) -> pd.DataFrame:
    """One row a point: method, kind, share, seed and its metrics."""
    return pd.DataFrame(
        {
            "method": point.method,
            "kind": point.noise.kind,
            "share": point.noise.share,
            "seed": point.seed,
            **metrics,
        }
        for point, metrics in scores.items()
    )


def summarise(points: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A metric's mean, standard deviation and number of splits, for each kind, method and share."""
    groups = points.groupby(["kind", "method", "share"], sort=False)[metric]
    summary = groups.agg(mean="mean", std="std", splits="count").fillna({"std": 0.0})
    return summary.reset_index().sort_values("share", kind="stable")
