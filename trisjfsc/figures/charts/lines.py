"""Charts of lines and dots. They are plain JSON values, in the form of assets/scripts/chart.js."""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from trisjfsc.data.arrays import Floats

Json: TypeAlias = dict[str, Any]


def number(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if math.isfinite(value) else None


def line(name: str, x: Iterable[float], y: Iterable[float], colour: str, dash: str = "", **style: Any) -> Json:
    """One of a chart's "lines". It leaves out the points whose y is NaN."""
    return {"name": name, "x": list(x), "y": list(map(number, y)), "colour": colour, "dash": dash, **style}


def dots(name: str, points: Floats, colour: str, shape: str = "dot", radius: float = 2.5) -> Json:
    """Points (n, 2) for a chart's "dots". The shapes are those of assets/scripts/shapes.js."""
    x, y = np.round(points, 3).T.tolist()
    return {"name": name, "x": x, "y": y, "colour": colour, "shape": shape, "radius": radius}
