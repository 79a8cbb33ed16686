"""A slider's path: the accuracy and each feature's weight at its values, with all else held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trisjfsc.data.arrays import Floats
from trisjfsc.data.dataset import Planted
from trisjfsc.evaluation.survival import Selection, survival

POINTS = 20  # at most, besides the two ends


@dataclass(frozen=True, eq=False)
class PathPoint:
    accuracy: float
    ridge: float  # its accuracy on the same rows
    strengths: Floats  # (d,) the Euclidean norm of each feature's weights
    collapsed: bool
    selection: Selection


def path_values(options: Sequence[float], present: float) -> list[float]:
    """Evenly spaced values of a slider: every second one first, then the rest, each time from the present outwards."""
    places = sorted({*range(0, len(options), -(-len(options) // (POINTS + 1))), len(options) - 1})
    here = options.index(present)
    order = sorted(enumerate(places), key=lambda pair: (pair[0] % 2, abs(pair[1] - here)))
    return [options[place] for _, place in order]


def survivals(points: Mapping[float, PathPoint], planted: Planted | None) -> dict[str, pd.DataFrame]:
    """By share of noise, the `survival` of the "clean" selection, and of the "planted" one if there is one."""
    references = {"clean": points[0].selection} | ({"planted": Selection.of_planted(planted)} if planted else {})
    shares = sorted(points)
    return {
        name: pd.DataFrame([survival(reference, points[share].selection) for share in shares], shares)
        for name, reference in references.items()
    }


def path_table(
    name: str, points: Mapping[float, PathPoint], feature_names: Sequence[str], survived: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """One row a value of the slider ``name``: accuracies, collapse, any `survivals`, and each feature's strength."""
    values = sorted(points)
    summary = pd.DataFrame(
        [(value, points[value].accuracy, points[value].ridge, points[value].collapsed) for value in values],
        columns=[name, "accuracy", "ridge", "collapsed"],
    )
    strengths = pd.DataFrame(np.array([points[value].strengths for value in values]), columns=list(feature_names))
    kappas = [each.add_prefix(f"kappa_{reference}_").reset_index(drop=True) for reference, each in survived.items()]
    return pd.concat([summary, *kappas, strengths], axis="columns")
